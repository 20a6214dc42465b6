"""What a table says of one function, class or method, and the JSON that it is kept as."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

CELL = "mindspore.nn.Cell"
PRIMITIVE = "mindspore.ops.Primitive"
TENSOR = "mindspore.Tensor"
PARAMETER = "mindspore.Parameter"

# The keys are those that `symbol_of` reads. All but `kind` may be absent.
Entry = dict[str, Any]


class DTypeDefault(NamedTuple):
    name: str


class ApiParameter(NamedTuple):
    """`default` is `...` where there is none, or where it is no literal."""

    name: str
    positional: bool
    default: object
    required: bool = False


class Overload(NamedTuple):
    """`written` has each parameter as in a `def`."""

    written: tuple[str, ...]
    parameters: tuple[ApiParameter, ...]
    any_positional: bool
    any_keyword: bool
    # Of the parameters that may be given by position.
    positions: Mapping[str, int]

    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]


class Strings(NamedTuple):
    allowed: tuple[str, ...]
    any_case: bool

    @property
    def spellings(self) -> list[str]:
        """As they are shown to the user."""
        return [each.lower() if self.any_case else each for each in self.allowed]

    def accepts(self, text: str) -> bool:
        if self.any_case:
            return text.lower() in (each.lower() for each in self.allowed)
        return text in self.allowed


class Deprecation(NamedTuple):
    since: str | None
    substitute: str | None


class Symbol(NamedTuple):
    """`kind` is cell, primitive, class, function, method, dtype or object."""

    kind: str
    # Empty where the signature is not known. A class has those of its constructor.
    overloads: tuple[Overload, ...]
    # Written in C++: its overloads say which keywords it takes, but not how many arguments.
    is_native: bool
    bases: tuple[str, ...]
    strings: Mapping[str, Strings]
    # As documented, and corrected for the CPU by a run. Empty where nothing is known.
    devices: tuple[str, ...]
    # Its own example was run on the CPU, and found no kernel.
    refused_by_cpu: bool
    deprecation: Deprecation | None

    @property
    def parameters(self) -> tuple[ApiParameter, ...]:
        return self.overloads[0].parameters if self.overloads and not self.is_native else ()

    @property
    def positions(self) -> Mapping[str, int]:
        return self.overloads[0].positions if self.overloads and not self.is_native else {}


@cache
def overload_of(written: tuple[str, ...]) -> Overload:
    parameters = []
    positional = True
    for text in written:
        name, _, default = text.partition("=")
        if name.startswith("*"):
            positional = False
        elif default.startswith("dtype:"):
            parameters.append(ApiParameter(name, positional, DTypeDefault(default[6:])))
        else:
            value = ast.literal_eval(default) if default not in ("", "...") else ...
            parameters.append(ApiParameter(name, positional, value, required=not default))
    return Overload(
        written,
        tuple(parameters),
        any(text[0] == "*" and text[1:2] not in ("", "*") for text in written),
        any(text.startswith("**") for text in written),
        {each.name: position for position, each in enumerate(parameters) if each.positional},
    )


def symbol_of(name: str, entry: Entry) -> Symbol:
    root = {"cell": (CELL,), "primitive": (PRIMITIVE,)}.get(entry["kind"], ())
    return Symbol(
        entry["kind"],
        tuple(overload_of(tuple(written)) for written in entry.get("takes", ())),
        entry.get("native", False),
        (*entry.get("bases", ()), *(base for base in root if base != name)),
        {
            parameter: Strings(tuple(allowed), any_case)
            for parameter, (allowed, any_case) in entry.get("strings", {}).items()
        },
        tuple(entry.get("devices", "").split()),
        entry.get("refused", False),
        Deprecation(*entry["deprecated"]) if "deprecated" in entry else None,
    )


def default_text(value: object) -> str:
    """A default as a table keeps it: `...` for all but plain literals."""
    items = value if isinstance(value, tuple) else (value,)
    is_plain = all(type(item) in (type(None), bool, int, float, str) for item in items)
    return repr(value) if is_plain and "inf" not in repr(value) else "..."
