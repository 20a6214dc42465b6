"""An argument that has an entry for each axis has too many or too few.

`nn.Pad` and `ops.slice` describe every axis of the input, and `interpolate` and the pools every
spatial one. `ops.pad` takes two amounts for each axis, from the last axis backwards.

Bad:

    print(nn.Pad(((1, 1), (1, 1)))(ops.ones((2, 3, 8, 8))))

Good:

    print(nn.Pad(((0, 0), (0, 0), (1, 1), (1, 1)))(ops.ones((2, 3, 8, 8))))
"""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals

RULE = Rule(
    "MS524",
    "entries-per-axis",
    __doc__,
    """应当每个轴对应一项的参数，项数过多或过少。

`nn.Pad` 和 `ops.slice` 需要描述输入的每个轴，`interpolate` 和池化需要描述每个空间轴。
`ops.pad` 从最后一个轴起，每个轴需要两个填充量。
""",
)

report_refusals(RULE, Fault.ENTRIES)
