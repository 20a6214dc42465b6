"""An axis cannot be split into the parts that are asked for.

Sections must add up to the size of the axis. `ops.Split`, `numpy.split`, GLU and the pixel shuffles
need a size that they can divide evenly.

Bad:

    print(ops.split(ops.ones((2, 10)), [4, 4], axis=1))

Good:

    print(ops.split(ops.ones((2, 10)), [4, 6], axis=1))
"""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals

RULE = Rule(
    "MS520",
    "uneven-split",
    __doc__,
    """轴无法按要求切分。

各段长度之和必须等于该轴的大小。`ops.Split`、`numpy.split`、GLU 和像素重排要求该轴的大小能被整除。
""",
)

report_refusals(RULE, Fault.SPLIT)
