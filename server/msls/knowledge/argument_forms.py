"""Which built-in arguments need a tuple, a list or a scalar, from the measured table."""

from __future__ import annotations

import json
from functools import cache
from typing import NamedTuple

from msls.knowledge.api.tables import TABLES
from msls.knowledge.effects import Behaviour, Effect


class ArgumentForms(NamedTuple):
    """`place` is a position, not counting a Tensor method's receiver, or a keyword."""

    place: int | str
    forms: dict[str, Behaviour]


@cache
def _table() -> dict[str, dict[str, dict[str, str]]]:
    return dict(json.loads((TABLES / "argument-forms.json").read_text(encoding="utf-8")))


@cache
def _measured_places() -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for key in _table():
        api, place = key.split()
        places.setdefault(api, []).append(place)
    return places


def _effects(refusing_modes: str) -> tuple[Effect, Effect]:
    graph, pynative = (Effect.RAISES if m in refusing_modes else Effect.FINE for m in "GP")
    return graph, pynative


@cache
def argument_forms(api: str) -> tuple[ArgumentForms, ...]:
    arguments = []
    for place in _measured_places().get(api, ()):
        releases = _table()[f"{api} {place}"]
        forms = {
            form: Behaviour({label: _effects(row[form]) for label, row in releases.items()})
            for form in next(iter(releases.values()), ())
        }
        arguments.append(ArgumentForms(int(place) if place.isdigit() else place, forms))
    return tuple(arguments)
