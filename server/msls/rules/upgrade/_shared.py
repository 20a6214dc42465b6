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
        only = here[0] if len(affected) == 1 else Mode.UNKNOWN
        tell(report, site, message, fixes, only, is_sure)


def tell(
    report: Report,
    site: Site,
    message: Text,
    fixes: Iterable[Fix | None],
    mode: Mode = Mode.UNKNOWN,
    is_sure: bool = True,
) -> None:
    old, new = report.query.upgrade_from, report.query.release
    if old is None or report.context.release_guarded:
        return
    message = _STEP.format(message=message, old=old.label, new=new.label, mode=_MODES[mode])
    severity = Severity.WARNING if is_sure else Severity.INFORMATION
    report.add(severity, site, message, fixes=fixes, depends_on_mode=mode is not Mode.UNKNOWN)


def signatures(name: str, report: Report) -> tuple[Symbol, Symbol] | None:
    """In the old release, and in the new one."""
    if (release := report.query.upgrade_from) is None:
        return None
    was, now = (api.witnesses[0].symbol(name) for api in (_api_of(release), report.query.api))
    return (was, now) if was and now else None


def old_default(fact: BuiltinCalled, parameter: str, report: Report) -> str | None:
    """As code, if the call relies on it and it has changed."""
    call, sides = fact.call, signatures(fact.name, report)
    if not (call.is_written and sides and all(parameter in each.positions for each in sides)):
        return None
    if call.get(sides[0].positions[parameter], parameter) is not None:
        return None
    was, now = (default_text(s.parameters[s.positions[parameter]].default) for s in sides)
    return None if was in (now, "...") else was.replace("'", '"')
