"""A table that follows imports and base classes through an installed release, on demand.

Where it cannot be sure, it says that a name may exist, and nothing of its signature.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol, Union

from msls.knowledge.api import is_mindspore
from msls.knowledge.api.corrections import corrected
from msls.knowledge.api.source.scan import Scan
from msls.knowledge.api.symbols import Entry, Symbol, symbol_of
from msls.knowledge.api.tables import Table

_MAX_HOPS = 24


class Package(Protocol):
    """The installed files, by dotted module name."""

    def scan(self, module: str) -> Scan | None:
        """None where it is no Python source."""

    def entry(self, module: str, offset: int) -> Entry | None:
        """Of a definition that the scan found."""

    def submodules(self, module: str) -> Collection[str] | None:
        """None where it is no package."""


class Found(NamedTuple):
    module: str
    entry: Entry


# A definition, a module by its name, or None for anything else.
Meaning = Union[Found, str, None]


class SourceTable:
    """`neighbours` supply the attributes that a class may have from its C++ base."""

    def __init__(self, package: Package, neighbours: Sequence[Table] = ()) -> None:
        self._neighbours = neighbours
        self._scan = cache(package.scan)
        self._entry = cache(package.entry)
        self._visiting: set[str] = set()
        self._exports: dict[str, frozenset[str] | None] = {}
        self.submodules_of: Callable[[str], Collection[str] | None] = cache(package.submodules)
        self.names_in: Callable[[str], Collection[str] | None] = cache(self._attributes_in)
        self.attributes_of: Callable[[str], Collection[str] | None] = cache(self._attributes_of)
        self.symbol: Callable[[str], Symbol | None] = cache(self._symbol)

    def _attributes_in(self, module: str) -> frozenset[str] | None:
        """A package may give a submodule's name to a class, as with `profiler.mstx`."""
        package, _, name = module.rpartition(".")
        is_hidden = bool(package) and isinstance(self._meaning(package, name, 0), Found)
        return None if is_hidden else self._names_in(module)

    def _names_in(self, module: str) -> frozenset[str] | None:
        scanned = self._scan(module) if is_mindspore(module) else None
        if scanned is None or scanned["open"] or module in self._visiting:
            return None
        self._visiting.add(module)
        starred = [self._exported(star) for star in scanned["stars"]]
        self._visiting.remove(module)
        if None in starred:
            return None
        own = [scanned["names"], self.submodules_of(module) or ()]
        return frozenset().union(*own, *filter(None, starred))

    def _exported(self, module: str) -> frozenset[str] | None:
        """What a star import of it may bind."""
        if module not in self._exports:
            self._exports[module] = None
            names = self._listed_in_all(module)
            if names is None and (everything := self._names_in(module)) is not None:
                names = frozenset(name for name in everything if not name.startswith("_"))
            self._exports[module] = names
        return self._exports[module]

    def _listed_in_all(self, module: str, hops: int = 0) -> frozenset[str] | None:
        scanned = self._scan(module) if is_mindspore(module) else None
        if scanned is None or scanned["all"] is None or "?" in scanned["all"] or hops > _MAX_HOPS:
            return None
        names = set(scanned["all"])
        for part in (each for each in scanned["all"] if each.endswith(".*")):
            other = self._follow(module, part[:-2], hops + 1, use_stars=False)
            listed = self._listed_in_all(other, hops + 1) if isinstance(other, str) else None
            if listed is None:
                return None
            names = (names - {part}) | listed
        return frozenset(names)

    def _follow(self, start: Meaning, path: str, hops: int, use_stars: bool = True) -> Meaning:
        for name in path.split("."):
            start = self._meaning(start, name, hops, use_stars) if isinstance(start, str) else None
        return start

    def _meaning(self, module: str, name: str, hops: int, use_stars: bool = True) -> Meaning:
        scanned = self._scan(module) if is_mindspore(module) and hops < _MAX_HOPS else None
        if scanned is None:
            return None
        meanings = [
            self._meaning(star, name, hops + 1)
            for star in (scanned["stars"] if use_stars else ())
            if name in (self._exported(star) or ())
        ]
        binding = scanned["names"].get(name)
        if binding and binding != ["from", module, name]:
            meanings.append(self._bound(module, binding, hops + 1))
        if not meanings and name in (self.submodules_of(module) or ()):
            return f"{module}.{name}"
        # Which of several bindings wins depends on their order, which is not kept.
        return meanings[0] if meanings and all(each == meanings[0] for each in meanings) else None

    def _bound(self, module: str, binding: list[Any], hops: int) -> Meaning:
        kind, *details = binding
        if kind == "from":
            return self._meaning(details[0], details[1], hops)
        if kind == "alias":
            return self._follow(module, details[0], hops)
        if kind == "module":
            return str(details[0])
        return self._defined(module, binding)

    def _defined(self, module: str, binding: list[Any]) -> Found | None:
        entry = self._entry(module, binding[1]) if binding[0] == "defined" else None
        return Found(module, entry) if entry else None

    def find(self, name: str) -> Found | None:
        found = self._follow("mindspore", name.partition(".")[2], 0)
        return found if isinstance(found, Found) else None

    def bound_in(self, module: str) -> Collection[str]:
        """The names that a module's own statements bind."""
        return list((self._scan(module) or {"names": {}})["names"])

    def defined_in(self, module: str, name: str) -> Found | None:
        binding = (self._scan(module) or {"names": {}})["names"].get(name)
        return self._defined(module, binding) if binding else None

    def mro(self, found: Found, hops: int = 0) -> Iterator[Entry | None]:
        """A class and its bases, depth first. None is a base that has no source."""
        yield found.entry
        for written in found.entry.get("extends", ()):
            base = self._follow(found.module, written, hops + 1) if written else None
            if isinstance(base, Found) and base.entry is not found.entry:
                yield from self.mro(base, hops + 1)
            elif written != "object":
                yield None

    def _attributes_of(self, owner: str) -> frozenset[str] | None:
        found = self.find(owner)
        mro = list(self.mro(found)) if found and found.entry["kind"] == "class" else []
        inherited = [table.attributes_of(owner) for table in self._neighbours]
        if not mro or (None in mro and not any(inherited)):
            return None
        own = " ".join(entry.get("members", "") for entry in mro if entry).split()
        return frozenset(own).union(*filter(None, inherited))

    def _symbol(self, name: str) -> Symbol | None:
        owner, _, member = name.rpartition(".")
        found, holder = self.find(name), self.find(owner)
        entry = self.described(found) if found else holder and self.method(holder, member)
        return corrected(name, symbol_of(name, entry)) if entry else None

    def method(self, owner: Found, name: str) -> Entry | None:
        mro = list(self.mro(owner))
        is_cell = any(each and "construct" in each.get("methods", ()) for each in mro)
        return next(_methods(mro, "construct" if is_cell and name == "__call__" else name), None)

    def described(self, found: Found) -> Entry:
        """A class takes the signature, the strings and the deprecation of its constructor."""
        if found.entry["kind"] != "class":
            return found.entry
        constructors = list(_methods(list(self.mro(found)), "__init__"))
        entry: Entry = {k: found.entry[k] for k in ("devices", "deprecated") if k in found.entry}
        first = constructors[0] if constructors else {}
        entry.update({key: first[key] for key in ("takes", "deprecated") if key in first})
        strings = _strings_through(constructors)
        return {**entry, "kind": "class", **({"strings": strings} if strings else {})}


def _methods(mro: list[Entry | None], name: str) -> Iterator[Entry]:
    """Each definition of a method, up to the first base that has no source."""
    for entry in mro:
        if entry is None:
            return
        if name in entry.get("methods", ()):
            yield entry["methods"][name]


def _strings_through(constructors: list[Entry]) -> Entry:
    """The strings that a constructor checks, itself or by passing them on to its base's."""
    if not constructors:
        return {}
    own, *inherited = constructors
    checked = _strings_through(inherited)
    takes = inherited[0].get("takes", [[]])[0] if inherited else []
    places = {n: written.partition("=")[0] for n, written in enumerate(takes)}
    passed = ((name, places.get(place, place)) for name, place in own.get("forwards", ()))
    return {**{n: checked[to] for n, to in passed if to in checked}, **own.get("strings", {})}
