"""`requires_grad = False` is set on a Cell, whose Parameters are then trained all the same.

A Cell has an attribute of that name, but it says nothing of its Parameters. Each has its own.

Bad:

    net = nn.SequentialCell(nn.Dense(3, 3), nn.Dense(3, 2))
    net[0].requires_grad = False
    assert len(nn.SGD(net.trainable_params()).parameters) == 2

Good:

    net = nn.SequentialCell(nn.Dense(3, 3), nn.Dense(3, 2))
    for parameter in net[0].get_parameters():
        parameter.requires_grad = False
    assert len(nn.SGD(net.trainable_params()).parameters) == 2
"""

from __future__ import annotations

from msls.interpreter.facts.python import AttributeAssigned
from msls.interpreter.facts.training import OptimizerMade
from msls.interpreter.state.cells import cells_within
from msls.interpreter.state.training import optimised_by
from msls.knowledge.api import CELL
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import OPTIMIZER_MADE, label
from msls.text.language import Text
from msls.values.constants import truth_of
from msls.values.objects import Instance

RULE = Rule(
    "MS673",
    "cell-not-frozen",
    __doc__,
    """在 Cell 上设置了 `requires_grad = False`，但它的 Parameter 仍然会被训练。

Cell 虽然有同名属性，但与它的 Parameter 无关；每个 Parameter 都有自己的 `requires_grad`。
""",
)

MESSAGE = Text(
    "this does not freeze the Cell's Parameters, so `{name}` is trained; set it on each of "
    "`get_parameters()`",
    "这不会冻结该 Cell 的 Parameter，`{name}` 仍会被训练；请对 `get_parameters()` 逐个设置",
)


@RULE.on(AttributeAssigned)
def note_flag(fact: AttributeAssigned, report: Report) -> None:
    cell = fact.owner
    if fact.name == "requires_grad" and isinstance(cell, Instance) and cell.is_a(CELL):
        # A Cell's own code may keep a setting of this name.
        is_meant = truth_of(fact.value) is False and report.query.frame.receiver is not cell
        report.memory[cell] = fact.target if is_meant else None


@RULE.on(OptimizerMade)
def check(fact: OptimizerMade, report: Report) -> None:
    for cell, site in report.memory.items():
        inside = cells_within(cell) if site else ()
        weights = optimised_by(fact.optimizer) or ()
        if trained := [each for each in weights if each.owner in inside and each.requires_grad]:
            message = MESSAGE.format(name=label(report, trained[0]))
            report.fault(ALWAYS_WRONG, site, message, [(fact.optimizer.origin, OPTIMIZER_MADE)])
