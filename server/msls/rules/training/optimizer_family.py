"""An optimizer meets a schedule or a `Model` of the other family.

The optimizers of `mindspore.nn` take a list of rates or a `LearningRateSchedule` as their learning
rate, and work with `Model`. Those of `mindspore.experimental.optim` and `mindspore.mint.optim`
take a number, and are steered by the classes of `lr_scheduler`.

Bad:

    from mindspore.experimental import optim

    optimizer = nn.Adam(nn.Dense(3, 2).trainable_params(), 0.01)
    scheduler = optim.lr_scheduler.StepLR(optimizer, step_size=2)

Good:

    rates = nn.ExponentialDecayLR(0.01, 0.1, decay_steps=2, is_stair=True)
    optimizer = nn.Adam(nn.Dense(3, 2).trainable_params(), rates)
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.training import CallbacksGiven, OptimizerMade
from msls.interpreter.state.training import rate_count, setting
from msls.knowledge import training
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import OPTIMIZER_MADE, argument_site, raises
from msls.text.language import Text
from msls.values.objects import External, Instance, ListValue, items_of

RULE = Rule(
    "MS659",
    "optimizer-family",
    __doc__,
    """优化器与另一个体系的学习率调度或 `Model` 混用。

`mindspore.nn` 的优化器以学习率列表或 `LearningRateSchedule` 作为学习率，可以配合 `Model` 使用。
`mindspore.experimental.optim` 和 `mindspore.mint.optim` 的优化器以数值作为学习率，
由 `lr_scheduler` 中的类来调整。
""",
)

SCHEDULER = Text(
    "`{scheduler}` steers only the optimizers of `experimental.optim`; give `nn.{optimizer}` a "
    "list of rates or a `LearningRateSchedule` as its `learning_rate`",
    "`{scheduler}` 只能调整 `experimental.optim` 的优化器；`nn.{optimizer}` 应以学习率列表或 "
    "`LearningRateSchedule` 作为 `learning_rate`",
)
SCHEDULE = Text(
    "this `{optimizer}` takes a number as `lr`, and is steered by `lr_scheduler`; lists of rates "
    "and a `LearningRateSchedule` are for the optimizers of `nn`",
    "这个 `{optimizer}` 的 `lr` 必须是数值，并由 `lr_scheduler` 调整；学习率列表和 "
    "`LearningRateSchedule` 只适用于 `nn` 的优化器",
)
PLATEAU = Text(
    "`ReduceLROnPlateau` can lower only a fixed learning rate, and raises when it meets a schedule",
    "`ReduceLROnPlateau` 只能调低固定的学习率，遇到学习率调度时会报错",
)
MODEL = Text(
    "`Model` takes only the optimizers of `mindspore.nn`", "`Model` 只接受 `mindspore.nn` 的优化器"
)


@RULE.on(BuiltinCalled, training.SCHEDULERS)
def check_scheduler(fact: BuiltinCalled, report: Report) -> None:
    optimizer, call = fact.call.get(0, "optimizer"), fact.call
    if isinstance(optimizer, Instance) and optimizer.is_a(training.OPTIMIZER):
        message = SCHEDULER.format(
            scheduler=fact.name.rpartition(".")[2], optimizer=optimizer.class_name
        )
        site = call.site_of(0, "optimizer") or call.site
        raises(report, site, message, [(optimizer.origin, OPTIMIZER_MADE)])


@RULE.on(OptimizerMade)
def check_rate(fact: OptimizerMade, report: Report) -> None:
    optimizer = fact.optimizer
    name = "learning_rate" if fact.api in training.OPTIMIZERS else "lr"
    rate, site = setting(optimizer, name), argument_site(optimizer, name) or fact.call.site
    is_schedule = isinstance(rate, Instance) and rate.is_a(training.SCHEDULE)
    if name == "lr" and (is_schedule or isinstance(rate, ListValue)):
        raises(report, site, SCHEDULE.format(optimizer=optimizer.class_name))
    elif name != "lr" and isinstance(rate, Instance) and any(map(rate.is_a, training.SCHEDULERS)):
        message = SCHEDULER.format(scheduler=rate.class_name, optimizer=optimizer.class_name)
        raises(report, site, message)


@RULE.on(BuiltinCalled, [training.MODEL])
def check_model(fact: BuiltinCalled, report: Report) -> None:
    optimizer, call = fact.call.get(2, "optimizer"), fact.call
    is_built_in = isinstance(fact.receiver, Instance) and isinstance(fact.receiver.mro[0], External)
    is_other = isinstance(optimizer, Instance) and optimizer.is_a(training.TORCH_LIKE_OPTIMIZER)
    if is_built_in and optimizer and is_other:
        site = call.site_of(2, "optimizer") or call.site
        raises(report, site, MODEL, [(optimizer.origin, OPTIMIZER_MADE)])


@RULE.on(CallbacksGiven)
def check_plateau(fact: CallbacksGiven, report: Report) -> None:
    optimizer = setting(fact.model, "optimizer")
    rate = setting(optimizer, "learning_rate")
    is_scheduled = rate_count(rate) or (isinstance(rate, Instance) and rate.is_a(training.SCHEDULE))
    for callback in (items_of(fact.callbacks) or (fact.callbacks,)) if is_scheduled else ():
        if isinstance(callback, Instance) and callback.is_a("mindspore.ReduceLROnPlateau"):
            # It raises only once it first lowers the rate.
            report.add(Severity.WARNING, fact.site, PLATEAU, [(optimizer.origin, OPTIMIZER_MADE)])
