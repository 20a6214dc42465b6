"""The Linux calls that Python lacks. Each raises OSError where the host refuses it."""

from __future__ import annotations

import os
import struct
from contextlib import suppress
from typing import Any

from .paths import is_within

BIND_TREE = 0x1000 | 0x4000
_PRIVATE_TREE = 0x40000 | 0x4000
_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_CAPABILITIES_3 = 0x20080522
_NO_NEW_PRIVILEGES = 38
# Landlock's calls have the same numbers on x86-64 and aarch64.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _TRUNCATE = 1 << 1, 1 << 14
# To remove, to make each kind of entry, and to move between folders.
_CHANGE_FOLDER = sum(1 << bit for bit in range(4, 14))


def _call(name: str, *arguments: Any) -> int:
    try:
        import ctypes

        function = getattr(ctypes.CDLL(None, use_errno=True), name)
    except (ImportError, AttributeError) as error:
        raise OSError(str(error)) from None
    result: int = function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    _call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def unshare_mounts(with_users: bool) -> None:
    """From here on, no other process sees what this one mounts."""
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _NEW_MOUNTS | _NEW_USERS * with_users)
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items() if with_users else ():
        with open(f"/proc/self/{name}", "w", encoding="ascii") as file:
            file.write(text)
    mount("none", "/", flags=_PRIVATE_TREE)


def drop_capabilities() -> None:
    """A user namespace grants them, and the script would pass where permissions stop it."""
    _call("capset", struct.pack("Ii", _CAPABILITIES_3, 0), bytes(24))


def forbid_writing(regions: list[str], scratch: str) -> None:
    """Landlock can only allow, so everything beside the way to each region is allowed."""
    version = _call("syscall", _CREATE_RULESET, None, 0, 1)
    if version < 2:
        raise OSError("this Landlock forbids every move between folders")
    on_files = _WRITE_FILE | _TRUNCATE * (version >= 3)
    rules = _call("syscall", _CREATE_RULESET, struct.pack("Q", on_files | _CHANGE_FOLDER), 8, 0)
    pending = ["/", scratch]
    while pending:
        path = pending.pop()
        if path in regions or os.path.islink(path):
            continue
        with suppress(OSError):
            if any(is_within(region, path) for region in regions):
                pending += [os.path.join(path, name) for name in os.listdir(path)]
                continue
            rights = on_files | _CHANGE_FOLDER * os.path.isdir(path)
            place = os.open(path, os.O_PATH)
            try:
                _call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, place), 0)
            finally:
                os.close(place)
    _call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    _call("syscall", _RESTRICT_SELF, rules, 0)
    os.close(rules)
