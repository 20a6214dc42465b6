"""A scratch copy of the project, so that what a run writes never reaches the original.

Each file lies at its whole original path below `base`, which keeps `..` inside the mirror too.
"""

from __future__ import annotations

import base64
import os
import shutil
import stat
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from . import SCRATCH_PREFIX

_LEFT_OUT = frozenset({".git", ".hg", "__pycache__", "node_modules", "kernel_meta"})
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
# Links are safe only behind the write guard, which needs audit hooks.
_CAN_LINK = hasattr(sys, "addaudithook") and os.name == "posix"


def mirrored(base: str, path: str) -> str:
    return os.path.join(base, *path.replace(":", "", os.name == "nt").strip("/").split("/"))


class Mirror:
    def __init__(self, base: str) -> None:
        self.base = base
        self.linked: list[str] = []
        os.makedirs(base)

    def fill(self, files: dict[str, Any]) -> None:
        """`sent` holds contents by path. `local` names what to take from this machine's disk."""
        sent = {mirrored(self.base, path): content for path, content in files["sent"].items()}
        for target, content in sent.items():
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with open(target, "wb") as file:
                file.write(base64.b64decode(content))
        for path in files["executable"]:
            os.chmod(mirrored(self.base, path), 0o700)
        budget = files["copied_bytes"]
        for size, source, target in sorted(self._lay_out(files["local"], files["copied_entries"])):
            budget -= size
            with suppress(OSError):
                if budget >= 0 or not _CAN_LINK:
                    shutil.copy2(source, target)
                else:
                    self._link(source, target)

    def _link(self, source: str, target: str) -> None:
        os.symlink(source, target)
        self.linked.append(os.path.realpath(source))

    def _lay_out(self, paths: list[str], room: int) -> list[tuple[int, str, str]]:
        """Makes the folders, shallow ones first, and lists the files with their sizes."""
        found: dict[str, tuple[int, str, str]] = {}
        pending: deque[tuple[str, str, tuple[str, ...]]] = deque()
        for path in paths:
            target = mirrored(self.base, path)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            pending.append((path, target, ()))
        while pending:
            source, target, above = pending.popleft()
            with suppress(OSError):
                status = os.stat(source)
                if stat.S_ISREG(status.st_mode) and not os.path.lexists(target):
                    found[target] = (status.st_size, source, target)
                if not stat.S_ISDIR(status.st_mode):
                    continue
                real, names = os.path.realpath(source), os.listdir(source)
                # A link may lead in a circle, and a project may hold the temporary folder.
                if real in above or os.path.basename(real).startswith(SCRATCH_PREFIX):
                    continue
                if above and any(marker in names for marker in _ENVIRONMENT_MARKERS):
                    continue
                if len(names) > room and _CAN_LINK and not os.path.exists(target):
                    self._link(source, target)
                    continue
                room -= len(names)
                os.makedirs(target, exist_ok=True)
                pending.extend(
                    (os.path.join(source, name), os.path.join(target, name), (*above, real))
                    for name in names
                    if name not in _LEFT_OUT
                )
        return list(found.values())


def remove_tree(folder: str) -> None:
    """Also where a run has made something read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            path = os.path.join(parent, name)
            if not os.path.islink(path):
                with suppress(OSError):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)
