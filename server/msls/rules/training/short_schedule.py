"""A list of learning rates ends before the training does.

It holds one rate for each step, not for each epoch, and so do the milestones of
`piecewise_constant_lr`. MindSpore 2.0 reads past its end without a word.

Bad:

    net = nn.Dense(2, 1)
    rates = nn.piecewise_constant_lr([1, 2], [0.1, 0.01])
    step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), rates))
    for epoch in range(2):
        for batch in range(3):
            step(ops.ones((4, 2)))
    assert len(rates) >= 6, net.weight.asnumpy()

Good:

    net = nn.Dense(2, 1)
    rates = nn.piecewise_constant_lr([3, 6], [0.1, 0.01])
    step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), rates))
    for epoch in range(2):
        for batch in range(3):
            step(ops.ones((4, 2)))
    assert len(rates) >= 6, net.weight.asnumpy()
"""

from __future__ import annotations

from msls.interpreter.facts.training import OptimizerMade, OptimizerStepped
from msls.interpreter.state.training import entry, group_dicts, rate_count, setting
from msls.knowledge.training import OPTIMIZERS, RATE_BEYOND_THE_LIST
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.training._shared import argument_site, raises
from msls.rules.wording import VALUE_COMES_FROM
from msls.text.language import Text

RULE = Rule(
    "MS658",
    "short-schedule",
    __doc__,
    """学习率列表在训练结束之前就用完了。

列表中每一项对应一步而不是一轮，`piecewise_constant_lr` 的 milestone 也是如此。
MindSpore 2.0 会悄然越界读取。
""",
)

SHORT = Text(
    "the list has {rates} learning rates, one for each step, but the training takes {steps} steps",
    "列表中有 {rates} 个学习率（每步一个），但训练要进行 {steps} 步",
)
BY_EPOCH = Text(
    "the list has {rates} learning rates, one for each step, but the training makes {steps} passes "
    "over the data",
    "列表中有 {rates} 个学习率（每步一个），但训练要遍历数据 {steps} 轮",
)
STEPPED = Text("the steps are taken here", "在此处执行训练步骤")


@RULE.on(OptimizerMade)
def note_rates(fact: OptimizerMade, report: Report) -> None:
    """The optimizer copies the list, so what becomes of it later does not count."""
    groups = [group for group in group_dicts(fact.params) or () if entry(group, "params")]
    default = setting(fact.optimizer, "learning_rate")
    for rates in [entry(group, "lr") or default for group in groups] or [default]:
        if fact.api in OPTIMIZERS and (count := rate_count(rates)):
            site = argument_site(fact.optimizer, "learning_rate") if rates is default else None
            report.memory[fact.optimizer] = count, site or fact.place, rates.origin


@RULE.on(OptimizerStepped)
def check(fact: OptimizerStepped, report: Report) -> None:
    if fact.optimizer not in report.memory:
        return
    (count, site, origin), steps = report.memory[fact.optimizer], fact.steps
    notes: list[Note] = [(origin, VALUE_COMES_FROM)]
    notes.append((fact.site, STEPPED))
    message = (BY_EPOCH if steps.of_batches else SHORT).format(rates=count, steps=steps.least)
    if count < steps.least:
        raises(report, site, message, notes, behaviour=RATE_BEYOND_THE_LIST)
    elif count == steps.least and steps.of_batches:
        report.fault(RATE_BEYOND_THE_LIST, site, message, notes, at_most=Severity.WARNING)
