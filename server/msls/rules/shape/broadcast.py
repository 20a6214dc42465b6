"""Two shapes cannot be broadcast together.

Shapes are lined up from the last axis, and each pair of sizes must be equal or hold a 1. A gate of
shape (N, C) therefore needs two unit axes to scale an (N, C, H, W) map, and a shortcut needs the
stride and the channels of the branch that it is added to.

Bad:

    maps, gate = ops.ones((2, 6, 4, 4)), ops.ones((2, 6))
    print(maps * gate)

Good:

    maps, gate = ops.ones((2, 6, 4, 4)), ops.ones((2, 6))
    print(maps * gate[:, :, None, None])

Fix: Adds the unit axes that line the shapes up, where only one way fits, or strides a
shortcut's convolution like the other branch. Both are unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import append_argument
from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix
from msls.knowledge.traits import Kind, traits_of
from msls.operators.facts import (
    AxesDiffer,
    Meeting,
)
from msls.rules.common.operations import refuse, written
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._meeting import worded
from msls.syntax import tree
from msls.text.language import Text
from msls.values.tensors import Derivation, steps_before

RULE = Rule(
    "MS503",
    "broadcast",
    __doc__,
    """两个形状无法广播。

形状从最后一个轴开始对齐，每一对尺寸必须相等或其中之一为 1。因此形状为 (N, C) 的门控要补两个长度为
1 的轴才能
作用于 (N, C, H, W) 的特征图；捷径分支的步长和通道数也必须与主分支一致。

Fix: 在只有一种对齐方式时补上长度为 1 的轴，或让捷径分支的卷积采用与另一分支相同的步长。
两者都是不安全的修复。
""",
)

MESSAGE = Text(
    "`{operator}` cannot broadcast {left} with {right}: {first} meets {second}",
    "`{operator}` 无法广播 {left} 和 {right}：{first} 与 {second} 不一致",
)
STRIDE = Text("give the shortcut a stride of {stride}", "把捷径分支的步长设为 {stride}")
LINE_UP = Text("add unit axes to line the shapes up", "补上长度为 1 的轴以对齐形状")


@RULE.on(AxesDiffer)
def check(fact: AxesDiffer, report: Report) -> None:
    if fact.meeting is not Meeting.BROADCAST:
        return
    message, notes = worded(MESSAGE, fact)
    refuse(report, fact.op, message, notes, [_line_up(fact), _stride_shortcut(fact)])


def _line_up(fact: AxesDiffer) -> Fix | None:
    small, large = sorted((fact.left, fact.right), key=lambda tensor: len(tensor.shape or ()))
    part, whole, site = small.shape or (), large.shape or (), written(fact.op, small)
    spare = len(whole) - len(part)
    starts = [start for start in range(spare) if whole[start : start + len(part)] == part]
    if site is None or len(starts) != 1:
        return None
    index = [":"] * len(part) + ["None"] * (spare - starts[0])
    return Fix(LINE_UP, with_suffix(site, f"[{', '.join(index)}]"))


def _is_convolution_layer(step: Derivation) -> bool:
    traits = traits_of(step.operator)
    return traits.kind is Kind.CONVOLUTION and traits.is_layer


def _stride_shortcut(fact: AxesDiffer) -> Fix | None:
    first, second = fact.sizes
    if not (isinstance(first, int) and isinstance(second, int) and (fact.left_axis or 0) > 1):
        return None
    small, large = sorted((first, second))
    stride = round(large / max(small, 1))
    steps = (step for _, step in steps_before(fact.left if first == large else fact.right))
    made = next((step.site for step in steps if _is_convolution_layer(step)), None)
    other = (step.site for _, step in steps_before(fact.right if first == large else fact.left))
    # A layer that comes before the branches part shrinks both of them.
    if (
        made is None
        or made in other
        or not isinstance(made.node, tree.Call)
        or -(-large // stride) != small
    ):
        return None
    arguments = made.node.arguments
    has_stride = sum(not each.keyword for each in arguments) > 3
    if (
        not arguments
        or has_stride
        or any(each.star or each.keyword == "stride" for each in arguments)
    ):
        return None
    return Fix(STRIDE.format(stride=stride), append_argument(made, f"stride={stride}"))
