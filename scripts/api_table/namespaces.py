"""Which names each module has, and the one canonical name of each public object."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import mindspore

from msls.knowledge.api import is_mindspore
from msls.knowledge.api.source.files import PackageFolder
from msls.knowledge.api.source.table import SourceTable
from msls.knowledge.api.symbols import Entry
from msls.knowledge.api.tables import HOMES, INTERNAL


def is_from_mindspore(value: object) -> bool:
    named = inspect.isclass(value) or inspect.isroutine(value)
    owner = getattr(value if named else type(value), "__module__", None) or ""
    return owner.startswith("mindspore")


def _is_exported(module: ModuleType, name: str, value: object) -> bool:
    """What a user would import from a module: not what it merely imports for itself."""
    return not name.startswith("_") and (
        hasattr(module, "__path__")
        or module.__name__ in HOMES
        or name in getattr(module, "__all__", ())
        or getattr(value, "__module__", None) == module.__name__
    )


class Namespaces:
    def __init__(self) -> None:
        self._homes: dict[str, ModuleType] = {}
        for name in HOMES:
            with contextlib.suppress(ImportError):
                self._homes[name] = importlib.import_module(name)
        self.source = SourceTable(PackageFolder(Path(mindspore.__file__).parent))
        self.canonical: dict[str, Any] = {}

    def home_of(self, name: str, value: object) -> str | None:
        return next((h for h, m in self._homes.items() if vars(m).get(name) is value), None)

    def _modules(self, package: str) -> Iterator[str]:
        yield package
        for name in sorted(self.source.submodules_of(package) or ()):
            if not INTERNAL.search(f"{package}.{name}."):
                yield from self._modules(f"{package}.{name}")

    def module_entries(self) -> dict[str, Entry]:
        return {f"{path}.": self._entry(path) for path in self._modules("mindspore")}

    def _entry(self, path: str) -> Entry:
        module, submodules = sys.modules.get(path), self.source.submodules_of(path)
        entry: Entry = {} if submodules is None else {"submodules": " ".join(sorted(submodules))}
        # The source also has the names that are bound only on other machines.
        written = self.source.names_in(path)
        if not str(getattr(module, "__file__", ".py")).endswith(".py") or not (module or written):
            # What a C++ module has depends on the device that it was built for.
            return {**entry, "open": True}
        names = {*vars(module), *self.source.bound_in(path)} if module else set(written or ())
        for name, value in sorted(vars(module).items()) if module else ():
            if module is None or not _is_exported(module, name, value):
                continue
            if isinstance(value, ModuleType):
                if is_mindspore(value.__name__) and value.__name__ != f"{path}.{name}":
                    entry.setdefault("links", {})[name] = value.__name__
                    names.remove(name)
            elif is_from_mindspore(value) and (home := self.home_of(name, value)):
                if home == path:
                    self.canonical[f"{path}.{name}"] = value
                else:
                    homes = entry.setdefault("homes", {})
                    homes[home] = f"{homes.get(home, '')} {name}".strip()
                    names.remove(name)
        # A package may give a submodule's name to a class, as with `profiler.mstx`.
        package, _, last = path.rpartition(".")
        if module and getattr(sys.modules.get(package), last, module) is not module:
            entry["open"] = True
        rest = (name for name in names.difference(submodules or ()) if not name.startswith("__"))
        return {**entry, "names": " ".join(sorted(rest))}
