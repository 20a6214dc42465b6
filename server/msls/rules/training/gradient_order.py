"""An optimizer gets gradients that were taken for other Parameters, or in another order.

It pairs gradients with its own Parameters by position. Groups reorder those, so gradients for
`net.trainable_params()` then reach the wrong ones. Where the shapes happen to agree nothing
raises, and the network is not trained, or is trained uphill.

Bad:

    net = nn.Dense(3, 2)
    optimizer = nn.SGD([{"params": [net.bias], "lr": 1.0}, {"params": [net.weight]}])
    grad_fn = ms.grad(net, None, net.trainable_params())
    print(optimizer(grad_fn(ops.ones((4, 3)))), net.bias.asnumpy())

Good:

    net = nn.Dense(3, 2)
    optimizer = nn.SGD([{"params": [net.bias], "lr": 1.0}, {"params": [net.weight]}])
    grad_fn = ms.grad(net, None, optimizer.parameters)
    print(optimizer(grad_fn(ops.ones((4, 3)))), net.bias.asnumpy())

Fix: Takes the gradients for `optimizer.parameters`. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.fixes.statements import scope_at, statement_at
from msls.interpreter.facts.training import OptimizerStepped
from msls.interpreter.state.parameters import Identity
from msls.interpreter.state.results import GradientResult
from msls.interpreter.state.training import WeightGradients, before_clipping, optimised_by
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.knowledge.slips import VALUES_LEFT_OVER
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.training._shared import OPTIMIZER_MADE, RENAME, label, raises
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.dimensions import describe, surely_differ
from msls.values.objects import Instance, items_of
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS651",
    "gradients-for-other-parameters",
    __doc__,
    """优化器收到的梯度是对其他 Parameter 求得的，或者顺序不同。

优化器按位置把梯度与自己的 Parameter 配对。参数分组会改变其顺序，此时对 `net.trainable_params()`
求得的梯度会用到别的 Parameter 上。形状恰好相同时不会报错，但网络学不到东西，甚至越学越差。

Fix: 改为对 `optimizer.parameters` 求梯度。这是不安全的修复。
""",
)

COUNT = Text(
    "the optimizer has {needed} Parameters, but gets {given} gradients",
    "优化器有 {needed} 个 Parameter，却收到 {given} 个梯度",
)
ORDER = Text(
    "the optimizer has these Parameters in another order, so the gradient of `{given}` is applied "
    "to `{needed}`",
    "优化器中这些 Parameter 的顺序不同，因此 `{given}` 的梯度会用到 `{needed}` 上",
)
OTHER = Text(
    "the gradient of `{given}` is applied to another Parameter, the optimizer's `{needed}`",
    "`{given}` 的梯度会用到另一个 Parameter，即优化器的 `{needed}` 上",
)
SHAPE = Text(
    "gradient {place} has shape {given}, but is applied to `{name}` of shape {needed}",
    "第 {place} 个梯度的形状为 {given}，优化器却把它用到形状为 {needed} 的 `{name}` 上",
)
PAIR = Text(
    "the optimizer takes only the gradients, but gets the {part} together",
    "优化器只接受梯度，却收到了包含梯度在内的整个返回值",
)
ONE = Text(
    "the optimizer takes a tuple with a gradient for each Parameter, but gets one Tensor",
    "优化器需要一个元组，其中每个 Parameter 对应一个梯度，却收到了单个 Tensor",
)
APPLIED = Text("they are applied here", "梯度在此处被应用")
ITS_OWN = Text("the optimizer's Parameter is made here", "优化器的 Parameter 在此处创建")


@RULE.on(OptimizerStepped)
def check(fact: OptimizerStepped, report: Report) -> None:
    source, needed = before_clipping(fact.gradients), optimised_by(fact.optimizer)
    notes: list[Note] = [(fact.optimizer.origin, OPTIMIZER_MADE), (fact.site, APPLIED)]
    if isinstance(source, GradientResult):
        # A pair with the gradients of the inputs is the fault of `grad_position`, and has its rule.
        has_both = any(isinstance(item, WeightGradients) for item in source.items or ())
        if has_both and source.part != "input and weight gradients":
            raises(report, fact.site, PAIR.format(part=source.part))
    elif isinstance(source, Tensor) and source.role is Role.DATA:
        report.fault(VALUES_LEFT_OVER, fact.site, ONE, notes, at_most=Severity.WARNING)
    elif needed and isinstance(source, WeightGradients) and source.weights is not None:
        _check_identities(source, source.weights, needed, fact.optimizer, notes, report)
    elif needed and (given := items_of(source)) is not None:
        _check_shapes(given, needed, fact.site, notes, report)


def _differ(one: Value, other: Value) -> bool:
    if not (isinstance(one, Tensor) and isinstance(other, Tensor) and one.shape and other.shape):
        return False
    return len(one.shape) != len(other.shape) or any(map(surely_differ, one.shape, other.shape))


def _check_shapes(
    given: tuple[Value, ...], needed: list[Identity], site: Site, notes: list[Note], report: Report
) -> None:
    if len(given) != len(needed):
        raises(report, site, COUNT.format(needed=len(needed), given=len(given)), notes)
        return
    for place, (gradient, weight) in enumerate(zip(given, needed)):
        if isinstance(gradient, Tensor) and _differ(gradient, weight.tensor):
            message = SHAPE.format(
                place=place,
                given=describe(gradient.shape),
                name=label(report, weight),
                needed=describe(weight.tensor.shape),
            )
            raises(report, site, message, notes)
            return


def _check_identities(
    gradients: WeightGradients,
    given: list[Identity],
    needed: list[Identity],
    optimizer: Instance,
    notes: list[Note],
    report: Report,
) -> None:
    if given == needed:
        return
    request = gradients.request
    site = request.call.site_of(1 if request.api == "GradOperation" else 2, "weights")
    site = site or request.call.site
    fixes = [_use_the_optimizers(site, optimizer) if site is not request.call.site else None]
    if len(given) != len(needed):
        raises(report, site, COUNT.format(needed=len(needed), given=len(given)), notes, fixes)
        return
    pairs = [(one, other) for one, other in zip(given, needed) if one is not other]
    clashes = [(one, other) for one, other in pairs if _differ(one.tensor, other.tensor)]
    if not clashes and set(given).isdisjoint(needed) and _is_a_copy_on_purpose(given, needed):
        return
    one, other = (clashes or pairs)[0]
    message = (ORDER if set(given) == set(needed) else OTHER).format(
        given=label(report, one), needed=label(report, other)
    )
    behaviour = ALWAYS_RAISES if clashes else ALWAYS_WRONG
    raises(report, site, message, [*notes, (other.origin, ITS_OWN)], fixes, behaviour)


def _is_a_copy_on_purpose(given: list[Identity], needed: list[Identity]) -> bool:
    """A master copy in another precision, or a shared network that a worker's copy trains."""
    return all(one.origin == other.origin for one, other in zip(given, needed))


def _use_the_optimizers(site: Site, optimizer: Instance) -> Fix | None:
    made = optimizer.origin
    statement = made and made.source is site.source and statement_at(made)
    if not made or not statement or not isinstance(statement.node, tree.Assign):
        return None
    target = statement.node.targets[0]
    is_in_sight = made.node.end < site.node.start and scope_at(made) is scope_at(site)
    if statement.node.value is not made.node or not is_in_sight or not tree.dotted_name(target):
        return None
    text = f"{site.at(target).text}.parameters"
    return Fix(RENAME.format(name=text), replace(site, text))
