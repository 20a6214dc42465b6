"""How a rule reports: severity and conditions follow from the behaviour, not from the rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Optional
from weakref import WeakKeyDictionary

from msls.fixes.fix import Change, Fix
from msls.fixes.imports import Spelling, spell
from msls.interpreter.facts.context import Context, Trigger
from msls.interpreter.query import Query
from msls.knowledge.effects import Behaviour, Effect, Mode
from msls.knowledge.release import Release, label_of
from msls.rules.finding import Finding, OfferedFix, Related, Severity, Span
from msls.text.language import Text
from msls.values.base import Site
from msls.values.objects import Function

Note = tuple[Optional[Site], Text]

_SEVERITIES = {
    Effect.RAISES: Severity.ERROR,
    Effect.WRONG: Severity.WARNING,
    Effect.FINE: Severity.INFORMATION,
}
_EFFECTS = {
    Effect.RAISES: Text("raises", "报错"),
    Effect.WRONG: Text("silently wrong", "结果会悄然出错"),
}
_MODES = {
    Mode.GRAPH: Text(" in graph mode", "图模式下"),
    Mode.PYNATIVE: Text(" in PyNative", "PyNative 模式下"),
}
_FINE = {Effect.FINE}
_NOTHING = Text("", "")
_ON_RELEASE = Text(" on MindSpore {release}", "在 MindSpore {release} 上")
_ON_GUESS = Text(" on MindSpore {release}, the assumed release", "在假定的 MindSpore {release} 上")
_ON_NEIGHBOUR = Text(
    " on MindSpore {neighbour}; not measured on {release}",
    "{release} 未实测；在 MindSpore {neighbour} 上",
)
_CONDITIONS = Text("{message} ({effect}{mode}{release})", "{message}（{release}{mode}{effect}）")
_ASSUMED = Text(
    "no call is known, so the arguments are taken from the defaults and annotations here",
    "未找到调用处，参数取自此处的默认值和类型注解",
)
_BY_DEFAULT = Text(
    "graph mode is set here, unless the default or the configuration is changed",
    "除非改动默认值或配置，否则此处会设置图模式",
)
_COMPILED_BECAUSE = {
    Trigger.GRAPH_MODE: Text("graph mode is set here", "此处设置了图模式"),
    Trigger.JIT: Text("`jit` compiles it, in either mode", "`jit` 在两种模式下都会编译它"),
    Trigger.EXPORT: Text(
        "`export` compiles it at the STRICT level", "`export` 以 STRICT 级别编译它"
    ),
    Trigger.TRANSFORM: Text("this compiles it, in either mode", "此调用在两种模式下都会编译它"),
}
# For each run, its errors and warnings: the code, the place, and the statement that was running.
_SERIOUS: WeakKeyDictionary[Query, set[tuple[str, Site, Site | None]]] = WeakKeyDictionary()


def span_of(site: Site) -> Span:
    return Span(site.source.path, site.node.start, site.node.end)


def offered(fixes: Iterable[Fix | None], home: Path) -> tuple[OfferedFix, ...]:
    """For a finding in `home`. Others may rely on another file, so no fix of one is safe."""
    changes: dict[Change, Fix] = {}
    for fix in fixes:
        if fix and fix.change and fix.change.steps:
            changes.setdefault(fix.change, fix)
    return tuple(
        OfferedFix(fix.title, fix.safe, steps)
        if source.path == home
        else OfferedFix(fix.title, False, steps, source.path)
        for (source, steps), fix in changes.items()
    )


class Report:
    """One rule's view of one run."""

    def __init__(
        self,
        code: str,
        query: Query,
        keep: Callable[[Finding, list[Site]], None],
        note_raise: Callable[[], None],
        result_stands: bool,
    ) -> None:
        self.forget_result = note_raise
        self._result_stands = result_stands
        self._code = code
        self._keep = keep
        self.query = query
        self._named_release = Release(*query.release[:2])
        # For a rule that relates several facts.
        self.memory: dict[Any, Any] = {}
        # The places whose findings a later fact has made mere information.
        self.meant: set[Span] = set()

    @property
    def context(self) -> Context:
        return self.query.context

    @property
    def is_on_undecided_branch(self) -> bool:
        """A test in a function that msls could not decide may be what keeps this input away."""
        return self.query.frame.is_undecided

    def holds(self, behaviour: Behaviour) -> bool:
        """Whether code with this behaviour surely misbehaves here."""
        return behaviour.holds(self.query.release, self.context.mode)

    def may_happen(self, behaviour: Behaviour) -> bool:
        """Whether `fault` would report it, so that a rule can skip costly work."""
        return behaviour.possible(self._named_release, self.context.mode) != _FINE

    def is_explained(self, calls: list[Site], site: Site) -> bool:
        """Whether these calls already have an error or a warning, but for this rule's at `site`."""
        running = self.query.frame.statement
        return any(
            any(call.contains(place) for call in calls)
            or (running is not None and statement == running and not running.contains(place))
            for code, place, statement in _SERIOUS.get(self.query, ())
            if (code, place) != (self._code, site)
        )

    def take_as_meant(self, site: Site) -> None:
        """The program shows that its author may well mean what this rule reports at `site`."""
        self.meant.add(span_of(site))

    def spell(self, use: Site, canonical: str) -> Spelling:
        return spell(self.query.api, use, canonical)

    def fault(
        self,
        behaviour: Behaviour,
        site: Site,
        message: Text,
        related: Iterable[Note] = (),
        fixes: Iterable[Fix | None] = (),
        at_most: Severity = Severity.ERROR,
    ) -> None:
        """Report code with this behaviour, unless it is fine on this release and in this mode."""
        context, release = self.context, self.query.release
        if not self.may_happen(behaviour) or (
            context.release_guarded and behaviour.depends_on_release
        ):
            return
        severity = min(_SEVERITIES[min(behaviour.possible(release, context.mode))], at_most)
        message = _with_conditions(message, behaviour, release, context.mode)
        on_mode, on_release = behaviour.depends_on_mode, behaviour.depends_on_release
        self.add(severity, site, message, related, fixes, on_mode, on_release)

    def add(
        self,
        severity: Severity,
        site: Site,
        message: Text,
        related: Iterable[Note] = (),
        fixes: Iterable[Fix | None] = (),
        depends_on_mode: bool = False,
        depends_on_release: bool = False,
    ) -> None:
        context = self.context
        notes = list(related)
        raises = severity is Severity.ERROR
        if raises and not self._result_stands:
            self.forget_result()
        if depends_on_mode and context.compilation is not None:
            compilation = context.compilation
            is_default = not compilation.is_certain or (context.assumed and not context.alone)
            by_default = is_default and compilation.trigger is Trigger.GRAPH_MODE
            notes.append(
                (
                    compilation.site,
                    _BY_DEFAULT if by_default else _COMPILED_BECAUSE[compilation.trigger],
                )
            )
            if by_default:
                severity = min(severity, Severity.WARNING)
        if context.assumed:
            severity = min(severity, Severity.WARNING)
            notes.append((_name_of(context.alone), _ASSUMED))
        if context.caught:
            severity = Severity.INFORMATION
        if severity >= Severity.WARNING or context.caught:
            running = self.query.frames[-1].statement if self.query.frames else None
            _SERIOUS.setdefault(self.query, set()).add((self._code, site, running))
        # Of another file, a rule may change only a configuration, unless its fix says so.
        usable = [
            fix._replace(safe=fix.safe and not context.caught)
            for fix in fixes
            if fix
            and fix.change
            and (fix.change.source is site.source or fix.change.source.is_data or fix.reaches_out)
        ]
        elsewhere = [
            Related(span_of(at), text) for at, text in notes if at and not site.contains(at)
        ]
        provisional = context.alone is not None and (
            context.assumed or depends_on_mode or severity is Severity.INFORMATION
        )
        self._keep(
            Finding(
                span_of(site),
                self._code,
                severity,
                message,
                tuple(elsewhere),
                offered(usable, site.source.path),
                provisional,
                raises,
            ),
            self._entrances() if depends_on_release and context.alone else [],
        )

    def _entrances(self) -> list[Site]:
        """The function that is being evaluated alone, and the constructor of its class."""
        function = next(filter(None, (frame.function for frame in self.query.frames)), None)
        constructor = function and function.owner and function.owner.slots.get("__init__")
        return [each.site for each in (function, constructor) if isinstance(each, Function)]


def _name_of(definition: Site | None) -> Site | None:
    return definition and definition.at(getattr(definition.node, "name", definition.node))


def _with_conditions(message: Text, behaviour: Behaviour, release: Release, mode: Mode) -> Text:
    if not (behaviour.depends_on_release or behaviour.depends_on_mode):
        return message
    known = release._replace(guessed=False)
    worst = max(behaviour.possible(known, mode))
    modes = [
        each for each in Mode.UNKNOWN.possibilities if worst in behaviour.possible(known, each)
    ]
    if len(behaviour.possible(known, modes[0])) > 1:
        around = behaviour.neighbours(release)
        neighbour = next(v for v in around if behaviour.at(v, modes[0]) is worst)
        on_release = _ON_NEIGHBOUR.format(neighbour=label_of(neighbour), release=release.label)
    elif behaviour.depends_on_release:
        on_release = (_ON_GUESS if release.guessed else _ON_RELEASE).format(release=release.label)
    else:
        on_release = _NOTHING
    in_mode = _MODES[modes[0]] if len(modes) == 1 else _NOTHING
    return _CONDITIONS.format(
        message=message, effect=_EFFECTS[worst], mode=in_mode, release=on_release
    )
