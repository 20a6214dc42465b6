"""The table of one revision.

The reference leaves out much that programs use, and some of its signatures are out of date. So
the definitions that it describes come first. What neither can say, as of a function in C++, is
taken from the measured releases on both sides, and refuses only what they both refuse.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any

from checkout import Checkout
from merging import any_of, distinct, words
from package import DECLARED, RevisionPackage
from reference import Reference

from msls.knowledge.api.source.table import Found, SourceTable
from msls.knowledge.api.symbols import CELL, PARAMETER, TENSOR, Entry
from msls.knowledge.api.tables import HOMES, INTERNAL, ShippedTable

# Modules that a build adds.
_BUILT = re.compile(
    r"_c_\w+|\w+_pb2|_akg|_mindspore_\w+|_tensor_(?:docs|cpp_method)|"
    r"config|default_config|include|lib|version"
)
_BOUND_IN_CPP = re.compile(r'\.def\w*\(\s*"(\w+)"|^\s*\{"(\w+)",', re.MULTILINE)


class Revision:
    def __init__(
        self,
        checkout: Checkout,
        neighbours: Sequence[ShippedTable],
        known: MutableMapping[str, Any],
    ) -> None:
        self._checkout = checkout
        self._neighbours = neighbours
        self._package = RevisionPackage(checkout, known)
        self._source = SourceTable(self._package)
        self._reference = Reference(checkout)
        # From 2.5 on, these are overloaded in C++, whatever Python defines.
        overloaded = checkout.paths(r"mindspore/ops/api_def/\w+\.yaml")
        self._overloaded = {re.split("[/.]", path)[-2] for path in overloaded}

    def entries(self) -> dict[str, Entry]:
        modules = dict(self._modules("mindspore"))
        found: dict[str, list[Entry]] = {}
        for home in HOMES:
            for name in modules.get(f"{home}.", {}).get("names", "").split():
                canonical = self._canonical(home, name)
                for suffix, entry in self._symbols(f"{home}.{name}", canonical):
                    found.setdefault(canonical + suffix, []).append(entry)
        return {**modules, **{name: any_of(entries) for name, entries in found.items()}}

    def _modules(self, module: str) -> Iterator[tuple[str, Entry]]:
        if f"{module}.".startswith(f"{DECLARED}."):
            return
        written, names = self._source.submodules_of(module), self._source.names_in(module)
        around = (name for table in self._neighbours for name in table.submodules_of(module) or ())
        built = set(filter(_BUILT.fullmatch, around))
        built.update(["bin"] if module == "mindspore" else ())
        if module == "mindspore.ops" and self._overloaded:
            built.add("functional_overload")
        entry: Entry = {} if written is None else {"submodules": words(written, built)}
        listed = {*(names or ()), *self._reference.names_in(module)}.difference(written or ())
        entry["names"] = words(name for name in listed if not name.startswith("__"))
        yield f"{module}.", entry if names is not None else {**entry, "open": True}
        for name in sorted(written or ()):
            if not INTERNAL.search(f"{module}.{name}."):
                yield from self._modules(f"{module}.{name}")

    def _canonical(self, module: str, name: str) -> str:
        """As `Api.member` has it."""
        for table in self._neighbours:
            if table.has_symbol(f"{module}.{name}"):
                break
            if home := table.homes_in(module).get(name):
                return f"{home}.{name}"
        return f"{module}.{name}"

    def _symbols(self, path: str, canonical: str) -> Iterator[tuple[str, Entry]]:
        """The symbol and its methods, each after what its key adds to the name."""
        owner, _, name = path.rpartition(".")
        is_measured = any(table.has_symbol(canonical) for table in self._neighbours)
        if not is_measured and name not in self._reference.names_in(owner):
            return
        found = self._source.find(path)
        read = self._source.described(found) if found else {}
        entry = self._described(path, canonical, read, "function")
        if path == "mindspore.set_context":
            entry["takes"] = [self._context_keywords()]
        if found and (entry["kind"] == "cell" or canonical in (TENSOR, PARAMETER)):
            members = self._members(found, canonical)
            entry.update(members=words(members - self._inherited(canonical)))
            entry.update({"bases": [TENSOR]} if canonical == PARAMETER else {})
            for member in sorted(members) if canonical in (TENSOR, CELL) else ():
                yield from self._method(found, canonical, member)
        if entry["kind"] in ("cell", "primitive") and canonical != CELL:
            yield from self._method(found, canonical, "__call__")
        yield "", entry

    def _method(self, owner: Found | None, name: str, member: str) -> Iterator[tuple[str, Entry]]:
        path = f"{name}.{member}"
        read = (self._source.method(owner, member) if owner else None) or {}
        is_native = any(table.entry(path).get("native") for table in self._neighbours)
        if name == TENSOR and self._overloaded and (is_native or member in self._overloaded):
            read = {"native": True}
        if "takes" in read or any(table.has_symbol(path) for table in self._neighbours):
            yield f".{member}", {**self._described(path, path, read, "method"), "kind": "method"}

    def _described(self, path: str, canonical: str, read: Entry, kind: str) -> Entry:
        measured = [t.entry(canonical) for t in self._neighbours if t.has_symbol(canonical)]
        agreed = any_of(measured) if len(measured) == len(self._neighbours) else {}
        entry = {"kind": measured[0]["kind"] if measured else read.get("kind", kind)}
        entry.update({key: read[key] for key in ("takes", "deprecated") if key in read})
        if "takes" not in read:
            documented = self._reference.overloads(path)
            if "takes" in agreed or (documented and all("takes" in each for each in measured)):
                around = (takes for each in measured for takes in each["takes"])
                entry["takes"] = distinct([*documented, *around])
            if "native" in read or any("native" in each for each in measured):
                entry["native"] = True
        # A run has shown which strings are really checked, and whether the CPU has a kernel.
        strings = dict(agreed.get("strings", {}))
        for name, checked in read.get("strings", {}).items():
            if any(name in each.get("strings", ()) for each in measured):
                strings[name] = checked
        entry.update({"strings": strings} if strings else {})
        devices = set(read.get("devices", "").split())
        if "devices" in agreed:
            entry["devices"] = words(agreed["devices"].split(), devices - {"CPU"})
        elif devices and all("devices" in each for each in measured):
            entry["devices"] = words(devices, *(each["devices"].split() for each in measured))
        return entry

    def _members(self, found: Found, name: str) -> set[str]:
        written = (entry.get("members", "") for entry in self._source.mro(found) if entry)
        members = set(" ".join(written).split())
        around = [set(table.attributes_of(name) or ()) for table in self._neighbours]
        if name in (TENSOR, PARAMETER):
            stub = self._source.defined_in("mindspore.common._stub_tensor", "StubTensor")
            bound = _BOUND_IN_CPP.findall("".join(self._checkout.texts(r".*/tensor_py\w*\.cc")))
            members.update(stub.entry["members"].split() if stub else (), map("".join, bound))
            members.update(self._reference.names_in(TENSOR), self._overloaded)
            members.update(set.intersection(*around))
        else:
            members.update(*around)
        return {member for member in members if not member.startswith("_")}

    def _inherited(self, name: str) -> set[str]:
        base = TENSOR if name == PARAMETER else CELL
        found = self._source.find(base) if name not in (TENSOR, CELL) else None
        return self._members(found, base) if found else set()

    def _context_keywords(self) -> list[str]:
        """Old keys stay in the code after they have left the page."""
        mentioned = set(re.findall(r"\w+", self._package.text("mindspore.context")))
        taken = (table.entry("mindspore.set_context")["takes"][0] for table in self._neighbours)
        around = [{text.partition("=")[0] for text in takes[1:]} for takes in taken]
        keys = self._reference.context_keys() | set.intersection(*around)
        keys |= mentioned & set.union(*around)
        return ["*", *(f"{key}=..." for key in sorted(keys))]
