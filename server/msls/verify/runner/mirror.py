"""The folder in which a run sees the user's files, and in which its changes end up.

Each file lies at its whole original path below `base`, which keeps `..` inside the mirror too.
"""

from __future__ import annotations

import base64
import os
import re
import shutil
from contextlib import suppress
from typing import Any

from .isolation.paths import is_of_a_tool, mount_points
from .isolation.view import View


def mirrored(base: str, path: str) -> str:
    """A drive becomes a folder, on a Linux host too."""
    return os.path.join(base, *re.sub(r"^(\w):", r"\1", path).strip("/").split("/"))


def place(base: str, files: dict[str, Any], view: View | None) -> None:
    """Writes the files that were sent, unless the view already shows the same."""
    for path in files["folders"]:
        os.makedirs(mirrored(base, path), exist_ok=True)
    for path, encoded in files["sent"].items():
        target, content = mirrored(base, path), base64.b64decode(encoded)
        if view is not None:
            target = view.locate(target, "/", to_change=True)
            view.own(target)
        with suppress(OSError):
            with open(target, "rb") as old:
                if old.read() == content:
                    continue
            os.unlink(target)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(target, "wb") as file:
            file.write(content)
        if path in files["executable"]:
            os.chmod(target, 0o700)


def copy_whole(base: str, paths: list[str]) -> None:
    """For Windows, where a user may make no links."""

    def of_tools(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if is_of_a_tool(os.path.join(folder, name))]

    for path in paths:
        target = mirrored(base, path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with suppress(OSError):
            if os.path.isdir(path):
                shutil.copytree(path, target, ignore=of_tools)
            else:
                shutil.copy2(path, target)


def remove_tree(top: str) -> None:
    """Follows no link and enters no mount, whatever a run has left there."""
    mounts = set(mount_points())
    pending, folders = [] if os.path.islink(top) else [os.path.realpath(top)], []
    while pending:
        folder = pending.pop()
        if folder in mounts or os.path.ismount(folder) or os.path.realpath(folder) != folder:
            continue
        folders.append(folder)
        with suppress(OSError):
            os.chmod(folder, 0o700)
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                    continue
                with suppress(OSError):
                    # Elsewhere this is not needed, and a hard link would pass it on.
                    if os.name == "nt" and not entry.is_symlink():
                        os.chmod(entry.path, 0o700)
                    os.unlink(entry.path)
    for folder in reversed(folders):
        with suppress(OSError):
            os.rmdir(folder)
