"""Colour, a progress bar, and text that is safe to print."""

from __future__ import annotations

import os
import re
import sys
import time
from typing import TextIO

from msls.text.language import language_of_locale

# Control characters, and those that reorder text.
_NOT_TEXT = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "1;33", "blue": "1;34"}
_QUIET_SECONDS = 0.5
_BAR_WIDTH = 30


def locale_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of_locale(next(filter(None, names), ""))


def as_text(text: str) -> str:
    """Source text must not be able to steer the terminal. Each character stays one character."""
    return _NOT_TEXT.sub("\ufffd", text)


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Painter:
    def __init__(self, stream: TextIO) -> None:
        forced = os.environ.get("FORCE_COLOR", "0") != "0"
        self._enabled = not os.environ.get("NO_COLOR") and (forced or _is_terminal(stream))

    def __call__(self, style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._enabled else text


class ProgressBar:
    """Shown on a terminal only, and only once a run has taken a while."""

    def __init__(self) -> None:
        self._enabled = _is_terminal(sys.stderr)
        self._next_drawing = time.monotonic() + _QUIET_SECONDS
        self._is_shown = False

    def __call__(self, done: int, total: int) -> None:
        if self._enabled and time.monotonic() >= self._next_drawing:
            self._next_drawing = time.monotonic() + 0.1
            filled = _BAR_WIDTH * done // total
            bar = "#" * filled + "-" * (_BAR_WIDTH - filled)
            print(f"\r[{bar}] {done}/{total}\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_shown = True

    def clear(self) -> None:
        if self._is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_shown = False
