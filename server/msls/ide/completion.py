"""The strings that may stand in the argument that is being typed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from msls.ide.session import Session
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.query import Query
from msls.interpreter.state.custom_operators import CUSTOM_PARAMETERS, REG_OP, STEP_PARAMETERS
from msls.knowledge import behaviours
from msls.knowledge.effects import Mode
from msls.project.source import Source
from msls.text.edits import Edit
from msls.text.lines import line_end, line_start
from msls.values.plain import as_str

# Typed for the user, and then found again among the arguments of a call, wherever it went.
_PROBE = "<being typed>"
_OPENED = re.compile(r"""(?:^|[=,(])\s*(["'])([\w-]*)$""")
_CUSTOM = "mindspore.ops.Custom"
_OF_STEPS = {
    "param_type": behaviours.PARAM_TYPES,
    "value_type": (*behaviours.SCALAR_VALUE_TYPES, *behaviours.LIST_VALUE_TYPES),
    "target": behaviours.DEVICE_TARGETS,
}
_MAX_UNCLOSED = 3


class Choices(NamedTuple):
    """The span is what stands between the quotes."""

    start: int
    end: int
    parameter: str
    strings: Sequence[str]


def choices_at(session: Session, source: Source, offset: int) -> Choices | None:
    text = source.text
    opened = _OPENED.search(text[line_start(text, offset) : offset])
    if opened is None or not session.uses_mindspore(source.path):
        return None
    quote, start = opened[1], offset - len(opened[2])
    rest = text[offset : line_end(text, offset)]
    closed = re.match(rf"[\w-]*{quote}", rest)
    end = offset + closed.end() - 1 if closed else offset
    unclosed = 0 if rest[closed.end() if closed else 0 :].strip() else _MAX_UNCLOSED
    edits = [Edit(start, end + bool(closed), _PROBE + quote + ")" * n) for n in range(unclosed + 1)]
    probes = [source.edited([edit]) for edit in edits if source.accepts([edit])]
    if not probes:
        return None
    analysis = session.analysis_of(min(probes, key=lambda each: len(each.module.problems())))
    found: list[tuple[str, Sequence[str]]] = []
    analysis.watch(BuiltinCalled, lambda fact: found.extend(_allowed(analysis.query, fact)))
    analysis.run()
    return Choices(start, end, *found[0]) if found else None


def _allowed(query: Query, fact: BuiltinCalled) -> list[tuple[str, Sequence[str]]]:
    places = [place for place, value in fact.call.by_place.items() if as_str(value) == _PROBE]
    if not places:
        return []
    names, strings = _parameters(query, fact.name)
    given = (p if isinstance(p, str) else names[p] if p < len(names) else "" for p in places)
    return [(name, strings[name]) for name in given if name in strings]


def _parameters(query: Query, api: str) -> tuple[Sequence[str], dict[str, Sequence[str]]]:
    """The names of the positional parameters, and the strings that each parameter takes."""
    owner, _, method = api.rpartition(".")
    if owner == REG_OP:
        return STEP_PARAMETERS.get(method, ()), {**_OF_STEPS}
    if api == _CUSTOM:
        lacks_julia = behaviours.FUNC_TYPE_JULIA.holds(query.release, Mode.UNKNOWN)
        func_types = [each for each in behaviours.FUNC_TYPES if each != "julia" or not lacks_julia]
        return CUSTOM_PARAMETERS, {"func_type": func_types}
    symbol = query.api.witnesses[0].symbol(api)
    if symbol is None:
        return (), {}
    return list(symbol.positions), {name: each.spellings for name, each in symbol.strings.items()}
