"""A loss gets labels of a dtype that it refuses.

`nn.CrossEntropyLoss` takes class labels as int32, while NumPy and Python lists give int64. The
binary losses take labels as floats.

Bad:

    labels = Tensor([0, 2])
    print(nn.CrossEntropyLoss()(ops.ones((2, 3)), labels))

Good:

    labels = Tensor([0, 2], ms.int32)
    print(nn.CrossEntropyLoss()(ops.ones((2, 3)), labels))

Fix: Gives the tensor the dtype where it is made, or casts it here. Both are unsafe, as a cast may
lose digits.
"""

from __future__ import annotations

from msls.operators.facts import (
    DTypeRefused,
    Use,
)
from msls.rules.common.operations import subject
from msls.rules.dtype._shared import refuse_dtype
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text

RULE = Rule(
    "MS603",
    "label-dtype",
    __doc__,
    """损失函数不接受标签的 dtype。

`nn.CrossEntropyLoss` 要求类别标签是 int32，而 NumPy 和 Python 列表给出的是 int64。
二分类损失要求标签是浮点数。

Fix: 在创建张量的位置指定 dtype，或在此处转换。转换可能损失精度，因此都是不安全的修复。
""",
)

MESSAGE = Text(
    "`{loss}` takes {needed} labels but gets {dtype}",
    "`{loss}` 需要 {needed} 的标签，却得到 {dtype}",
)


@RULE.on(DTypeRefused)
def check(fact: DTypeRefused, report: Report) -> None:
    if fact.use is Use.LABELS:
        message = MESSAGE.format(loss=subject(fact.op), needed=fact.needed, dtype=fact.tensor.dtype)
        refuse_dtype(report, fact, message)
