"""A training leaves the network, or a layer that was put into it, as it is.

An optimizer keeps the Parameters that it was made with. It does not train another network, nor a
layer that has since replaced one of its own. `Model.train` without an optimizer only computes
the loss.

Bad:

    net = nn.SequentialCell(nn.Dense(3, 3), nn.Dense(3, 2))
    optimizer = nn.SGD(net.trainable_params())
    net = nn.SequentialCell(net[0], nn.Dense(3, 1, "zeros", "zeros"))
    nn.TrainOneStepCell(net, optimizer)(ops.ones((4, 3)))
    assert net[1].bias.asnumpy().any()

Good:

    net = nn.SequentialCell(nn.Dense(3, 3), nn.Dense(3, 2))
    net = nn.SequentialCell(net[0], nn.Dense(3, 1, "zeros", "zeros"))
    optimizer = nn.SGD(net.trainable_params())
    nn.TrainOneStepCell(net, optimizer)(ops.ones((4, 3)))
    assert net[1].bias.asnumpy().any()
"""

from __future__ import annotations

from msls.interpreter.facts.training import ModelRun, TrainingBuilt
from msls.interpreter.state.cells import cells_within
from msls.interpreter.state.parameters import identity_of, parameters_of
from msls.interpreter.state.training import optimised_by, setting, takes_gradients
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.training import MODEL
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import MODEL_MADE, OPTIMIZER_MADE, argument_site, label
from msls.text.language import Text
from msls.values.objects import External, Instance, items_of
from msls.values.plain import is_none

RULE = Rule(
    "MS667",
    "not-trained",
    __doc__,
    """训练不会更新这个网络，或者不会更新后来换入的层。

优化器只保留创建时得到的 Parameter。它不会训练另一个网络，也不会训练之后换入的层。
没有优化器时，`Model.train` 只计算损失。
""",
)

OTHER = Text(
    "the optimizer has none of this network's Parameters, so nothing is learnt",
    "优化器中没有这个网络的任何 Parameter，因此什么也学不到",
)
REPLACED = Text(
    "the optimizer was made before `{name}` replaced another Parameter, and never trains it",
    "优化器创建之后 `{name}` 才替换了另一个 Parameter，因此它永远不会被训练",
)
NO_OPTIMIZER = Text(
    "this `Model` has no optimizer, so `{method}` learns nothing",
    "这个 `Model` 没有优化器，因此 `{method}` 什么也学不到",
)
LEFT_OUT = Text("this is not trained", "它不会被训练")


@RULE.on(TrainingBuilt)
def check_built(fact: TrainingBuilt, report: Report) -> None:
    # A `Model` may be made only to evaluate.
    if fact.trainer.is_a(MODEL):
        report.memory[fact.trainer] = fact
    else:
        _check_optimizer(fact, report)


def _check_optimizer(fact: TrainingBuilt, report: Report) -> None:
    optimizer, optimised = fact.optimizer, optimised_by(fact.optimizer)
    if (
        not optimised
        or not isinstance(fact.network, Instance)
        or not isinstance(optimizer, Instance)
    ):
        return
    found = parameters_of(fact.network)
    held = [each for p in found.items if (each := identity_of(p.tensor))]
    strays = set(optimised).difference(held)
    missed = [each for each in held if each.requires_grad and each not in optimised]
    if not found.is_complete or not strays or not missed or _may_reach_others(fact.network):
        return
    site = fact.call.site
    notes = [(optimizer.origin, OPTIMIZER_MADE)]
    newer = [each for each in missed if each.born > optimizer.born]
    if len(strays) == len(optimised) and all(each.owner for each in strays):
        if not any(map(strays.__contains__, _of_loss(fact))):
            report.fault(ALWAYS_WRONG, site, OTHER, notes)
    elif newer:
        message = REPLACED.format(name=label(report, newer[0]))
        report.fault(ALWAYS_WRONG, site, message, [*notes, (newer[0].origin, LEFT_OUT)])


def _of_loss(fact: TrainingBuilt) -> list[object]:
    loss = setting(fact.trainer, "loss_fn")
    found = parameters_of(loss).items if isinstance(loss, Instance) else ()
    return [identity_of(each.tensor) for each in found]


def _may_reach_others(network: Instance) -> bool:
    """A plain list holds Cells and Parameters without registering them."""
    lists = (items_of(held) for cell in cells_within(network) for held in cell.attributes.values())
    return any(
        isinstance(item, Instance) or identity_of(item) for items in lists for item in items or ()
    )


@RULE.on(ModelRun)
def check_model(fact: ModelRun, report: Report) -> None:
    network, model = fact.network, fact.model
    if fact.is_training and model in report.memory:
        _check_optimizer(report.memory.pop(model), report)
    is_bare = is_none(setting(model, "optimizer")) and isinstance(model.mro[0], External)
    only_computes = fact.is_training and is_bare and isinstance(fact.loss, Instance)
    if only_computes and isinstance(network, Instance) and not takes_gradients(network):
        message = NO_OPTIMIZER.format(method=fact.method)
        # Who writes None for it may want a baseline that learns nothing.
        at_most = Severity.INFORMATION if argument_site(model, "optimizer") else Severity.WARNING
        notes = [(model.origin, MODEL_MADE)]
        report.fault(ALWAYS_WRONG, fact.call.site, message, notes, at_most=at_most)
