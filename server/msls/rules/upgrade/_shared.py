"""What the step of `--upgrade-from` changes."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Api, Symbol
from msls.knowledge.api.symbols import default_text
from msls.knowledge.effects import Behaviour, Effect, Mode
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.text.language import Text
from msls.values.base import Site

_STEP = Text(
    "{message} (changed between MindSpore {old} and {new}{mode})",
    "{message}（MindSpore {old} 与 {new} 之间{mode}发生了变化）",
)
_MODES = {
    Mode.UNKNOWN: Text("", ""),
    Mode.PYNATIVE: Text(", in PyNative", "在 PyNative 模式下"),
    Mode.GRAPH: Text(", in graph mode", "在图模式下"),
}

_api_of = lru_cache(maxsize=2)(Api)


def changed(
    report: Report,
    behaviour: Behaviour,
    site: Site,
    message: Text,
    fixes: Iterable[Fix | None],
    mode: Mode | None = None,
) -> None:
    """Where a release of the step was not measured, the change may lie outside it."""
    old, new = report.query.upgrade_from, report.query.release
    if old is None:
        return
    effects = {
        each: (behaviour.possible(old, each), behaviour.possible(new, each))
        for each in Mode.UNKNOWN.possibilities
    }
    affected = [
        m for m, (was, now) in effects.items() if Effect.FINE in was and Effect.WRONG in now
    ]
    if here := [each for each in affected if each in (mode or report.context.mode).possibilities]:
        is_sure = any(all(len(side) == 1 for side in effects[each]) for each in here)
        tell(report, is_sure, site, message, fixes, here[0] if len(affected) == 1 else Mode.UNKNOWN)


def tell(
    report: Report,
    is_sure: bool,
    site: Site,
    message: Text,
    fixes: Iterable[Fix | None],
    mode: Mode = Mode.UNKNOWN,
) -> None:
    old, new = report.query.upgrade_from, report.query.release
    if old is None or report.context.release_guarded:
        return
    message = _STEP.format(message=message, old=old.label, new=new.label, mode=_MODES[mode])
    severity = Severity.WARNING if is_sure else Severity.INFORMATION
    report.add(severity, site, message, fixes=fixes, depends_on_mode=mode is not Mode.UNKNOWN)


def signatures(name: str, report: Report) -> tuple[list[Symbol], list[Symbol]] | None:
    """In the tables around the old release, and around the new one. The oldest come first."""
    if (release := report.query.upgrade_from) is None:
        return None
    was, now = (
        [symbol for table in reversed(api.neighbours) if (symbol := table.symbol(name))]
        for api in (_api_of(release), report.query.api)
    )
    return (was, now) if was and now else None


def old_default(fact: BuiltinCalled, parameter: str, report: Report) -> tuple[str, bool] | None:
    """As code, if the call relies on it and it has changed, and whether all tables agree."""
    call, defaults = fact.call, []
    if not call.is_written or (sides := signatures(fact.name, report)) is None:
        return None
    for side in sides:
        known = [symbol for symbol in side if parameter in symbol.positions]
        if not known or call.get(known[0].positions[parameter], parameter) is not None:
            return None
        defaults.append([default_text(s.parameters[s.positions[parameter]].default) for s in known])
    was, now = defaults
    if was[0] in (now[-1], "..."):
        return None
    return was[0].replace("'", '"'), len(set(was)) == len(set(now)) == 1
