"""`metrics` is not as `Model` takes it, or a result is read under a name that it does not have.

It is a set of MindSpore's own names, such as `{"accuracy"}`, or a dict from any name to an
instance of `Metric`. `Model.eval` gives a dict with the same names, and a callback that watches
another name never acts.

Bad:

    model = ms.Model(nn.Dense(3, 2), nn.CrossEntropyLoss(), metrics={"Accuracy"})

Good:

    model = ms.Model(nn.Dense(3, 2), nn.CrossEntropyLoss(), metrics={"accuracy"})

Fix: Corrects a misspelt name, makes a set of a list, or calls a class. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix, replace, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.training import CallbacksGiven, MetricsFed, ResultMissing
from msls.interpreter.state.training import entry, metric_names, setting
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.training import (
    METRIC,
    METRIC_NAMES,
    METRICS,
    MODEL,
    MONITORS,
    PAIRWISE_METRIC_NAMES,
)
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import (
    MODEL_MADE,
    RENAME,
    argument_site,
    entry_site,
    nearest,
    raises,
    suggesting,
)
from msls.rules.wording import kind_of, listed
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import OPEN, Class, DictValue, External, Instance, content_of, items_of
from msls.values.plain import Const, Lazy, as_str, is_none, scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS663",
    "metrics",
    __doc__,
    """`metrics` 的形式不符合 `Model` 的要求，或者读取结果时用了不存在的名字。

它可以是 MindSpore 内置名字的集合（如 `{"accuracy"}`），也可以是从任意名字到 `Metric` 实例的字典。
`Model.eval` 返回的字典使用同样的名字；监视其他名字的回调永远不会起作用。

Fix: 改正拼错的名字、把列表改为集合，或者将类实例化。这是不安全的修复。
""",
)

FORM = Text(
    "`metrics` takes a set of names or a dict, not {kind}",
    "`metrics` 需要名字的集合或字典，而不是{kind}",
)
NAME = Text("MindSpore has no metric named `{name}`", "MindSpore 没有名为 `{name}` 的指标")
IN_A_SET = Text(
    "a set of metrics holds names; an instance needs a dict that names it",
    "指标的集合只能包含名字；实例需要放在字典里并给出名字",
)
IN_A_DICT = Text(
    "a dict of metrics holds instances of `Metric`, but `{name}` is {kind}",
    "指标字典的值必须是 `Metric` 实例，但 `{name}` 是{kind}",
)
A_CLASS = Text("a class", "类")
RESULT = Text(
    "the result of `Model.eval` has no `{name}`, only {names}",
    "`Model.eval` 的结果中没有 `{name}`，只有 {names}",
)
WATCHED = Text(
    "`{callback}` watches `{name}`, so it never acts: this run gives only {names}",
    "`{callback}` 监视的 `{name}` 在这次运行中不存在，因此它永远不会起作用；可用的有 {names}",
)
OUTPUTS = Text(
    "with no `eval_indexes`, `{name}` gets all {count} outputs of the `eval_network`, but takes "
    "{takes}",
    "没有 `eval_indexes` 时，`{name}` 会收到 `eval_network` 的全部 {count} 个输出，"
    "但它只接受 {takes} 个",
)
TOO_FEW = Text(
    "`eval_indexes` needs an `eval_network` with three outputs or more, but it has {count}",
    "`eval_indexes` 要求 `eval_network` 至少有三个输出，但它只有 {count} 个",
)
ABSTRACT = Text(
    "a `Metric` needs `clear`, `update` and `eval`, but `{cls}` has no `{name}`",
    "`Metric` 必须实现 `clear`、`update` 和 `eval`，但 `{cls}` 没有 `{name}`",
)
AS_A_SET = Text("make it a set", "改为集合")
CALL = Text("call the class", "调用这个类")


@RULE.on(BuiltinCalled, [MODEL])
def check_metrics(fact: BuiltinCalled, report: Report) -> None:
    metrics, site = fact.call.get(3, "metrics"), fact.call.site_of(3, "metrics")
    if metrics is None or site is None:
        return
    if content_of(metrics) is not None or scalar_kind(metrics) == "str":
        raises(report, site, FORM.format(kind=kind_of(metrics)), (), [_as_a_set(site, metrics)])
    elif isinstance(metrics, Lazy) and metrics.kind == "set":
        for item in metrics.content.items or ():
            if isinstance(item, Instance):
                raises(report, site, IN_A_SET)
            elif (name := as_str(item)) is not None and name not in METRIC_NAMES:
                near = nearest(name, METRIC_NAMES)
                written = item.origin if item.origin and site.contains(item.origin) else site
                message = suggesting(NAME.format(name=name), near)
                raises(report, written, message, (), [_rename(item.origin, near)])
    elif isinstance(metrics, DictValue):
        for key, item in metrics.content.pairs.values():
            is_class = isinstance(item, Class) or (
                isinstance(item, External) and item.name in METRICS
            )
            if is_class or scalar_kind(item):
                message = IN_A_DICT.format(
                    name=as_str(key), kind=A_CLASS if is_class else kind_of(item)
                )
                value = entry_site(metrics, as_str(key) or "")
                fix = Fix(CALL, surround(value, "", "()")) if value and is_class else None
                raises(report, site, message, (), [fix])


def _rename(site: Site | None, name: str | None) -> Fix | None:
    return Fix(RENAME.format(name=name), with_string(site, name)) if name else None


def _as_a_set(site: Site, metrics: Value) -> Fix | None:
    if not all(as_str(item) in METRIC_NAMES for item in items_of(metrics) or (metrics,)):
        return None
    parts = site.node.items if isinstance(site.node, tree.Display) else None
    if parts is None and not isinstance(site.node, tree.Constant):
        return None
    texts = [site.at(part).text for part in parts or (site.node,)]
    return Fix(AS_A_SET, replace(site, "{" + listed(texts) + "}"))


@RULE.on(BuiltinCalled, [METRIC])
def check_own_metric(fact: BuiltinCalled, report: Report) -> None:
    metric = fact.receiver
    if not isinstance(metric, Instance) or not metric.origin or report.context.alone:
        return
    own = [base for base in metric.mro if isinstance(base, Class)]
    lacking = [n for n in ("clear", "update", "eval") if not any(n in base.slots for base in own)]
    if lacking and len(own) == len(metric.mro) - 1:
        raises(report, metric.origin, ABSTRACT.format(cls=metric.class_name, name=lacking[0]))


@RULE.on(MetricsFed)
def check_outputs(fact: MetricsFed, report: Report) -> None:
    outputs = (fact.outputs,) if isinstance(fact.outputs, Tensor) else items_of(fact.outputs)
    metrics, indexes = setting(fact.model, "metrics"), setting(fact.model, "eval_indexes")
    notes = [(fact.model.origin, MODEL_MADE)]
    if outputs is None:
        return
    if items_of(indexes) and len(outputs) < 3:
        raises(report, fact.site, TOO_FEW.format(count=len(outputs)), notes)
    for name in (is_none(indexes) and metric_names(metrics)) or ():
        takes = _inputs_of(entry(metrics, name) if isinstance(metrics, DictValue) else Const(name))
        if takes not in (None, len(outputs)):
            raises(
                report, fact.site, OUTPUTS.format(name=name, count=len(outputs), takes=takes), notes
            )


def _inputs_of(metric: Value | None) -> int | None:
    is_built_in = isinstance(metric, Instance) and isinstance(metric.mro[0], External)
    name = metric.class_name if is_built_in and isinstance(metric, Instance) else as_str(metric)
    if isinstance(metric, Instance) and metric.slots.get(OPEN) is UNKNOWN:
        # `set_indexes` may have picked its inputs.
        return None
    if name in ("loss", "Loss"):
        return 1
    return 2 if is_built_in or name in PAIRWISE_METRIC_NAMES else None


@RULE.on(ResultMissing)
def check_result(fact: ResultMissing, report: Report) -> None:
    near = fact.names[0] if len(fact.names) == 1 else nearest(fact.name, fact.names)
    message = RESULT.format(name=fact.name, names=listed(fact.names))
    raises(report, fact.site, message, [(fact.model, MODEL_MADE)], [_rename(fact.site, near)])


@RULE.on(CallbacksGiven)
def check_monitors(fact: CallbacksGiven, report: Report) -> None:
    names = metric_names(setting(fact.model, "metrics")) if fact.method == "fit" else None
    callbacks = items_of(fact.callbacks) or (fact.callbacks,)
    # Another callback may add results of its own.
    if not names or not all(
        isinstance(c, Instance) and type(c.mro[0]) is External for c in callbacks
    ):
        return
    known = ["loss", "eval_loss", *names]
    for callback in callbacks:
        name = as_str(setting(callback, "monitor"))
        if isinstance(callback, Instance) and any(map(callback.is_a, MONITORS)):
            site = argument_site(callback, "monitor")
            if site and name and name not in known:
                message = WATCHED.format(
                    callback=callback.class_name, name=name, names=listed(known)
                )
                fix = _rename(site, nearest(name, known))
                report.fault(ALWAYS_WRONG, site, message, [(fact.model.origin, MODEL_MADE)], [fix])
