"""The initial state of a recurrent layer has the wrong shape.

It is (layers × directions, batch, hidden), even with `batch_first=True`. Leave the state out to
start from zeros.

Bad:

    gru = nn.GRU(4, 6, num_layers=2, batch_first=True)
    state = ops.zeros((1, 3, 6))
    print(gru(ops.ones((3, 5, 4)), state))

Good:

    gru = nn.GRU(4, 6, num_layers=2, batch_first=True)
    state = ops.zeros((2, 3, 6))
    print(gru(ops.ones((3, 5, 4)), state))

Fix: Writes the right sizes where the state is made. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, MaybeChange, combine, replace
from msls.operators.facts import (
    StateRefused,
)
from msls.rules.common.operations import defined_at, refuse, subject
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.syntax import tree
from msls.text.language import Text
from msls.values.dimensions import (
    describe,
    surely_differ,
)

RULE = Rule(
    "MS510",
    "recurrent-state",
    __doc__,
    """循环层初始状态的形状不对。

即使设置了 `batch_first=True`，它的形状也是 (层数 × 方向数, batch, hidden)。不传状态则从全零开始。

Fix: 在创建状态的位置写入正确的尺寸。这是不安全的修复。
""",
)

MESSAGE = Text(
    "`{layer}` takes a state of shape {needed} but gets {shape}",
    "`{layer}` 需要形状为 {needed} 的状态，却得到 {shape}",
)
RESIZE = Text("give the state the shape {needed}", "把状态的形状改为 {needed}")


@RULE.on(StateRefused)
def check(fact: StateRefused, report: Report) -> None:
    op, needed = fact.op, describe(fact.needed)
    message = MESSAGE.format(layer=subject(op), needed=needed, shape=shape_text(fact.state))
    refuse(
        report,
        op,
        message,
        [defined_at(op), *history(fact.state)],
        [Fix(RESIZE.format(needed=needed), _resized(fact))],
    )


def _resized(fact: StateRefused) -> MaybeChange:
    site, shape = fact.state.sized_by, fact.state.shape or ()
    if (
        site is None
        or not isinstance(site.node, tree.Display)
        or not len(site.node.items) == len(shape) == len(fact.needed)
    ):
        return None
    texts = {
        size: site.at(item).text
        for item, size in zip(site.node.items, shape)
        if shape.count(size) == 1
    }
    is_swap = sorted(map(str, shape)) == sorted(map(str, fact.needed))
    wrong = [
        (item, need)
        for item, size, need in zip(site.node.items, shape, fact.needed)
        if surely_differ(size, need)
    ]
    if not all(isinstance(need, int) for _, need in wrong):
        return None
    return combine(
        *(
            replace(site.at(item), (texts if is_swap else {}).get(need, str(need)))
            for item, need in wrong
        )
    )
