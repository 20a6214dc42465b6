"""A transpose does not name each axis exactly once.

`ops.transpose` and `permute` take the new order of all the axes. To exchange two, use `swapaxes`.

Bad:

    print(ops.transpose(ops.ones((2, 3, 4)), (1, 2)))

Good:

    print(ops.transpose(ops.ones((2, 3, 4)), (0, 2, 1)))

Fix: Reads a pair of axes as a swap and writes out the whole order, or puts in the one axis that is
missing. Both are unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.operators.facts import (
    NotAPermutation,
)
from msls.rules.common.operations import refuse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.rules.wording import WRITE
from msls.syntax import tree
from msls.text.language import Text

RULE = Rule(
    "MS508",
    "permutation",
    __doc__,
    """transpose 没有把每个轴恰好列出一次。

`ops.transpose` 和 `permute` 需要全部轴的新顺序。只交换两个轴时请用 `swapaxes`。

Fix: 把给出的两个轴理解为交换并写出完整的顺序，或补上唯一缺少的那个轴。都是不安全的修复。
""",
)

MESSAGE = Text(
    "the order {order} must name each axis of {shape} exactly once",
    "顺序 {order} 必须把 {shape} 的每个轴恰好列出一次",
)
SWAP = Text("swap the two axes, with the order {order}", "交换这两个轴，即使用顺序 {order}")


@RULE.on(NotAPermutation)
def check(fact: NotAPermutation, report: Report) -> None:
    message = MESSAGE.format(order=fact.order, shape=shape_text(fact.tensor))
    refuse(report, fact.op, message, history(fact.tensor), [_as_swap(fact), *_completed(fact)])


def _as_swap(fact: NotAPermutation) -> Fix | None:
    order, site = list(range(len(fact.tensor.shape or ()))), fact.op.call.sites.get(1)
    is_pair = len(fact.order) == 2 < len(order) and all(
        -len(order) <= a < len(order) for a in fact.order
    )
    if not is_pair or site is None or not isinstance(site.node, tree.Display):
        return None
    first, second = fact.order
    order[first], order[second] = order[second], order[first]
    return Fix(SWAP.format(order=tuple(order)), replace(site, str(tuple(order))))


def _completed(fact: NotAPermutation) -> list[Fix]:
    """One axis is missing. It stays with the axis before it, as a width does with its height."""
    rank, site = len(fact.tensor.shape or ()), fact.op.call.sites.get(1)
    missing, order = set(range(rank)).difference(fact.order), list(fact.order)
    is_written = site is not None and isinstance(site.node, tree.Display)
    if not is_written or len(missing) != 1 or len(order) != rank - 1 or rank < 4:
        return []
    (axis,) = missing
    places = dict.fromkeys((order.index(axis - 1) + 1 if axis else 0, axis))
    orders = (str((*order[:place], axis, *order[place:])) for place in places)
    return [Fix(WRITE.format(text=text), replace(site, text)) for text in orders]
