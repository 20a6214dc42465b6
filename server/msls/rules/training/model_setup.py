"""A `Model` lacks a part that is asked of it, or has one in the wrong place.

Its order is the network, the loss and the optimizer, and the loss is a Cell. Evaluation needs
`metrics`, and those need a `loss_fn` or an `eval_network`. Mixed precision and loss scaling need
an optimizer. `epoch` counts the epochs before `initial_epoch` too.

Bad:

    model = ms.Model(nn.Dense(3, 2), metrics={"accuracy"})

Good:

    model = ms.Model(nn.Dense(3, 2), nn.CrossEntropyLoss(), metrics={"accuracy"})
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.training import ModelRun, TrainingBuilt
from msls.interpreter.state.data_sets import DataSet
from msls.interpreter.state.training import is_optimizer, metric_names, setting
from msls.knowledge.api import CELL
from msls.knowledge.training import MODEL, MODEL_KEYWORDS
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import MODEL_MADE, nearest, raises, suggesting
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import Class, External, Function, Instance, ListValue, items_of
from msls.values.plain import NONE, as_int, as_str, is_none

RULE = Rule(
    "MS662",
    "model-setup",
    __doc__,
    """`Model` 缺少所需的部件，或者部件放错了位置。

参数依次是网络、损失函数和优化器，损失函数必须是 Cell。评估需要 `metrics`，而 `metrics` 需要
`loss_fn` 或 `eval_network`。混合精度和损失缩放需要优化器。`epoch` 包含 `initial_epoch` 之前的轮数。
""",
)

SWAPPED = Text(
    "an optimizer stands in the place of `loss_fn`; the order is network, loss, optimizer",
    "`loss_fn` 的位置上是优化器；顺序应为网络、损失函数、优化器",
)
OPTIMIZER_FIRST = Text(
    "an optimizer stands in the place of the network, which comes first",
    "网络的位置上是优化器；网络应排在最前面",
)
CLASS = Text(
    "`{name}` takes an instance, not the class; call it", "`{name}` 需要实例而不是类；请先调用它"
)
FUNCTION = Text("`loss_fn` must be a Cell, not a function", "`loss_fn` 必须是 Cell，而不是函数")
METRICS_NEED = Text(
    "`metrics` needs a `loss_fn` or an `eval_network`", "`metrics` 需要 `loss_fn` 或 `eval_network`"
)
NEEDS_OPTIMIZER = Text("`{name}` needs an optimizer", "`{name}` 需要优化器")
INDEXES = Text(
    "`eval_indexes` is a list of three places: the loss, the predictions and the labels",
    "`eval_indexes` 必须是三个位置组成的列表：损失、预测值和标签",
)
KEYWORD = Text("`Model` has no parameter `{name}`", "`Model` 没有名为 `{name}` 的参数")
NO_METRICS = Text(
    "`Model.{method}` evaluates, but this `Model` has no `metrics`",
    "`Model.{method}` 要进行评估，但这个 `Model` 没有 `metrics`",
)
EPOCHS = Text(
    "`epoch` is the last epoch, so it must be more than `initial_epoch`, but {last} is not more "
    "than {first}",
    "`epoch` 是最后一轮的序号，必须大于 `initial_epoch`，但 {last} 不大于 {first}",
)
_PARTS = "network loss_fn optimizer metrics eval_network eval_indexes amp_level boost_level".split()


@RULE.on(BuiltinCalled, [MODEL])
def check_parts(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if isinstance(fact.receiver, Instance) and isinstance(fact.receiver.mro[0], External):
        for name, message in _faults(call, report)[:1]:
            place = _PARTS.index(name) if name in _PARTS else None
            raises(report, call.site_of(place, name) or call.site, message)


def _faults(call: Call, report: Report) -> list[tuple[str, Text]]:
    given = {name: call.get(place, name) or NONE for place, name in enumerate(_PARTS)}
    loss, indexes, known = given["loss_fn"], given["eval_indexes"], (*_PARTS, *MODEL_KEYWORDS)
    faults = [
        (name, suggesting(KEYWORD.format(name=name), nearest(name, known)))
        for name in call.keywords
        if name not in known
    ]
    faults += [(n, CLASS.format(name=n)) for n in _PARTS[:3] if _is_class(given[n], report)]
    if is_optimizer(loss):
        faults.append(("loss_fn", SWAPPED))
    if isinstance(loss, Function):
        faults.append(("loss_fn", FUNCTION))
    if metric_names(given["metrics"]):
        if is_none(given["eval_network"]) and is_none(loss):
            faults.append(("metrics", METRICS_NEED))
        items = items_of(indexes)
        is_wrong = items is not None and (len(items) != 3 or not isinstance(indexes, ListValue))
        if is_wrong and isinstance(given["eval_network"], Instance):
            faults.append(("eval_indexes", INDEXES))
    if is_none(given["optimizer"]):
        if as_str(given["amp_level"]) not in (None, "O0"):
            faults.append(("amp_level", NEEDS_OPTIMIZER.format(name="amp_level")))
        if isinstance(call.get(None, "loss_scale_manager"), Instance):
            faults.append(("loss_scale_manager", NEEDS_OPTIMIZER.format(name="loss_scale_manager")))
    return faults


def _is_class(value: Value, report: Report) -> bool:
    symbol = report.query.api.symbol(value.name) if isinstance(value, External) else None
    is_own = isinstance(value, Class) and Instance(value.mro, None).is_a(CELL)
    return is_own or (symbol is not None and symbol.kind == "cell")


@RULE.on(TrainingBuilt)
def check_order(fact: TrainingBuilt, report: Report) -> None:
    if is_optimizer(fact.network) and not is_none(fact.optimizer):
        raises(report, fact.call.site, OPTIMIZER_FIRST)


@RULE.on(ModelRun)
def check_run(fact: ModelRun, report: Report) -> None:
    call, metrics = fact.call, setting(fact.model, "metrics")
    if fact.is_training:
        place = 5 if fact.method == "train" else 8
        first, last = as_int(call.get(place, "initial_epoch")), as_int(call.get(0, "epoch"))
        if first is not None and last is not None and first >= last > 0:
            raises(report, call.site, EPOCHS.format(first=first, last=last))
    elif (is_none(metrics) or metric_names(metrics) == []) and _is_plain(fact):
        message = NO_METRICS.format(method=fact.method)
        raises(report, call.site, message, [(fact.model.origin, MODEL_MADE)])


def _is_plain(fact: ModelRun) -> bool:
    """`fit` evaluates only if it is surely given data for that."""
    is_given = fact.method == "eval" or isinstance(fact.data, DataSet)
    return is_given and isinstance(fact.model.mro[0], External)
