"""The shipped tables: one release each, a line for each module and each symbol."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

from msls.knowledge.api.corrections import corrected
from msls.knowledge.api.symbols import Symbol, symbol_of
from msls.knowledge.release import MEASURED, Version, label_of

TABLES = Path(__file__).parent.with_name("tables")


class Table(Protocol):
    """What one release has. None is for what the table cannot say."""

    def names_in(self, module: str) -> Collection[str] | None:
        """Every attribute and submodule of a module."""

    def submodules_of(self, module: str) -> Collection[str] | None:
        """What `import module.NAME` finds."""

    def attributes_of(self, owner: str) -> Collection[str] | None:
        """Every attribute of a Tensor, a Parameter or a built-in Cell."""

    def symbol(self, name: str) -> Symbol | None:
        """By canonical name. Calling an instance of `X` is the method `X.__call__`."""


class ShippedTable:
    """A line is a key, a tab and JSON, which is parsed only when it is asked for.

    A module's key ends with a dot. Its `homes` are the names that it shares with a canonical
    module, `links` its names for other modules, and `names` the rest. It is `open` where only
    its submodules are known.
    """

    def __init__(self, version: Version) -> None:
        self.version = version
        self._entry = cache(self._parse)
        self.homes_in = cache(self._homes_in)
        self.names_in = cache(self._names_in)
        self.attributes_of = cache(self._attributes_of)
        self.symbol = cache(self._symbol)

    @cached_property
    def _lines(self) -> dict[str, str]:
        fields = path_of(self.version).read_text(encoding="utf-8").replace("\n", "\t").split("\t")
        return dict(zip(fields[::2], fields[1::2]))

    def _parse(self, key: str) -> dict[str, Any]:
        entry: dict[str, Any] = json.loads(self._lines.get(key, "{}"))
        return entry

    def is_module(self, name: str) -> bool:
        return f"{name}." in self._lines

    def has_symbol(self, name: str) -> bool:
        return name in self._lines

    def link(self, module: str, name: str) -> str | None:
        links: dict[str, str] = self._entry(f"{module}.").get("links", {})
        return links.get(name)

    def _homes_in(self, module: str) -> dict[str, str]:
        homes = self._entry(f"{module}.").get("homes", {})
        return {name: home for home, names in homes.items() for name in names.split()}

    def submodules_of(self, module: str) -> Collection[str] | None:
        entry = self._entry(f"{module}.")
        return entry["submodules"].split() if "submodules" in entry else None

    def _names_in(self, module: str) -> Collection[str] | None:
        entry = self._entry(f"{module}.")
        if not entry or entry.get("open"):
            return None
        listed = f"{entry.get('names', '')} {entry.get('submodules', '')}".split()
        return frozenset([*listed, *self.homes_in(module), *entry.get("links", ())])

    def _attributes_of(self, owner: str) -> Collection[str] | None:
        symbol = self.symbol(owner)
        if symbol is None or "members" not in self._entry(owner):
            return None
        listed = (self._entry(each).get("members", "") for each in (owner, *symbol.bases))
        return frozenset(" ".join(listed).split())

    def _symbol(self, name: str) -> Symbol | None:
        return corrected(name, symbol_of(name, self._entry(name))) if name in self._lines else None


def path_of(version: Version) -> Path:
    return TABLES / f"api-{label_of(version)}.tsv"


@cache
def shipped() -> dict[Version, ShippedTable]:
    """Oldest first."""
    return {version: ShippedTable(version) for version in MEASURED if path_of(version).is_file()}


def releases_where(holds: Callable[[Table], bool]) -> str:
    """Such as `2.0, 2.8–2.10`. A range includes no release that has no table."""
    versions = [version for version, table in shipped().items() if holds(table)]
    runs = groupby(enumerate(versions), lambda pair: (pair[1][0], pair[1][1] - pair[0]))
    labels = ([label_of(version) for _, version in run] for _, run in runs)
    return ", ".join("–".join(dict.fromkeys((run[0], run[-1]))) for run in labels)
