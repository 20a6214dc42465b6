"""What a job did, written down as it goes, so that a crash loses nothing."""

from __future__ import annotations

import json
import os
import traceback
from collections.abc import Callable
from typing import Any

from .libraries import ms

_MAX_TEXT = 30_000
_RUNNER = os.path.join(os.path.dirname(__file__), "")
_ISOLATION = os.path.join(_RUNNER, "isolation", "")


class Skipped(Exception):
    """The step does not apply. The argument names the reason."""


class Journal:
    def __init__(self, path: str) -> None:
        self._path = path
        self._pid = os.getpid()

    def write(self, kind: str, **fields: Any) -> None:
        if os.getpid() != self._pid:
            # The user's code forked, and the copy has run on to here.
            os._exit(0)
        with open(self._path, "a", encoding="ascii") as file:
            file.write(json.dumps({"kind": kind, **fields}) + "\n")

    def note_context(self) -> None:
        mode = "graph" if ms.get_context("mode") == 0 else "pynative"
        if os.getpid() == self._pid:
            self.write("context", device=ms.get_context("device_target"), mode=mode)

    def step(self, name: str, work: Callable[[], dict[str, Any] | None]) -> bool:
        """Whether the step got to its end."""
        self.write("begin", step=name)
        try:
            self.write("end", step=name, data=work() or {})
        except Skipped as reason:
            self.write("end", step=name, skipped=str(reason))
        except BaseException as error:
            self.write("end", step=name, error=describe(error))
            return False
        return True


def describe(error: BaseException) -> dict[str, Any]:
    frames: list[list[Any]] = []
    trace = error.__traceback__
    while trace is not None:
        frames.append([trace.tb_frame.f_code.co_filename, trace.tb_lineno])
        trace = trace.tb_next
    # A file function of ours stands for a built-in, which has no frame.
    while frames and frames[-1][0].startswith(_ISOLATION):
        frames.pop()
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append([error.filename, error.lineno])
    own = error.__traceback__
    while own and own.tb_frame.f_code.co_filename.startswith(_RUNNER):
        own = own.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    parts = traceback.format_exception(type(error), error, own)
    shown = "".join(part for part in parts if not part.startswith(f'  File "{_ISOLATION}'))
    return {
        "type": type(error).__name__,
        "message": message[:_MAX_TEXT],
        "frames": frames[-200:],
        "traceback": shown[-_MAX_TEXT:],
    }
