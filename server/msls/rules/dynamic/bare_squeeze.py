"""A squeeze that names no axis also removes the batch axis when the batch is one.

The result then has one axis fewer than usual, with no error. From MindSpore 2.5, graph mode keeps
an axis that is declared dynamic. The rule speaks where the batch axis is declared dynamic, or
where one squeeze is seen with a batch of one and with another.

Bad:

    class Pool(nn.Cell):
        def construct(self, maps):
            return maps.mean((2, 3), True).squeeze()

    net = Pool()
    net.set_inputs(Tensor(shape=[None, 3, 2, 2], dtype=ms.float32))
    assert net(ops.ones((1, 3, 2, 2))).shape == (1, 3)

Good:

    class Pool(nn.Cell):
        def construct(self, maps):
            return maps.mean((2, 3), True).squeeze((2, 3))

    net = Pool()
    net.set_inputs(Tensor(shape=[None, 3, 2, 2], dtype=ms.float32))
    assert net(ops.ones((1, 3, 2, 2))).shape == (1, 3)

Fix: Names the axes of size one. It is unsafe, as other calls may have other shapes.
"""

from __future__ import annotations

from msls.fixes.arguments import append_argument
from msls.fixes.fix import Fix, MaybeChange
from msls.knowledge import behaviours
from msls.operators.facts import SqueezedWithoutAxis
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.dynamic._shared import batches_seen
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.dimensions import Polynomial, batch_symbol, describe, is_a_multiple

RULE = Rule(
    "MS409",
    "bare-squeeze",
    __doc__,
    """没有指定轴的 squeeze 在 batch 为 1 时会把 batch 轴也去掉。

此时结果会比平时少一个轴，而且不报错。从 MindSpore 2.5 起，图模式会保留声明为动态的轴。
batch 轴被声明为动态，或同一处 squeeze 既遇到大小为 1 的 batch 又遇到其他大小时，此规则才会报告。

Fix: 写明要去掉的轴。其他调用的形状可能不同，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "squeezing {shape} with no axis named also drops the batch axis when the batch is one",
    "对 {shape} 做 squeeze 时没有指定轴，batch 为 1 时 batch 轴也会被去掉",
)
NAME_AXES = Text("squeeze only {axes}", "只 squeeze {axes}")


@RULE.on(SqueezedWithoutAxis)
def check(fact: SqueezedWithoutAxis, report: Report) -> None:
    shape = fact.tensor.shape
    if not shape:
        return
    seen = batches_seen(fact.call.site, shape, report)
    if isinstance(shape[0], Polynomial) and batch_symbol(shape[0]) is not None:
        if is_a_multiple(shape[0]):
            return
        behaviour, related = behaviours.BARE_SQUEEZE_OF_DYNAMIC_AXIS, [declared_at(shape[0])]
    elif 1 in seen and len(seen) > 1 and 1 in shape[1:]:
        behaviour, related = behaviours.ALWAYS_WRONG, []
    else:
        return
    units = tuple(axis for axis, size in enumerate(shape) if size == 1 and axis)
    axes = str(units[0] if len(units) == 1 else units)
    fix = Fix(
        NAME_AXES.format(axes=axes), _name_axes(fact, axes) if units and None not in shape else None
    )
    message = MESSAGE.format(shape=describe(shape))
    report.fault(behaviour, fact.call.site, message, related, [fix])


def _name_axes(fact: SqueezedWithoutAxis, axes: str) -> MaybeChange:
    """In the constructor of a Primitive, or else in the call."""
    site = fact.made or fact.call.site
    node = site.node
    if not isinstance(node, tree.Call) or any(
        argument.keyword or argument.star for argument in node.arguments
    ):
        return None
    if not node.arguments:
        return append_argument(site, axes)
    is_only_the_tensor = fact.made is None and len(node.arguments) == 1 and 0 in fact.call.sites
    return append_argument(site, axes) if is_only_the_tensor else None
