"""The shipped tables, which have a line for each module and each symbol."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

from msls.knowledge.api.corrections import corrected
from msls.knowledge.api.symbols import Symbol, symbol_of
from msls.knowledge.release import DOCUMENTED, MEASURED, Version, label_of

TABLES = Path(__file__).parent.with_name("tables")
DOCUMENTED_TABLE = TABLES / "api-documented.tsv"
# To keep the wheel small, these have only the lines that differ from another release's.
BASES: dict[Version, Version] = {(2, 5): (2, 7), (2, 6): (2, 7), (2, 8): (2, 10), (2, 9): (2, 10)}

# An object's canonical home is the first of these that has it under the name used.
HOMES = [
    f"mindspore.{name}".rstrip(".")
    for name in (
        " nn ops mint mint.nn mint.nn.functional numpy amp train context common.dtype "
        "common.initializer ops.functional nn.learning_rate_schedule communication dataset "
        "dataset.vision dataset.transforms dataset.text dataset.audio experimental.optim "
        "experimental.optim.lr_scheduler mint.optim mint.linalg mint.special mint.distributed "
        "mindrecord hal runtime"
    ).split(" ")
]
# Thousands of files that no user imports from.
INTERNAL = re.compile(
    r"\.(?:_akg|_op_impl|_vmap|include|lib|ops_generate|analysis|parser|graph_kernel|"
    r"parallel_compile|_parse|ast_helpers|ast_transformers|parsers)\."
)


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
        self.entry = cache(self._parse)
        self.homes_in = cache(self._homes_in)
        self.names_in = cache(self._names_in)
        self.attributes_of = cache(self._attributes_of)
        self.symbol = cache(self._symbol)

    @cached_property
    def lines(self) -> dict[str, str]:
        own = lines_of(path_of(self.version))
        if self.version not in BASES:
            return own
        both = {**lines_of(path_of(BASES[self.version])), **own}
        return {key: text for key, text in both.items() if text != "null"}

    def _parse(self, key: str) -> dict[str, Any]:
        entry: dict[str, Any] = json.loads(self.lines.get(key, "{}"))
        return entry

    def is_module(self, name: str) -> bool:
        return self.has_symbol(f"{name}.")

    def has_symbol(self, name: str) -> bool:
        return name in self.lines

    def link(self, module: str, name: str) -> str | None:
        links: dict[str, str] = self.entry(f"{module}.").get("links", {})
        return links.get(name)

    def _homes_in(self, module: str) -> dict[str, str]:
        homes = self.entry(f"{module}.").get("homes", {})
        return {name: home for home, names in homes.items() for name in names.split()}

    def submodules_of(self, module: str) -> Collection[str] | None:
        entry = self.entry(f"{module}.")
        return entry["submodules"].split() if "submodules" in entry else None

    def _names_in(self, module: str) -> Collection[str] | None:
        entry = self.entry(f"{module}.")
        if not entry or entry.get("open"):
            return None
        listed = f"{entry.get('names', '')} {entry.get('submodules', '')}".split()
        return frozenset([*listed, *self.homes_in(module), *entry.get("links", ())])

    def _attributes_of(self, owner: str) -> Collection[str] | None:
        symbol = self.symbol(owner)
        if symbol is None or "members" not in self.entry(owner):
            return None
        listed = (self.entry(each).get("members", "") for each in (owner, *symbol.bases))
        return frozenset(" ".join(listed).split())

    def _symbol(self, name: str) -> Symbol | None:
        return corrected(name, symbol_of(name, self.entry(name))) if self.has_symbol(name) else None


class DocumentedTable(ShippedTable):
    """What a release's reference and definitions say. It was not run, and has no `homes`.

    The releases share a file, in which a line gives each entry after the releases that have it.
    """

    def _parse(self, key: str) -> dict[str, Any]:
        entries, own = (
            json.loads(lines_of(DOCUMENTED_TABLE).get(key, "{}")),
            label_of(self.version),
        )
        return next((entry for labels, entry in entries.items() if own in labels.split()), {})

    def has_symbol(self, name: str) -> bool:
        return bool(self.entry(name))


@cache
def lines_of(path: Path) -> dict[str, str]:
    fields = path.read_text(encoding="utf-8").replace("\n", "\t").split("\t")
    return dict(zip(fields[::2], fields[1::2]))


def path_of(version: Version) -> Path:
    return TABLES / f"api-{label_of(version)}.tsv"


@cache
def shipped() -> dict[Version, ShippedTable]:
    """Of the measured releases, oldest first."""
    present = [version for version in MEASURED if path_of(version).is_file()]
    return {each: ShippedTable(each) for each in present if BASES.get(each, each) in present}


@cache
def documented() -> dict[Version, DocumentedTable]:
    return {version: DocumentedTable(version) for version in DOCUMENTED}


def all_tables() -> list[ShippedTable]:
    """Oldest first."""
    return sorted([*shipped().values(), *documented().values()], key=lambda table: table.version)


def releases_where(holds: Callable[[Table], bool]) -> str:
    """Such as `2.0, 2.8–2.10`. A range includes no release that has no table."""
    versions = sorted({table.version for table in all_tables() if holds(table)})
    runs = groupby(enumerate(versions), lambda pair: (pair[1][0], pair[1][1] - pair[0]))
    labels = ([label_of(version) for _, version in run] for _, run in runs)
    return ", ".join("–".join(dict.fromkeys((run[0], run[-1]))) for run in labels)
