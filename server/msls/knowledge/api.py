"""Canonical names, kinds and signatures of MindSpore's API, from the generated tables."""

from __future__ import annotations

import ast
import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msls.knowledge.release import MEASURED, Release, Version, label_of

TABLES = Path(__file__).with_name("tables")

CELL = "mindspore.nn.Cell"
PRIMITIVE = "mindspore.ops.Primitive"


class DTypeDefault(NamedTuple):
    name: str


class ApiParameter(NamedTuple):
    """`default` is `...` where there is none, or where it is no literal."""

    name: str
    positional: bool
    default: object


class Symbol(NamedTuple):
    """`kind` is cell, primitive, class, function, dtype or object."""

    kind: str
    parameters: tuple[ApiParameter, ...]
    bases: tuple[str, ...]


@cache
def load_table(name: str) -> dict[str, Any]:
    table: dict[str, Any] = json.loads((TABLES / f"{name}.json").read_text(encoding="utf-8"))
    return table


@cache
def _homes(version: Version, module: str) -> dict[str, str]:
    aliases = load_table(f"api-{label_of(version)}")["aliases"].get(module, {})
    return {name: home for home, names in aliases.items() for name in names.split()}


def _parameters(listed: list[str]) -> tuple[ApiParameter, ...]:
    parameters = []
    positional = True
    for text in listed:
        name, _, default = text.partition("=")
        if name.startswith("*"):
            positional = False
        elif default.startswith("dtype:"):
            parameters.append(ApiParameter(name, positional, DTypeDefault(default[6:])))
        else:
            parameters.append(ApiParameter(name, positional, ast.literal_eval(default or "...")))
    return tuple(parameters)


class Api:
    """The API of one release. A release without a table borrows from its neighbours."""

    def __init__(self, release: Release) -> None:
        self._versions = release.neighbours
        if release.guessed:
            self._versions += MEASURED[:1]
        self._members: dict[tuple[str, str], str] = {}
        self._symbols: dict[str, Symbol | None] = {}

    def member(self, module: str, name: str) -> str:
        """The canonical name of `module.name`; its plain path if the tables don't have it."""
        key = (module, name)
        if key not in self._members:
            self._members[key] = self._find_member(module, name)
        return self._members[key]

    def _find_member(self, module: str, name: str) -> str:
        path = f"{module}.{name}"
        if module.partition(".")[0] != "mindspore":
            return path
        for version in self._versions:
            table = load_table(f"api-{label_of(version)}")
            if path in table["symbols"]:
                return path
            if name in _homes(version, module):
                return f"{_homes(version, module)[name]}.{name}"
            if path in table["submodules"]:
                return str(table["submodules"][path])
        return path

    def module(self, dotted: str) -> str:
        """The real name of a module that an import statement names."""
        parent, _, name = dotted.rpartition(".")
        if not dotted.startswith("mindspore."):
            return dotted
        path = f"{self.module(parent)}.{name}"
        return str(load_table(f"api-{label_of(self._versions[0])}")["submodules"].get(path, path))

    def has_member(self, module: str, name: str) -> bool:
        found = self.member(module, name)
        return self.symbol(found) is not None or any(
            found in load_table(f"api-{label_of(v)}")["aliases"] for v in self._versions
        )

    def symbol(self, name: str) -> Symbol | None:
        if name not in self._symbols:
            self._symbols[name] = self._find_symbol(name)
        return self._symbols[name]

    def _find_symbol(self, name: str) -> Symbol | None:
        for version in self._versions if name.startswith("mindspore.") else ():
            if entry := load_table(f"api-{label_of(version)}")["symbols"].get(name):
                kind, signature, *bases = entry
                root = {"cell": (CELL,), "primitive": (PRIMITIVE,)}.get(kind, ())
                inherited = (*(bases[0] if bases else ()), *(r for r in root if r != name))
                return Symbol(kind, _parameters(signature or []), inherited)
        return None


@cache
def api_of(release: Release) -> Api:
    return Api(release)
