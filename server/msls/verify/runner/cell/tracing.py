"""Watches each call of a Cell, in PyNative mode."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..libraries import ms


@contextmanager
def intercepted(around: Callable[[Any, tuple[Any, ...], Callable[[], Any]], Any]) -> Iterator[None]:
    """`around` gets the Cell, its arguments, and a function that makes the call."""
    original = ms.nn.Cell.__call__

    def call(cell: Any, *arguments: Any, **keywords: Any) -> Any:
        return around(cell, arguments, lambda: original(cell, *arguments, **keywords))

    ms.nn.Cell.__call__ = call
    try:
        yield
    finally:
        ms.nn.Cell.__call__ = original


def calling_line(mirror: str) -> list[Any] | None:
    """The innermost line of the user's code that is running."""
    frame: Any = sys._getframe(1)
    while frame is not None and not frame.f_code.co_filename.startswith(mirror):
        frame = frame.f_back
    return frame and [frame.f_code.co_filename, frame.f_lineno]


def defining_line(function: Any) -> list[Any] | None:
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    return code and [code.co_filename, code.co_firstlineno]
