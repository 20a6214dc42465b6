"""Indices are not integers, or a mask is not bool.

Embedding and the gather operators take int32 or int64, and `ops.zeros` and `ops.ones` give
float32. `masked_fill`, `where` and `select` take no mask of zeros and ones in another dtype.

Bad:

    ids = ops.zeros((2, 5))
    print(nn.Embedding(4, 8)(ids))

Good:

    ids = ops.zeros((2, 5), ms.int32)
    print(nn.Embedding(4, 8)(ids))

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
    "MS604",
    "selector-dtype",
    __doc__,
    """索引不是整数，或掩码不是 bool。

Embedding 和各种 gather 算子接受 int32 或 int64，而 `ops.zeros` 和 `ops.ones` 给出的是 float32。
`masked_fill`、`where`
和 `select` 不接受其他 dtype 的 0/1 掩码。

Fix: 在创建张量的位置指定 dtype，或在此处转换。转换可能损失精度，因此都是不安全的修复。
""",
)

INDICES = Text(
    "`{operator}` takes int32 or int64 indices but gets {dtype}",
    "`{operator}` 需要 int32 或 int64 的索引，却得到 {dtype}",
)
MASK = Text(
    "`{operator}` takes a bool mask but gets {dtype}",
    "`{operator}` 需要 bool 的掩码，却得到 {dtype}",
)


@RULE.on(DTypeRefused)
def check(fact: DTypeRefused, report: Report) -> None:
    if fact.use in (Use.INDICES, Use.MASK):
        message = INDICES if fact.use is Use.INDICES else MASK
        refuse_dtype(
            report, fact, message.format(operator=subject(fact.op), dtype=fact.tensor.dtype)
        )
