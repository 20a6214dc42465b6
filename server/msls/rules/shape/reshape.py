"""A reshape asks for another number of elements than the tensor has.

The sizes must multiply to the same count, and with a -1 the others must divide it. In attention,
this happens when the width is no multiple of the number of heads.

Bad:

    maps = nn.Conv2d(1, 4, 3)(ops.ones((2, 1, 8, 8)))
    print(maps.reshape(-1, 4 * 6 * 6))

Good:

    maps = nn.Conv2d(1, 4, 3)(ops.ones((2, 1, 8, 8)))
    print(maps.reshape(-1, 4 * 8 * 8))

Fix: Writes -1 for a batch size that is wrong, which is safe. Where the reshape flattens each
sample, it writes the sample's size, which is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.operators.facts import (
    ElementsDoNotFit,
)
from msls.rules.common.operations import refuse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import (
    Dim,
    describe,
    product,
)

RULE = Rule(
    "MS506",
    "reshape-count",
    __doc__,
    """reshape 要求的元素个数与张量实际的不同。

各尺寸的乘积必须不变；含 -1 时，其余尺寸的乘积必须能整除元素个数。在注意力中，
宽度不是头数的整数倍时就会如此。

Fix: batch 大小不对时改写为 -1，这是安全的修复。reshape 是在展平每个样本时，写入单个样本的实际大小，
这是不安全的修复。
""",
)

UNEQUAL = Text(
    "{shape} has {count} elements, and cannot become {target}, which has {needed}",
    "{shape} 有 {count} 个元素，无法变为有 {needed} 个元素的 {target}",
)
INDIVISIBLE = Text(
    "{shape} has {count} elements, and cannot become {target}, which needs a multiple of {needed}",
    "{shape} 有 {count} 个元素，无法变为 {target}：元素个数必须是 {needed} 的倍数",
)
FREE_BATCH = Text("use `-1` for the batch axis", "batch 轴改用 `-1`")
WRITE = Text("write {text} for the size of a sample", "把单个样本的大小写为 {text}")


@RULE.on(ElementsDoNotFit)
def check(fact: ElementsDoNotFit, report: Report) -> None:
    shape, target = fact.tensor.shape or (), fact.target
    message = (INDIVISIBLE if -1 in target else UNEQUAL).format(
        shape=describe(fact.tensor.shape),
        count=_count(shape),
        target=describe(fact.target),
        needed=_count(target),
    )
    refuse(
        report,
        fact.op,
        message,
        history(fact.tensor, spatial=True),
        [_mend(fact, fact.tensor.shape or ())],
    )


def _count(shape: tuple[Dim, ...]) -> str:
    known = product(size for size in shape if size not in (None, -1))
    return f"? * {known}" if None in shape else str(known)


def _written_size(fact: ElementsDoNotFit, axis: int) -> Site | None:
    call = fact.op.call
    listed = call.site_of(1, "shape")
    if len(call.positional) > 2:
        return call.sites.get(axis + 1)
    node = listed.node if listed else None
    is_plain = isinstance(node, tree.Display) and len(node.items) == len(fact.target)
    return (
        listed.at(node.items[axis])
        if listed and is_plain and isinstance(node, tree.Display)
        else None
    )


def _mend(fact: ElementsDoNotFit, shape: tuple[Dim, ...]) -> Fix | None:
    target = fact.target
    if len(shape) < 2 or len(target) < 2 or not all(isinstance(size, int) for size in shape[1:]):
        return None
    if product(shape[1:]) == product(target[1:]):
        return Fix(FREE_BATCH, replace(_written_size(fact, 0), "-1"), safe=True)
    if len(target) > 2 or len(shape) < 3 or target[0] not in (-1, shape[0]):
        return None
    text = " * ".join(map(str, shape[1:]))
    return Fix(WRITE.format(text=text), replace(_written_size(fact, 1), text))
