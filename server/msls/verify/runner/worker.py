"""The process that runs one job, as the supervisor sees it."""

from __future__ import annotations

import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_LOG_HEAD, _LOG_TAIL = 16_000, 48_000
_STACK_SECONDS = 0.5
# To isolate itself and import MindSpore, which is not part of its job's time.
_START_SECONDS = 240
_FRESH_START = (
    "import sys; sys.path[0] = sys.argv[1]; import importlib; "
    "importlib.import_module(sys.argv[2] + '.start').main(sys.argv[3])"
)


class Worker:
    """`private` are the supervisor's file descriptors, which the user's code must not hold."""

    def __init__(self, job: dict[str, Any], home: str, private: Sequence[int], forks: bool) -> None:
        self._home = home
        self._mirror = os.path.join(home, "mirror")
        self._since = time.monotonic()
        self._is_ready = False
        self._exit: int | None = None
        self._timed_out = False
        self._head = self._tail = b""
        self._left_out = 0
        self._process: subprocess.Popen[bytes] | None = None
        with open(os.path.join(home, "job"), "w", encoding="ascii") as file:
            json.dump({**job, "mirror": self._mirror}, file)
        self._pipe, output = os.pipe()
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        if forks:
            self._pid = self._fork(output, [*private, self._pipe])
        else:
            self._pid = self._spawn(output)
        os.close(output)

    def _fork(self, output: int, private: Sequence[int]) -> int:
        pid = os.fork()
        if pid:
            return pid
        try:
            os.setsid()
            for number in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)
            os.dup2(output, 1)
            os.dup2(output, 2)
            for descriptor in (*private, output):
                os.close(descriptor)
            importlib.import_module(".start", __package__).main(self._home)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _spawn(self, output: int) -> int:
        above = os.path.dirname(os.path.dirname(__file__))
        command = [sys.executable, "-u", "-c", _FRESH_START, above, str(__package__), self._home]
        self._process = subprocess.Popen(
            command, stdout=output, stderr=output, start_new_session=os.name == "posix"
        )
        return self._process.pid

    def follow_output(self) -> None:
        self._reader.start()

    def _read_output(self) -> None:
        for piece in iter(lambda: os.read(self._pipe, 1 << 16), b""):
            room = _LOG_HEAD - len(self._head)
            self._head += piece[:room]
            tail = self._tail + piece[room:]
            self._left_out += max(len(tail) - _LOG_TAIL, 0)
            self._tail = tail[-_LOG_TAIL:]
        os.close(self._pipe)

    def has_ended(self, wait: bool = False) -> bool:
        if self._exit is None and self._process is not None:
            self._exit = self._process.wait() if wait else self._process.poll()
        elif self._exit is None:
            pid, status = os.waitpid(self._pid, 0 if wait else os.WNOHANG)
            if pid:
                killed = os.WIFSIGNALED(status)
                self._exit = -os.WTERMSIG(status) if killed else os.WEXITSTATUS(status)
        return self._exit is not None

    def is_due(self, seconds: float) -> bool:
        """Whether it has ended, or has had its time."""
        has_ended = self.has_ended()
        if not self._is_ready and os.path.exists(os.path.join(self._home, "ready")):
            self._is_ready, self._since = True, time.monotonic()
        limit = seconds if self._is_ready else _START_SECONDS
        return has_ended or time.monotonic() - self._since > limit

    def time_out(self) -> None:
        """If it is still running, have it write down where."""
        if not self.has_ended():
            self._timed_out = True
            if os.name == "posix" and self._is_ready:
                os.kill(self._pid, signal.SIGUSR2)
                time.sleep(_STACK_SECONDS)

    def kill(self) -> None:
        with suppress(OSError):
            if os.name == "posix":
                os.killpg(self._pid, signal.SIGKILL)
            elif not self.has_ended():
                tree = ["taskkill", "/F", "/T", "/PID", str(self._pid)]
                subprocess.run(tree, capture_output=True, check=False)
        with suppress(OSError):
            if not self.has_ended():
                os.kill(self._pid, getattr(signal, "SIGKILL", signal.SIGTERM))
                self.has_ended(wait=True)

    def result(self) -> dict[str, Any]:
        self._reader.join(2)
        gap = f"\n[... {self._left_out} bytes left out ...]\n" if self._left_out else ""
        log = self._head.decode("utf-8", "replace") + gap + self._tail.decode("utf-8", "replace")
        lines = self._text("events").split("\n")[:-1]
        ending = None
        if self._exit is not None and self._exit < 0:
            with suppress(ValueError):
                ending = signal.Signals(-self._exit).name
        return {
            "events": [json.loads(line) for line in lines],
            "exit": self._exit,
            "signal": ending,
            "timed_out": self._timed_out,
            "stack": self._text("stack"),
            "log": log,
            "mirror": self._mirror,
            "has_started": self._is_ready,
            "isolation": json.loads(self._text("isolation") or "{}"),
        }

    def _text(self, name: str) -> str:
        try:
            with open(os.path.join(self._home, name), encoding="utf-8", errors="replace") as file:
                return file.read()
        except OSError:
            return ""
