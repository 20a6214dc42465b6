"""Which built-in arguments need a tuple, a list or a scalar, in each mode."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from msls.knowledge.contracts.tables import FOLDER, line_in
from msls.knowledge.effects import Behaviour, Effect

TABLE = FOLDER / "sequences.tsv"


class ArgumentForms(NamedTuple):
    """`place` is a position, not counting a Tensor method's receiver, or a keyword."""

    place: int | str
    forms: dict[str, Behaviour]


def _effects(refusing_modes: str) -> tuple[Effect, Effect]:
    graph, pynative = (Effect.RAISES if m in refusing_modes else Effect.FINE for m in "GP")
    return graph, pynative


@cache
def argument_forms(api: str) -> tuple[ArgumentForms, ...]:
    arguments = []
    for place, releases in (line_in(TABLE, api) or {}).items():
        forms = {
            form: Behaviour({label: _effects(row[form]) for label, row in releases.items()})
            for form in next(iter(releases.values()), ())
        }
        arguments.append(ArgumentForms(int(place) if place.isdigit() else place, forms))
    return tuple(arguments)
