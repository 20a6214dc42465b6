"""The disk cache: JSON in the user's own cache folder, so a cloned repository cannot bring one.

It is disposable. Whatever cannot be read, checked or written is a miss.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msls
from msls.project.source import digest_of
from msls.project.writing import write_atomically

_KEPT_SECONDS = 30 * 24 * 3600


def cache_home() -> Path:
    if chosen := os.environ.get("MSLS_CACHE_DIR"):
        return Path(chosen)
    usual = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(usual or os.path.expanduser("~/.cache"), "msls")


@cache
def _own_fingerprint() -> str:
    """Changes with msls's own files, so also between two commits, and with the parser's."""
    parser = find_spec("libcst")
    installed = os.stat(parser.origin).st_mtime_ns if parser and parser.origin else 0
    stamps = [msls.__version__, sys.version, str(installed)]
    for folder, subfolders, files in os.walk(Path(msls.__file__).parent):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(files):
            status = os.stat(os.path.join(folder, name))
            stamps.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return digest_of("\n".join(stamps))


class DiskCache:
    """A newer msls overwrites the entries of an older one, so the cache does not keep growing."""

    def __init__(self, root: Path, enabled: bool) -> None:
        self._folder = cache_home() / digest_of(str(root)) if enabled else None

    def read(self, key: str) -> Any:
        if self._folder is None:
            return None
        try:
            checksum, _, body = (self._folder / digest_of(key)).read_text("ascii").partition("\n")
            return json.loads(body) if checksum == _checksum(key, body) else None
        except (OSError, ValueError):
            return None

    def write(self, key: str, data: object) -> None:
        if self._folder is None:
            return
        body = json.dumps(data, separators=(",", ":"))
        try:
            if not self._folder.is_dir():
                self._folder.mkdir(parents=True, exist_ok=True)
                _drop_stale_projects(self._folder.parent)
            write_atomically(
                self._folder / digest_of(key), f"{_checksum(key, body)}\n{body}".encode()
            )
        except OSError:
            return


def _drop_stale_projects(home: Path) -> None:
    """Only what has the name of an entry is removed, as the user may have chosen this folder."""
    for folder in filter(_is_named_by_digest, home.iterdir()):
        with suppress(OSError):
            if not folder.is_symlink() and time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                for entry in filter(_is_named_by_digest, folder.iterdir()):
                    entry.unlink()
                folder.rmdir()


def _is_named_by_digest(path: Path) -> bool:
    return re.fullmatch("[0-9a-f]{24}", path.name) is not None


def _checksum(key: str, body: str) -> str:
    return digest_of(f"{_own_fingerprint()} {key} {body}")
