"""A callback is none that `Model` takes, or has a hook that `Model` never calls or cannot call.

Each callback is an instance of `Callback`. Its hooks are `on_train_begin`, `on_train_epoch_begin`,
`on_train_step_begin` and their kin for `end` and for `eval`, and each takes the run's context.
`Model.fit` refuses the old names, such as `step_end`.

Bad:

    class Log(ms.Callback):
        def on_epoch_end(self, run_context):
            seen.append(run_context)

    seen, rows = [], np.ones((2, 3), np.float32)
    data = ms.dataset.NumpySlicesDataset({"x": rows}).batch(2)
    ms.Model(nn.Dense(3, 1)).train(1, data, Log())
    assert seen

Good:

    class Log(ms.Callback):
        def on_train_epoch_end(self, run_context):
            seen.append(run_context)

    seen, rows = [], np.ones((2, 3), np.float32)
    data = ms.dataset.NumpySlicesDataset({"x": rows}).batch(2)
    ms.Model(nn.Dense(3, 1)).train(1, data, Log())
    assert seen

Fix: Renames the hook. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.training import CallbacksGiven
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.training import CALLBACKS, CHECKPOINT_CONFIG, HOOKS, MOMENTS
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import RENAME, nearest, raises
from msls.rules.wording import kind_of
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import Class, External, Function, Instance, is_fully_known, items_of
from msls.values.plain import is_none, scalar_kind
from msls.values.signatures import signature_of

RULE = Rule(
    "MS664",
    "callback-hooks",
    __doc__,
    """`Model` 不接受这个回调，或者它的某个钩子永远不会被调用、无法被调用。

每个回调都必须是 `Callback` 的实例。钩子有 `on_train_begin`、`on_train_epoch_begin`、
`on_train_step_begin`，以及对应的 `end` 和 `eval` 形式，每个都接受运行上下文。
`Model.fit` 不接受 `step_end` 等旧名字。

Fix: 重命名钩子。这是不安全的修复。
""",
)

NO_CALLBACK = Text(
    "`callbacks` takes instances of `Callback`, but gets {kind}",
    "`callbacks` 需要 `Callback` 的实例，却得到{kind}",
)
A_CLASS = Text("a class that is not called", "未被调用的类")
OTHER = Text("a `{name}`", " `{name}`")
NEVER_CALLED = Text(
    "`Model` never calls `{name}`; the hook is `{hook}`",
    "`Model` 永远不会调用 `{name}`；对应的钩子是 `{hook}`",
)
OLD = Text(
    "`Model.fit` refuses a callback with `{name}`; the hook is `{hook}`",
    "`Model.fit` 不接受含有 `{name}` 的回调；对应的钩子是 `{hook}`",
)
ARITY = Text(
    "`Model` calls `{name}` with the run's context and nothing else",
    "`Model` 调用 `{name}` 时只传入运行上下文",
)
GIVEN = Text("the callback is given here", "回调在此处传入")
# How other frameworks call what MindSpore calls the other way.
_SYNONYMS = {
    "batch": "step",
    "start": "begin",
    "test": "eval",
    "validation": "eval",
    "fit": "train",
}


@RULE.on(CallbacksGiven)
def check(fact: CallbacksGiven, report: Report) -> None:
    listed = items_of(fact.callbacks)
    for callback in (
        () if is_none(fact.callbacks) else (fact.callbacks,) if listed is None else listed
    ):
        if (kind := _wrong_kind(callback, is_item=listed is not None)) is not None:
            raises(report, fact.site, NO_CALLBACK.format(kind=kind))
        elif isinstance(callback, Instance) and isinstance(own := callback.mro[0], Class):
            for name, method in own.attributes.items():
                method = report.query.class_attribute(callback.mro, name) or UNKNOWN
                if isinstance(method, Function) and isinstance(method.node, tree.FunctionDef):
                    _check_hook(name, method, method.site.at(method.node.name), own, fact, report)


def _wrong_kind(value: Value, is_item: bool) -> Text | None:
    if isinstance(value, Class) or (isinstance(value, External) and value.name in CALLBACKS):
        return A_CLASS
    if isinstance(value, Instance):
        is_other = value.is_a(CHECKPOINT_CONFIG) or is_fully_known(value.mro)
        return OTHER.format(name=value.class_name) if is_other else None
    is_plain = is_none(value) or scalar_kind(value) or items_of(value) is not None
    return kind_of(value) if is_item and is_plain else None


def _check_hook(
    name: str, method: Function, site: Site, own: Class, fact: CallbacksGiven, report: Report
) -> None:
    notes, signature = [(fact.site, GIVEN)], signature_of(method, (UNKNOWN,))
    phase = "eval" if fact.method == "eval" else "train"
    hook = f"on_train_{name}" if name in MOMENTS else None if name in HOOKS else _meant(name, phase)
    fix = Fix(RENAME.format(name=hook), replace(site, hook)) if hook else None
    if name in MOMENTS and fact.method == "fit":
        raises(report, site, OLD.format(name=name, hook=hook), notes, [fix])
    elif name in MOMENTS or (name in HOOKS and name.startswith(f"on_{phase}")):
        fits = not signature or signature.required <= 1 <= len(signature.names)
        if not fits and not method.takes_any_number:
            raises(report, method.header, ARITY.format(name=name), notes)
    elif hook and own.slots.keys().isdisjoint(_names_for(hook)) and not _is_mentioned(name, report):
        report.fault(ALWAYS_WRONG, site, NEVER_CALLED.format(name=name, hook=hook), notes, [fix])


def _names_for(hook: str) -> tuple[str, str]:
    """The new one and the old one."""
    return hook, hook.split("_", 2)[2]


def _meant(name: str, phase: str) -> str | None:
    words = [_SYNONYMS.get(word, word) for word in name.removeprefix("on_").split("_")]
    rest = "_".join(words if words[0] in ("train", "eval") else [phase, *words])
    if f"on_{rest}" in HOOKS and len(words) > 1:
        return f"on_{rest}"
    return nearest(name, HOOKS) if name.startswith(("on_train", "on_eval")) else None


def _is_mentioned(name: str, report: Report) -> bool:
    """Whether the project calls it by itself."""
    return any(
        each.name == name
        for module in report.query.modules.values()
        if name in module.source.text
        for scope in module.source.index.scopes()
        for each in scope.of_kind(tree.Attribute)
    )
