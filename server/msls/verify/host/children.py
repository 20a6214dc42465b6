"""Ends a program that was started in a session of its own, and says why one ended."""

from __future__ import annotations

import os
import signal
import subprocess
from contextlib import suppress

from msls.text.language import Text

_EXITED = Text("it ended with status {status}", "退出状态为 {status}")
_MAX_CHARACTERS = 300


def end(process: subprocess.Popen[bytes]) -> None:
    """With all that it has started."""
    if process.poll() is None:
        with suppress(OSError):
            if os.name == "posix":
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
        process.wait()


def last_words(log: str, status: int) -> Text:
    line = log.strip().rpartition("\n")[2].strip()[:_MAX_CHARACTERS]
    return Text(line, line) if line else _EXITED.format(status=status)
