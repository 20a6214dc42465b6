"""Other programs know nothing of the view, so what their commands name is made safe first."""

from __future__ import annotations

import importlib
import inspect
import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from .file_calls import is_path
from .native_writers import Active, own_the_way
from .patching import Builtin, Function, unguarded
from .view import View

_WORD = re.compile(r"""[^\s"'`=<>|&;(),]+""")
_MAX_WORDS = 500
# A larger file that a command names is likely only read.
_MAX_COPIED = 64 << 20
_GO_BETWEENS: tuple[str, ...] = (
    "subprocess",
    "os",
    "pty",
    "asyncio",
    "multiprocessing",
    "concurrent",
)
# The runner itself starts the shell commands of a notebook.
_GO_BETWEENS += (__name__.partition(".")[0],)

# Each is called before the user's own code starts a program.
watchers: list[Callable[[], None]] = []


def replacements(active: Active) -> dict[Function, Function]:
    """Gives the functions. Methods are replaced in their classes."""
    _replace_popen(active)
    for method in ("spawn_posix", "forkserver"):
        kind = importlib.import_module(f"multiprocessing.popen_{method}").Popen
        kind.__init__ = _announcing(kind.__init__, active, None)
    commands = {"system": 0, "execv": 1, "execve": 1, "posix_spawn": 1, "posix_spawnp": 1}
    originals = {getattr(os, name): at for name, at in commands.items() if hasattr(os, name)}
    return {each: Builtin(each, _announcing(each, active, at)) for each, at in originals.items()}


def _announcing(original: Function, active: Active, command_at: int | None) -> Function:
    def call(*arguments: Any, **options: Any) -> Any:
        view, given = active(), list(arguments)
        if view is not None:
            with unguarded():
                _announce(view)
                if command_at is not None and command_at < len(given):
                    given[command_at] = _prepared(view, given[command_at], os.getcwd())
        return original(*given, **options)

    return call


def _replace_popen(active: Active) -> None:
    original = subprocess.Popen.__init__
    signature = inspect.signature(original)

    @wraps(original)
    def start(*arguments: Any, **options: Any) -> None:
        view = active()
        if view is None:
            return original(*arguments, **options)
        call = signature.bind(*arguments, **options)
        given = call.arguments
        with unguarded():
            _announce(view)
            folder = view.locate(os.fsdecode(given.get("cwd") or "."), os.getcwd(), to_change=True)
            if given.get("cwd") and view.holds(folder):
                view.own(folder)
                given["cwd"] = folder
            given["args"] = _prepared(view, given["args"], folder)
            if given.get("env"):
                given["env"] = {
                    name: value if name == "PATH" else led_inside(view, value)
                    for name, value in given["env"].items()
                }
        return original(*call.args, **call.kwargs)

    subprocess.Popen.__init__ = start  # type: ignore[method-assign]


def _announce(view: View) -> None:
    """A library's own helpers, such as MindSpore's compilers, are let through."""
    frame: Any = sys._getframe()
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if module.partition(".")[0] not in _GO_BETWEENS:
            break
        frame = frame.f_back
    if frame is None or view.holds(frame.f_code.co_filename):
        for watcher in watchers:
            watcher()


def _prepared(view: View, command: Any, folder: str) -> Any:
    if is_path(command):
        command = led_inside(view, command, skips_start=True)
        words = _WORD.findall(os.fsdecode(command))
    else:
        command = [led_inside(view, each) if at else each for at, each in enumerate(command)]
        texts = [os.fsdecode(each) for each in command[1:] if is_path(each)]
        words = [*texts, *_WORD.findall(" ".join(texts))]
    for word in words[:_MAX_WORDS]:
        with suppress(OSError, ValueError):
            own_the_way(view, os.path.join(folder, word))
            path = view.locate(word, folder, to_change=True)
            is_large = os.path.isfile(path) and os.path.getsize(path) > _MAX_COPIED
            view.own(os.path.dirname(path) if is_large else path)
    return command


def led_inside(view: View, value: Any, skips_start: bool = False) -> Any:
    """`value`, with each absolute path into the project changed to its twin in the mirror."""
    if not is_path(value) or not view.regions:
        return value
    regions = "|".join(map(re.escape, view.regions))
    start = "(?!^)" * skips_start
    pattern = (
        rf"""{start}(?<![\w./-])(?=(?:{regions})(?:[/\s"';:]|$))(?!{re.escape(view.scratch)})"""
    )
    text = re.sub(pattern, lambda _: view.base, os.fsdecode(value))
    return value if text == os.fsdecode(value) else text
