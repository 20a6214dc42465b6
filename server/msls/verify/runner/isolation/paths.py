"""Which real folders a run must leave as they are."""

from __future__ import annotations

import os
import re
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from .. import SCRATCH_PREFIX

_OF_THE_SYSTEM = re.compile(r"/(?:proc|sys|dev(?!/shm/))(?:/|$)")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_SEARCHED_IN_A_FOLDER = 2000
_LINKS_INTO_A_FOLDER = 8


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_of_the_system(path: str) -> bool:
    return bool(_OF_THE_SYSTEM.match(path))


def is_of_a_tool(path: str) -> bool:
    """A folder that is large, and holds nothing of the user's own making."""
    name = os.path.basename(path)
    if name in (".git", ".hg", "node_modules") or name.startswith(SCRATCH_PREFIX):
        return True
    return any(os.path.exists(os.path.join(path, marker)) for marker in _ENVIRONMENT_MARKERS)


def way_to(path: str, top: str = "/") -> list[str]:
    """Each path below `top` that leads to `path`, which is the last."""
    found = []
    while path != top and path != os.path.dirname(path):
        found.append(path)
        path = os.path.dirname(path)
    return found[::-1]


def outermost(paths: Iterable[str]) -> list[str]:
    found = dict.fromkeys(paths)
    return [path for path in found if not any(above in found for above in way_to(path)[:-1])]


def mount_points() -> list[str]:
    try:
        with open("/proc/self/mountinfo", "rb") as file:
            escaped = {line.split(b" ")[4] for line in file}
    except OSError:
        return []
    plain = (re.sub(rb"\\(\d{3})", lambda m: bytes([int(m[1], 8)]), each) for each in escaped)
    return sorted(map(os.fsdecode, plain))


def regions_of(paths: list[str], room: int) -> list[str]:
    """`paths`, and where links in them lead. Looks at `room` entries, the shallow ones first."""
    named = outermost(path for path in map(os.path.realpath, paths) if os.path.exists(path))
    targets: dict[str, None] = {}
    pending = deque(named)
    while pending and room > 0:
        folder = pending.popleft()
        if folder not in named and is_of_a_tool(folder):
            continue
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in islice(entries, room if folder in named else _SEARCHED_IN_A_FOLDER):
                room -= 1
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                elif entry.is_symlink():
                    room -= 10
                    target = os.path.realpath(entry.path)
                    is_known = any(is_within(target, p) or is_within(p, target) for p in named)
                    if not (is_known or target in targets or is_of_the_system(target)):
                        targets[target] = None
                        pending.append(target)
    parents = Counter(map(os.path.dirname, targets))
    crowded = [
        parent
        for parent, count in parents.items()
        if count > _LINKS_INTO_A_FOLDER and not any(is_within(path, parent) for path in named)
    ]
    return outermost([*named, *crowded, *filter(os.path.exists, targets)])
