"""MindSpore's API in one release: canonical names, signatures, and what exists at all."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import cache

from msls.knowledge.api.symbols import CELL, PRIMITIVE, ApiParameter, DTypeDefault, Symbol
from msls.knowledge.api.tables import ShippedTable, Table, all_tables, documented, shipped
from msls.knowledge.release import Release, neighbours_among

__all__ = ["CELL", "PRIMITIVE", "Api", "ApiParameter", "Basis", "DTypeDefault", "Symbol"]


class Basis(Enum):
    """What a claim about the release rests on."""

    TABLE = "its own table"
    SOURCE = "its installed source"
    DOCUMENTS = "its published reference and definitions, which were not run"
    NEIGHBOURS = "the tables before and after it"
    NEAREST = "one table, as it is older or newer than all"


class Api:
    """Names and models come from the nearest tables. Claims need all `witnesses` to agree."""

    def __init__(self, release: Release, source: Table | None = None) -> None:
        tables = shipped()
        self.neighbours = [tables[v] for v in neighbours_among(release.version, tuple(tables))]
        self._naming: list[ShippedTable] = list(self.neighbours)
        if release.guessed:
            self._naming.append(next(iter(tables.values())))
        self.witnesses: list[Table] = list(self.neighbours)
        if source is not None:
            self.basis, self.witnesses = Basis.SOURCE, [source]
        elif release.version in tables:
            self.basis = Basis.TABLE
            later = [table for version, table in tables.items() if version > release.version]
            self.witnesses += later[: release.is_later_patch]
            # The release may have what its nightly build lacked.
            self.witnesses += filter(None, [documented().get(release.version)])
        elif release.version in documented():
            self.basis = Basis.DOCUMENTS
            *_, before, own = (t for t in all_tables() if t.version <= release.version)
            self.witnesses = [own, before] if release.is_preview else [own]
        else:
            self.basis = Basis.NEIGHBOURS if len(self.neighbours) > 1 else Basis.NEAREST
        self.member: Callable[[str, str], str] = cache(self._member)
        self.module: Callable[[str], str] = cache(self._module)
        self.symbol: Callable[[str], Symbol | None] = cache(self._symbol)
        self.lacks: Callable[[str, str], bool] = cache(self._lacks)

    def _member(self, module: str, name: str) -> str:
        """The canonical name of `module.name`; its plain path if the tables don't have it."""
        path = f"{module}.{name}"
        for table in self._naming if is_mindspore(module) else ():
            if table.has_symbol(path):
                return path
            if home := table.homes_in(module).get(name):
                return f"{home}.{name}"
            if linked := table.link(module, name):
                return linked
        return path

    def _module(self, dotted: str) -> str:
        """The real name of a module that an import statement names."""
        if not dotted.startswith("mindspore."):
            return dotted
        parent, _, name = dotted.rpartition(".")
        parent = self.module(parent)
        return self._naming[0].link(parent, name) or f"{parent}.{name}"

    def has_member(self, module: str, name: str) -> bool:
        found = self.member(module, name)
        return self.symbol(found) is not None or any(t.is_module(found) for t in self._naming)

    def _symbol(self, name: str) -> Symbol | None:
        """A function, class or object, but no method."""
        symbol = self.described(name)
        return symbol if symbol and symbol.kind != "method" else None

    def described(self, name: str) -> Symbol | None:
        tables = self._naming if is_mindspore(name) else ()
        return next(filter(None, (table.symbol(name) for table in tables)), None)

    def _lacks(self, module: str, name: str) -> bool:
        return is_mindspore(module) and all(lacks(t, module, name) for t in self.witnesses)

    def surely_has(self, dotted: str) -> bool:
        module, _, name = dotted.rpartition(".")
        listed = (table.names_in(self.module(module)) for table in self.witnesses)
        return not is_mindspore(module) or all(name in (names or ()) for names in listed)

    def canonical(self, dotted: str) -> str:
        module, _, name = dotted.rpartition(".")
        return self.member(self.canonical(module), name) if module else name

    def missing_part(self, dotted: str) -> tuple[str, str] | None:
        """The package and the name at which `import dotted` surely fails."""
        parts = dotted.split(".")
        for depth in range(1, len(parts) if is_mindspore(dotted) else 0):
            package, name = ".".join(parts[:depth]), parts[depth]
            if all(lacks_submodule(table, package, name) for table in self.witnesses):
                return package, name
        return None


def is_mindspore(name: str) -> bool:
    return name.startswith("mindspore.") or name == "mindspore"


def lacks(table: Table, module: str, name: str) -> bool:
    names = table.names_in(module)
    return names is not None and name not in names and not name.startswith("__")


def lacks_submodule(table: Table, package: str, name: str) -> bool:
    names = table.submodules_of(package)
    return names is not None and name not in names


def lacks_attribute(table: Table, owner: str, name: str) -> bool:
    names = table.attributes_of(owner)
    return names is not None and name not in names and not name.startswith("_")
