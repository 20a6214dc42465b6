"""The modules of an installed MindSpore, read from its folder."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, Protocol

from msls.knowledge.api.source.scan import Scan, scan

_MODULE_SUFFIXES = (".py", ".pyc", ".so", ".pyd")


class Store(Protocol):
    def read(self, key: str) -> Any: ...

    def write(self, key: str, data: object) -> None: ...


class PackageFolder:
    """`store` keeps each scan until its file changes."""

    def __init__(self, folder: Path, store: Store | None = None) -> None:
        self._folder = folder
        self._store = store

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

    def scan(self, module: str) -> Scan | None:
        path = self._path(module)
        file, package = path / "__init__.py", module
        try:
            if not file.is_file():
                file, package = path.with_name(f"{path.name}.py"), module.rpartition(".")[0]
            status = file.stat()
            key = f"{file} {status.st_size} {status.st_mtime_ns}"
            scanned: Scan | None = self._store.read(key) if self._store else None
            if scanned is None:
                scanned = scan(file.read_bytes(), package)
                if self._store:
                    self._store.write(key, scanned)
        except (OSError, ValueError):
            return None
        return scanned
