"""What a script does on the MindSpore of this Python, which is imported once and forked. Linux."""

from __future__ import annotations

import importlib
import json
import os
import re
import runpy
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from truth import OK

_MEMORY_LIMIT_BYTES = 3 << 30


def import_mindspore() -> str:
    """Gives its release."""
    return ".".join(importlib.import_module("mindspore").__version__.split(".")[:2])


def outcome_of(
    script: Path, seconds: int, lines_file: Path | None = None, raised_file: Path | None = None
) -> str:
    """OK, the exception's text, or how the process died.

    `lines_file` gets the lines that ran, and `raised_file` those of the traceback.
    """
    lines_file = lines_file and lines_file.resolve()
    return in_child(script, seconds, lambda copy: _execute(copy, lines_file, raised_file))


def in_child(script: Path, seconds: int, execute: Callable[[Path], str]) -> str:
    """What `execute` says of a scratch copy of the script, or how the process died."""
    with tempfile.TemporaryDirectory() as scratch:
        copy, report = Path(shutil.copy(script, scratch)), Path(scratch, "outcome.txt")
        child = os.fork()
        if not child:
            try:
                os.setpgid(0, 0)
                signal.alarm(seconds)
                report.write_text(execute(copy), "utf-8")
            finally:
                os._exit(0)
        status = _wait_within_memory(child)
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        if report.exists():
            return report.read_text("utf-8")
    if not os.WIFSIGNALED(status):
        return f"exit status {os.WEXITSTATUS(status)}"
    cause = signal.Signals(os.WTERMSIG(status))
    return "timeout" if cause is signal.SIGALRM else f"crash: {cause.name}"


def _execute(script: Path, lines_file: Path | None, raised_file: Path | None) -> str:
    lines: set[int] = set()

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != str(script):
            return None
        lines.add(frame.f_lineno)
        return trace

    os.chdir(script.parent)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    sys.argv = [str(script)]
    sys.settrace(trace if lines_file else None)
    try:
        runpy.run_path(str(script), run_name="__main__")
        # PyNative is asynchronous: a failure whose result nobody reads would pass unseen.
        importlib.import_module("mindspore.common.api")._pynative_executor.sync()
    except BaseException as error:
        if raised_file:
            frames = traceback.extract_tb(error.__traceback__)
            raised = [frame.lineno for frame in frames if frame.filename == str(script)]
            raised_file.write_text(json.dumps(raised), "utf-8")
        text = " ".join("".join(traceback.format_exception_only(type(error), error)).split())
        without_folders = re.sub(r"(/[\w.+-]+){2,}/", "", text)
        return re.split(r" -{20,}", without_folders)[0][:300]
    if lines_file:
        lines_file.write_text(json.dumps(sorted(lines)), "utf-8")
    return OK


def _wait_within_memory(child: int) -> int:
    """An address-space limit would not do: MindSpore reserves far more than it uses."""
    while True:
        ended, status = os.waitpid(child, os.WNOHANG)
        if ended:
            return status
        pages = int(Path(f"/proc/{child}/statm").read_text().split()[1])
        if pages * os.sysconf("SC_PAGE_SIZE") > _MEMORY_LIMIT_BYTES:
            os.kill(child, signal.SIGKILL)
        time.sleep(0.02)
