"""Tensors that are concatenated or stacked differ where they must agree.

Concatenation lets only the named axis differ, and that is axis 0 unless told otherwise. Stacking
lets none differ. In a U-Net, pooling an odd size and doubling it again loses a row.

Bad:

    narrow, wide = ops.ones((2, 4, 5, 5)), ops.ones((2, 6, 5, 5))
    print(ops.concat((narrow, wide)))

Good:

    narrow, wide = ops.ones((2, 4, 5, 5)), ops.ones((2, 6, 5, 5))
    print(ops.concat((narrow, wide), axis=1))

Fix: Names the one axis that differs, where the call names none. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import append_keyword
from msls.fixes.fix import Fix
from msls.knowledge.traits import Kind
from msls.operators.facts import (
    AxesDiffer,
    Meeting,
)
from msls.rules.common.operations import refuse, subject
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.text.language import Text

RULE = Rule(
    "MS505",
    "concat-shapes",
    __doc__,
    """拼接或堆叠的张量在必须一致的轴上不一致。

拼接只允许指定的轴不同，未指定时是第 0 轴；堆叠不允许任何轴不同。在 U-Net 中，
对奇数尺寸做池化再放大会少一行。

Fix: 调用没有指定轴时，写明唯一不同的那个轴。这是不安全的修复。
""",
)

SIZES = Text(
    "`{operator}` cannot join {left} and {right}: axis {axis} is {first} in one and {second} in "
    "the other",
    "`{operator}` 无法合并 {left} 和 {right}：第 {axis} 轴分别是 {first} 和 {second}",
)
RANKS = Text(
    "`{operator}` cannot join {left} and {right}: they differ in the number of axes",
    "`{operator}` 无法合并 {left} 和 {right}：二者的维数不同",
)
NAME_AXIS = Text("join along axis {axis}", "沿第 {axis} 轴拼接")


@RULE.on(AxesDiffer)
def check(fact: AxesDiffer, report: Report) -> None:
    if fact.meeting is not Meeting.JOIN:
        return
    (first, second), axis = fact.sizes, fact.left_axis
    message = (RANKS if axis is None else SIZES).format(
        operator=subject(fact.op),
        left=shape_text(fact.left),
        right=shape_text(fact.right),
        axis=axis,
        first=first,
        second=second,
    )
    is_spatial = axis is not None and axis > 1
    notes = [*history(fact.left, first, is_spatial), *history(fact.right, second, is_spatial)]
    refuse(report, fact.op, message, notes, [_name_axis(fact)])


def _name_axis(fact: AxesDiffer) -> Fix | None:
    op = fact.op
    differing = sum(a != b for a, b in zip(fact.left.shape or (), fact.right.shape or ()))
    naming = op.construction.call if op.construction else op.call
    names_none = len(naming.values) == (0 if op.construction else 1)
    if fact.left_axis is None or differing != 1 or op.traits.kind is Kind.STACK or not names_none:
        return None
    change = append_keyword(naming, "dim" if op.by_mint else "axis", str(fact.left_axis))
    return Fix(NAME_AXIS.format(axis=fact.left_axis), change)
