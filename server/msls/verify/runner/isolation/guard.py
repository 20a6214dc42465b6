"""Leads the paths that Python code uses into the view.

The functions are replaced once, in the supervisor if workers are forked, and do nothing more than
the originals until a worker calls `watch`.
"""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Callable
from typing import Any

from . import native_writers, programs
from .file_calls import WRITING, FileCalls, is_path
from .patching import Builtin, Function, is_unguarded, replace_everywhere, unguarded
from .view import View

_CALLS: dict[Function, tuple[str, ...]] = {
    FileCalls.read: ("stat", "access", "listdir", "statvfs", "getxattr", "listxattr"),
    FileCalls.lstat: ("lstat",),
    FileCalls.readlink: ("readlink",),
    FileCalls.scandir: ("scandir",),
    FileCalls.open_descriptor: ("open",),
    FileCalls.change: ("chdir", "chmod", "chown", "truncate", "utime", "setxattr", "removexattr"),
    FileCalls.change_link: ("lchown", "lchmod"),
    FileCalls.change_open: ("fchmod", "fchown"),
    FileCalls.make: ("mkdir", "mkfifo", "mknod"),
    FileCalls.remove: ("remove", "unlink", "rmdir"),
    FileCalls.symlink: ("symlink",),
    FileCalls.link: ("link",),
    FileCalls.rename: ("rename", "replace"),
}

_view: View | None = None
_is_installed = False


def install() -> None:
    global _is_installed
    if _is_installed or os.name != "posix":
        return
    _is_installed = True
    replacements: dict[Function, Function] = {builtins.open: _guarded_open(builtins.open)}
    replacements[os.path.samestat] = _guarded(os.path.samestat, FileCalls.samestat)
    for method, names in _CALLS.items():
        for original in filter(None, (getattr(os, name, None) for name in names)):
            replacements[original] = _guarded(original, method)
    replace_everywhere(
        {**replacements, **native_writers.replacements(_active), **programs.replacements(_active)}
    )


def watch(view: View, before_a_program: Callable[[], None]) -> None:
    """`before_a_program` is called when the user's own code is about to start one."""
    global _view
    install()
    programs.watchers.append(before_a_program)
    _view = view
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(_audit)


def _active() -> View | None:
    return None if is_unguarded() else _view


def _guarded(original: Function, method: Function) -> Function:
    def call(*arguments: Any, **options: Any) -> Any:
        view = _active()
        if view is None:
            return original(*arguments, **options)
        calls = FileCalls(view)
        with unguarded():
            try:
                return method(calls, original, *arguments, **options)
            except OSError as error:
                for place in calls.places:
                    place.name_in(error)
                raise

    return Builtin(original, call)


def _guarded_open(original: Function) -> Function:
    def call(file: Any, *rest: Any, **options: Any) -> Any:
        # With an opener, the file keeps the name that it was given.
        if _active() and is_path(file) and len(rest) < 7 and options.get("opener") is None:
            options["opener"] = lambda path, flags: os.open(path, flags, 0o666)
        return original(file, *rest, **options)

    return Builtin(original, call)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    """For `io.FileIO`, a class that cannot be replaced. Its path can be made safe, or refused."""
    if event != "open" or not arguments[2] & WRITING or not is_path(arguments[0]):
        return
    view = _active()
    if view is None or sys._getframe(1).f_globals is globals():
        return
    with unguarded():
        path = os.fsdecode(arguments[0])
        located = view.locate(path, os.getcwd(), to_change=True)
        if view.holds(located):
            view.own(located)
            native_writers.own_the_way(view, path)
            if not os.path.samefile(os.path.dirname(path) or ".", os.path.dirname(located)):
                real = os.path.realpath(path)
                if not view.holds(real):
                    raise PermissionError(f"msls keeps the run from changing {real}")
