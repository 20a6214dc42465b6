"""The shapes of an operator's inputs do not belong together.

The index of `gather_elements` has the rank of its input. The updates of a scatter have the shape of
what its indices select. A mask matches the axes that it indexes, and a LayerNorm's shape is that of
the input from `begin_params_axis` on.

Bad:

    print(nn.LayerNorm((6, 8))(ops.ones((2, 6, 8))))

Good:

    print(nn.LayerNorm((6, 8), begin_norm_axis=1, begin_params_axis=1)(ops.ones((2, 6, 8))))

Fix: Sets a LayerNorm's two axes so that it covers all of its shape. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import append_argument
from msls.fixes.fix import Fix
from msls.knowledge.traits import Kind
from msls.operators.facts import Fault, Refused
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals
from msls.text.language import Text
from msls.values.objects import items_of

RULE = Rule(
    "MS525",
    "operand-relation",
    __doc__,
    """算子各输入的形状不配套。

`gather_elements` 的索引与输入的维数相同；scatter 的更新值与其索引选中部分的形状相同；
掩码与它索引的各轴一致；LayerNorm 的形状等于输入从 `begin_params_axis` 起的形状。

Fix: 设置 LayerNorm 的两个轴，使其覆盖整个形状。这是不安全的修复。
""",
)

COVER = Text("normalise the last {count} axes", "对最后 {count} 个轴归一化")
_AXES = ("begin_norm_axis", "begin_params_axis")


def _cover_all_axes(fact: Refused) -> list[Fix]:
    op, made = fact.op, fact.op.construction
    if op.traits.kind is not Kind.LAYER_NORM or not made or not all(map(made.leaves_out, _AXES)):
        return []
    count, rank = len(items_of(op.setting(op.traits.takes)) or ()), len(op.tensor().shape or ())
    if count > rank or not made.call.is_written:
        return []
    arguments = ", ".join(f"{name}={rank - count}" for name in _AXES)
    return [Fix(COVER.format(count=count), append_argument(made.call.site, arguments))]


report_refusals(RULE, Fault.OPERANDS, _cover_all_axes)
