"""A revision's Python package, as `SourceTable` reads an installed one."""

from __future__ import annotations

from collections.abc import Callable, Collection, MutableMapping
from functools import cache, lru_cache
from typing import Any

from checkout import Checkout
from declarations import declared_operators

from msls.knowledge.api.source.scan import Scan, entry_at, scan
from msls.knowledge.api.symbols import Entry
from msls.project.source import digest_of
from msls.syntax.parser import ParsedModule

DECLARED = "mindspore.ops.auto_generate"
_TOP = "mindspore/python/"
_WRITTEN_OPERATORS = "mindspore.ops.operations.manually_defined.ops_def"
_parsed = lru_cache(512)(ParsedModule)


class RevisionPackage:
    """`known` keeps what was parsed by its text, which most revisions share."""

    def __init__(self, checkout: Checkout, known: MutableMapping[str, Any]) -> None:
        self._checkout = checkout
        self._known = known
        self.scan = cache(self._scan)
        self._files: dict[str, str] = {}
        self._submodules: dict[str, set[str]] = {}
        for path in checkout.paths(rf"{_TOP}mindspore/[\w/]+\.py"):
            parts = path[len(_TOP) : -len(".py")].removesuffix("/__init__").split("/")
            self._files[".".join(parts)] = path
            for depth in range(1, len(parts)):
                self._submodules.setdefault(".".join(parts[:depth]), set()).add(parts[depth])
            if path.endswith("/__init__.py"):
                self._submodules.setdefault(".".join(parts), set())
        self._declared = list(declared_operators(checkout).items())
        if self._declared:
            self._submodules["mindspore.ops"].add("auto_generate")

    def submodules(self, module: str) -> Collection[str] | None:
        return self._submodules.get(module)

    def text(self, module: str) -> str:
        return self._checkout.repository.text(self._checkout.blobs[self._files[module]])

    def _scan(self, module: str) -> Scan | None:
        if self._declared and module == DECLARED:
            names = {name: ["defined", n] for n, (name, _) in enumerate(self._declared)}
            return {"names": names, "stars": [_WRITTEN_OPERATORS], "all": [], "open": False}
        if self._declared and module in (f"{DECLARED}.gen_ops_def", f"{DECLARED}.gen_ops_prim"):
            names = {name: ["from", DECLARED, name] for name, _ in self._declared}
            return {"names": names, "stars": [], "all": None, "open": False}
        if module not in self._files:
            return None
        package = module if module in self._submodules else module.rpartition(".")[0]
        text = self.text(module)
        return self._once(f"{package} {text}", lambda: scan(_parsed(text), package))

    def entry(self, module: str, offset: int) -> Entry | None:
        if module == DECLARED:
            return self._declared[offset][1]
        text = self.text(module)
        names = (self.scan(module) or {"names": {}})["names"]
        starts = (binding[1] for binding in names.values() if binding[0] == "defined")
        end = min((start for start in starts if start > offset), default=len(text))
        return self._once(text[offset:end], lambda: entry_at(_parsed(text), offset))

    def _once(self, text: str, read: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        key = digest_of(text)
        if key not in self._known:
            self._known[key] = read()
        return dict(self._known[key])
