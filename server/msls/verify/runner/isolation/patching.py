"""Puts a function of ours in the place of another, wherever that is already known by name."""

from __future__ import annotations

import os
import pathlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import update_wrapper
from types import ModuleType
from typing import Any, Callable

Function = Callable[..., Any]

_thread = threading.local()
# The import system uses these, and reads well through a stub.
_PUBLIC = {"posix": "os", "_io": "io"}


@contextmanager
def unguarded() -> Iterator[None]:
    """In this thread, the original functions serve and a stub is a link."""
    before, _thread.is_unguarded = is_unguarded(), True
    try:
        yield
    finally:
        _thread.is_unguarded = before


def is_unguarded() -> bool:
    return getattr(_thread, "is_unguarded", False)


class Builtin:
    """Like the built-in that it stands for, it does not become a method in a class."""

    def __init__(self, original: Function, replacement: Function) -> None:
        update_wrapper(self, original)
        self.__module__ = _PUBLIC.get(self.__module__, self.__module__)
        self._replacement = replacement

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._replacement(*arguments, **options)

    def __reduce__(self) -> str:
        """By its name, as for a pool of processes."""
        return str(vars(self)["__name__"])


def replace_everywhere(replacements: dict[Function, Function]) -> None:
    by_identity = {id(original): new for original, new in replacements.items()}
    modules = [module for name, module in list(sys.modules.items()) if name not in _PUBLIC]
    owners: list[Any] = [module for module in modules if type(module) is ModuleType]
    # Before Python 3.11, pathlib keeps the functions of `os` in a class.
    owners += filter(None, [getattr(pathlib, "_NormalAccessor", None)])
    for owner in owners:
        for name, value in list(vars(owner).items()):
            if id(value) in by_identity:
                setattr(owner, name, by_identity[id(value)])
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        able.update(new for original, new in replacements.items() if original in able)
