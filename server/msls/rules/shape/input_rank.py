"""A layer gets a tensor with the wrong number of axes.

Convolutions, batch norms and recurrent layers need a batch axis, even for one sample, and
BatchNorm2d takes only maps. `ops.MatMul` takes only matrices.

Bad:

    conv = nn.Conv2d(3, 4, 3)
    image = ops.ones((3, 8, 8))
    print(conv(image))

Good:

    conv = nn.Conv2d(3, 4, 3)
    image = ops.ones((3, 8, 8))
    print(conv(image[None]))

Fix: Adds the batch axis, or picks the batch norm of the right rank. Both are unsafe.
"""

from __future__ import annotations

from functools import partial

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix, replace
from msls.knowledge.traits import Kind, Traits, apis_of, traits_of
from msls.operators.facts import (
    RankRefused,
)
from msls.rules.common.inputs import at_either_end, of_its_shape, operand_of
from msls.rules.common.operations import defined_at, refuse, subject
from msls.rules.common.pipelines import batching_cause
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history
from msls.rules.wording import last_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.dimensions import (
    Dim,
    describe,
)
from msls.values.plain import as_int

RULE = Rule(
    "MS502",
    "input-rank",
    __doc__,
    """层得到的张量的维数不对。

卷积、BatchNorm 和循环层即使只处理一个样本也需要 batch 轴，BatchNorm2d 只接受特征图。`ops.MatMul`
只接受矩阵。

Fix: 补上 batch 轴，或改用维数相符的 BatchNorm。两者都是不安全的修复。
""",
)

MESSAGE = Text(
    "`{layer}` takes {ranks} axes but gets {rank}, in {shape}",
    "`{layer}` 需要 {ranks} 个轴，却得到 {rank} 个，输入形状为 {shape}",
)
ADD_BATCH = Text("add a batch axis", "补上 batch 轴")
USE = Text("use {layer}", "改用 {layer}")


@RULE.on(RankRefused)
def check(fact: RankRefused, report: Report) -> None:
    op, shape = fact.op, fact.tensor.shape or ()
    ranks = Text(*(word.join(map(str, sorted(fact.ranks))) for word in (" or ", " 或 ")))
    message = MESSAGE.format(layer=subject(op), ranks=ranks, rank=len(shape), shape=describe(shape))
    cause = batching_cause(fact.tensor, fact.ranks[0])
    notes = [defined_at(op), *([cause] if cause else history(fact.tensor))]
    refuse(report, op, message, notes, [] if cause else _fixes(fact, shape, report))


def _of_rank(layer: Traits, rank: int) -> str | None:
    """Its sibling for another number of spatial axes."""
    siblings = (
        each for each in map(traits_of, apis_of(layer.kind)) if each.library is layer.library
    )
    return next((each.short_name for each in siblings if each.spatial_rank == rank), None)


def _fixes(fact: RankRefused, shape: tuple[Dim, ...], report: Report) -> list[Fix]:
    op = fact.op
    channels = as_int(op.setting(op.traits.takes))
    if op.traits.kind is Kind.BATCH_NORM and shape[1:2] == (channels,) and op.made:
        node, other = op.made.node, _of_rank(op.traits, max(len(shape) - 2, 1))
        callee = node.function if isinstance(node, tree.Call) else None
        if other and isinstance(callee, tree.Attribute) and callee.name == op.traits.short_name:
            return [Fix(USE.format(layer=other), replace(last_name(op.made.at(callee)), other))]
    if channels is not None and len(shape) + 1 == fact.ranks[0] and shape[0] == channels:
        tensors = list(of_its_shape(fact.tensor))
        operand, edit = operand_of(report, op, tensors), partial(with_suffix, suffix="[None]")
        return at_either_end(report, operand, tensors, ADD_BATCH, edit)
    return []
