"""Tells that a file has changed, without reading it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

# Some file systems round their timestamps to this.
RESOLUTION_NS = 2_000_000_000


class Stamp(NamedTuple):
    size: int
    modified_ns: int
    changed_ns: int
    inode: int


def stamp_of(path: Path) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
