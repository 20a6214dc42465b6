"""What was too large to copy is linked into the mirror. This copies it before it is changed."""

from __future__ import annotations

import os
import shutil
import sys
import threading
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
# By audit event, which of its arguments are paths.
_CHANGE_A_FILE = dict.fromkeys(
    ("os.chmod", "os.chown", "os.truncate", "os.utime", "os.link", "sqlite3.connect"), (0,)
)
_CHANGE_A_FOLDER = {
    **dict.fromkeys(("os.remove", "os.mkdir", "os.rmdir", "shutil.rmtree"), (0,)),
    "os.rename": (0, 1),
    "os.symlink": (1,),
    "os.link": (1,),
}


_resolve = os.path.realpath


def guard(base: str, originals: frozenset[str]) -> None:
    """`originals` are what the links lead to."""
    inside = threading.local()

    def realpath(path: Any, **options: Any) -> Any:
        """MindSpore resolves a checkpoint's path before it writes, which would leave the mirror."""
        real, written = _resolve(path, **options), os.path.abspath(path)
        is_within = os.fsdecode(written).startswith(base + os.sep)
        return written if is_within and _is_in(os.fsdecode(real), originals) else real

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        is_write = event == "open" and arguments[2] & _WRITING
        files = (0,) if is_write else _CHANGE_A_FILE.get(event, ())
        places = (*files, *_CHANGE_A_FOLDER.get(event, ()))
        if not places or getattr(inside, "busy", False):
            return
        inside.busy = True
        try:
            for place in places:
                if isinstance(arguments[place], (str, bytes, os.PathLike)):
                    path = os.path.abspath(os.fsdecode(arguments[place]))
                    if _is_in(path, originals):
                        raise PermissionError(f"msls keeps the run from changing {path}")
                    _make_private(base, path if place in files else os.path.dirname(path))
        finally:
            inside.busy = False

    os.path.realpath = realpath  # type: ignore[assignment]
    sys.addaudithook(audit)


def _is_in(path: str, roots: frozenset[str]) -> bool:
    parent = os.path.dirname(path)
    return path in roots or (parent != path and _is_in(parent, roots))


def _make_private(base: str, path: str) -> None:
    """Replaces each link out of the mirror on the way to `path`."""
    if not path.startswith(base + os.sep):
        return
    _make_private(base, os.path.dirname(path))
    original = _resolve(path)
    if not os.path.islink(path) or original.startswith(base + os.sep):
        return
    if os.path.isdir(original):
        os.unlink(path)
        os.mkdir(path)
        for name in os.listdir(original):
            os.symlink(os.path.join(original, name), os.path.join(path, name))
    elif os.path.isfile(original):
        os.unlink(path)
        shutil.copy2(original, path)
