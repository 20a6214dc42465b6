"""A network with BatchNorm or Dropout is evaluated in training mode.

It stays in training mode after `set_train()` and after `Model.train`. Dropout then makes the
results random, and BatchNorm uses the statistics of each batch and learns from the test data.
A call counts as an evaluation if it comes after the training, gets another data set, or stands in
a function whose name says so.

Bad:

    net = nn.SequentialCell(nn.Dense(3, 64), nn.Dropout(p=0.5)).set_train()
    x = ops.ones((4, 3))
    nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))(x)
    assert (net(x) == net(x)).all()

Good:

    net = nn.SequentialCell(nn.Dense(3, 64), nn.Dropout(p=0.5)).set_train()
    x = ops.ones((4, 3))
    nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))(x)
    net.set_train(False)
    assert (net(x) == net(x)).all()

Fix: Calls `set_train(False)` first, where no training follows. It is unsafe.
"""

from __future__ import annotations

from typing import NamedTuple

from msls.fixes.fix import Fix
from msls.fixes.statements import add_before
from msls.interpreter.facts.training import NetworkRun, OptimizerStepped
from msls.interpreter.state.cells import cells_within
from msls.interpreter.state.training import (
    layers_with_phases,
    networks_trained_by,
    phase_of,
    takes_gradients,
)
from msls.knowledge.api import CELL
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.common.naming_conventions import names_evaluation
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.constants import truth_of
from msls.values.objects import Instance

RULE = Rule(
    "MS654",
    "evaluating-in-training-mode",
    __doc__,
    """含有 BatchNorm 或 Dropout 的网络在训练状态下被评估。

`set_train()` 和 `Model.train` 之后，网络一直处于训练状态。此时 Dropout 使结果带有随机性，
BatchNorm 使用每个批次自己的统计量，还会从测试数据中学习。如果一次调用发生在训练结束之后、
使用另一个数据集，或者所在函数的名字表明是评估，就算作评估。

Fix: 如果之后不再训练，先调用 `set_train(False)`。这是不安全的修复。
""",
)

MESSAGE = Text(
    "the network is evaluated without `set_train(False)`, so its `{layer}` acts as in training",
    "评估前没有调用 `set_train(False)`，因此网络中的 `{layer}` 按训练方式工作",
)
LAYER = Text("the layer is defined here", "该层在此处定义")
SWITCHED = Text("training mode is set here", "此处设置了训练状态")
SET = Text("call `{name}.set_train(False)` first", "先调用 `{name}.set_train(False)`")


class _Training(NamedTuple):
    """Where training mode was set for a step, and the loops that were open."""

    switched: Site | None
    loops: list[Site]


@RULE.on(OptimizerStepped)
def note_step(fact: OptimizerStepped, report: Report) -> None:
    for network in (
        () if report.context.alone else networks_trained_by(fact.optimizer, fact.gradients)
    ):
        report.memory[network] = _Training(phase_of(network).origin, report.query.open_loops)


@RULE.on(NetworkRun)
def check(fact: NetworkRun, report: Report) -> None:
    cell, query, phase = fact.cell, report.query, phase_of(fact.cell)
    if truth_of(phase) is not True or report.context.alone or query.may_have_set_a_phase:
        return
    layers = [each for each in layers_with_phases(cell) if truth_of(phase_of(each))]
    if not layers or takes_gradients(cell):
        return
    trained = next(filter(None, map(report.memory.get, cells_within(cell))), None)
    loops, function = query.open_loops, query.frame.function
    is_meant = function is not None and phase.origin and function.site.contains(phase.origin)
    # A network's own `predict_...` is as often a part of its forward pass.
    is_own = isinstance(query.frame.receiver, Instance) and query.frame.receiver.is_a(CELL)
    is_named = function is not None and not is_own and names_evaluation(function.name)
    if trained is None:
        is_afterwards, is_evaluation = False, is_named and not is_meant
    else:
        is_left_over = trained.switched == phase.origin
        is_afterwards = is_left_over and not any(loop in loops for loop in trained.loops)
        is_between = bool(trained.loops) and trained.loops[-1] not in loops
        is_evaluation = is_afterwards or is_named or (is_between and query.is_in_pass_over_data)
    if is_evaluation:
        notes = [(layers[0].origin, LAYER), (phase.origin, SWITCHED)]
        message = MESSAGE.format(layer=layers[0].class_name)
        fix = _set_inference(fact.call.site, query.frame.statement) if is_afterwards else None
        report.fault(ALWAYS_WRONG, fact.call.site, message, notes, [fix])
        # One finding for each evaluation is enough.
        report.memory.update(dict.fromkeys(cells_within(cell) & report.memory.keys()))


def _set_inference(call: Site, statement: Site | None) -> Fix | None:
    name = isinstance(call.node, tree.Call) and tree.dotted_name(call.node.function)
    if not name or statement is None:
        return None
    return Fix(SET.format(name=name), add_before(statement, f"{name}.set_train(False)"))
