"""A size is negative, or an operator that needs elements gets a tensor without any.

Only a reshape and a broadcast give -1 a meaning. A slice beyond the end of an axis is empty, which
most operators pass on until a pool, a LayerNorm or an `argmax` refuses it.

Bad:

    print(ops.ones((2, 3, 4)).reshape(2, -2))

Good:

    print(ops.ones((2, 3, 4)).reshape(2, -1))
"""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals

RULE = Rule(
    "MS528",
    "negative-or-empty",
    __doc__,
    """尺寸为负数，或需要元素的算子得到了空张量。

只有 reshape 和广播赋予 -1 特殊含义。超出轴末尾的切片是空的；多数算子会把它传下去，
直到池化、LayerNorm 或 `argmax` 报错。
""",
)

report_refusals(RULE, Fault.SIZE)
