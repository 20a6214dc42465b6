"""The modules of a MindSpore that is installed elsewhere, read from a zip of its folder."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Collection
from functools import cached_property, lru_cache
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from msls.knowledge.api.source.files import KEPT_MODULES, PackageSource, Reading, Store
from msls.syntax.parser import ParsedModule

# What a damaged zip raises. RuntimeError is for one that claims to be encrypted.
ZIP_ERRORS = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class PackageArchive(PackageSource):
    """A member that is no `.py` file only says that its module exists."""

    def __init__(self, path: Path, store: Store) -> None:
        self._path = path
        self._store = store
        self._parsed = lru_cache(KEPT_MODULES)(self._parse)

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        """It is held in memory, as forked workers would share the position of an open file."""
        try:
            return zipfile.ZipFile(io.BytesIO(self._path.read_bytes()))
        except ZIP_ERRORS:
            return zipfile.ZipFile(io.BytesIO(), "w")

    @cached_property
    def _submodules(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for member in self._archive.namelist():
            parts = [part.partition(".")[0] for part in member.split("/")]
            for depth, name in enumerate(parts[1:], 1):
                names = found.setdefault(".".join(parts[:depth]), set())
                names.update([name] if name.isidentifier() and not name.startswith("__") else ())
        return found

    def submodules(self, module: str) -> Collection[str] | None:
        return self._submodules.get(module)

    def _read(self, module: str, part: str, read: Reading) -> dict[str, Any] | None:
        is_package = module in self._submodules
        member = module.replace(".", "/") + ("/__init__.py" if is_package else ".py")
        package = module if is_package else module.rpartition(".")[0]
        try:
            details = self._archive.getinfo(member)
            key = f"{member} {details.file_size} {details.CRC} {part}"
            found: dict[str, Any] | None = self._store.read(key)
            if found is None:
                found = read(self._parsed(member), package)
                self._store.write(key, found)
        except (KeyError, SyntaxError, *ZIP_ERRORS):
            return None
        return found

    def _parse(self, member: str) -> ParsedModule:
        return ParsedModule(decode_source(self._archive.read(member)))
