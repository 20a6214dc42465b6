"""The modules of an installed MindSpore, read from its folder."""

from __future__ import annotations

import os
import tokenize
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from msls.knowledge.api.source.scan import Scan, entry_at, scan
from msls.knowledge.api.symbols import Entry
from msls.syntax.parser import ParsedModule

_MODULE_SUFFIXES = (".py", ".pyc", ".so", ".pyd")
KEPT_MODULES = 256
Reading = Callable[[ParsedModule, str], dict[str, Any]]


class Store(Protocol):
    def read(self, key: str) -> Any: ...

    def write(self, key: str, data: object) -> None: ...


class PackageSource(ABC):
    def scan(self, module: str) -> Scan | None:
        return self._read(module, "names", scan)

    def entry(self, module: str, offset: int) -> Entry | None:
        return self._read(module, str(offset), lambda parsed, _: entry_at(parsed, offset))

    @abstractmethod
    def _read(self, module: str, part: str, read: Reading) -> dict[str, Any] | None:
        """One part of what a module says. None if the module cannot be read."""


class PackageFolder(PackageSource):
    """`store` keeps each scan and each entry until its file changes."""

    def __init__(self, folder: Path, store: Store | None = None) -> None:
        self._folder = folder
        self._store = store
        self._parsed = lru_cache(KEPT_MODULES)(_parsed)

    def _path(self, module: str) -> Path:
        return self._folder.joinpath(*module.split(".")[1:])

    def submodules(self, module: str) -> Collection[str] | None:
        try:
            entries = list(os.scandir(self._path(module)))
        except (OSError, ValueError):
            return None
        found = (e.name for e in entries if e.name.endswith(_MODULE_SUFFIXES) or e.is_dir())
        names = {name.partition(".")[0] for name in found}
        return frozenset(n for n in names if n.isidentifier() and not n.startswith("__"))

    def _read(self, module: str, part: str, read: Reading) -> dict[str, Any] | None:
        path = self._path(module)
        file, package = path / "__init__.py", module
        try:
            if not file.is_file():
                file, package = path.with_name(f"{path.name}.py"), module.rpartition(".")[0]
            status = file.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            key = f"{file} {stamp} {part}"
            found: dict[str, Any] | None = self._store.read(key) if self._store else None
            if found is None:
                found = read(self._parsed(file, stamp), package)
                if self._store:
                    self._store.write(key, found)
        except (OSError, ValueError, SyntaxError):
            return None
        return found


def _parsed(file: Path, _stamp: str) -> ParsedModule:
    with tokenize.open(file) as opened:
        return ParsedModule(opened.read())
