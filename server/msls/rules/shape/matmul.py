"""The inner sizes of a matrix product differ.

The last axis of the left factor must equal the last axis but one of the right factor. MindSpore
reports this as "For 'MatMul' … x1_col … x2_row". A weight that is stored as (out, in), or keys
that are stored like queries, must be transposed first.

Bad:

    queries, keys = ops.ones((3, 8)), ops.ones((5, 8))
    print(ops.matmul(queries, keys))

Good:

    queries, keys = ops.ones((3, 8)), ops.ones((5, 8))
    print(ops.matmul(queries, keys.T))

Fix: Transposes the right factor where that makes the sizes agree. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix
from msls.operators.facts import (
    AxesDiffer,
    Meeting,
)
from msls.rules.common.operations import refuse, written
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._meeting import worded
from msls.text.language import Text

RULE = Rule(
    "MS504",
    "matmul-sizes",
    __doc__,
    """矩阵乘法的内侧尺寸不一致。

左因子的最后一个轴必须等于右因子的倒数第二个轴。MindSpore 对此的报错是 “For 'MatMul' … x1_col …
x2_row”。
按 (out, in) 存放的权重，或与 query 布局相同的 key，都需要先转置。

Fix: 在转置右因子能使尺寸一致时将其转置。这是不安全的修复。
""",
)

MESSAGE = Text(
    "`{operator}` cannot multiply {left} by {right}: {first} columns meet {second} rows",
    "`{operator}` 无法把 {left} 与 {right} 相乘：{first} 列对 {second} 行",
)
TRANSPOSE = Text("transpose the right factor", "转置右因子")


@RULE.on(AxesDiffer)
def check(fact: AxesDiffer, report: Report) -> None:
    if fact.meeting is not Meeting.PRODUCT:
        return
    message, notes = worded(MESSAGE, fact)
    shape, site = fact.right.shape or (), written(fact.op, fact.right)
    helps = len(shape) > 1 and fact.sizes[0] in shape[-2:]
    suffix = ".T" if len(shape) == 2 else ".swapaxes(-1, -2)"
    refuse(
        report,
        fact.op,
        message,
        notes,
        [Fix(TRANSPOSE, with_suffix(site, suffix)) if site and helps else None],
    )
