"""A subscript indexes more axes than the tensor has.

A reduction or a squeeze before it has often removed one. A loss is a tensor without axes, and takes
no index at all.

Bad:

    maps = ops.ones((2, 3, 4)).mean(1)
    print(maps[:, :, 0])

Good:

    maps = ops.ones((2, 3, 4)).mean(1)
    print(maps[:, 0])
"""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals

RULE = Rule(
    "MS517",
    "too-many-indices",
    __doc__,
    """下标索引的维数比张量实际的多。

往往是前面的归约或 squeeze 去掉了一个轴。损失是没有轴的张量，不能使用任何索引。
""",
)

report_refusals(RULE, Fault.INDEX_COUNT)
