"""A live runner, which keeps MindSpore imported from one check to the next."""

from __future__ import annotations

import json
import os
import queue
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from msls.text.language import Text
from msls.verify import runner
from msls.verify.host import children
from msls.verify.host.place import Place
from msls.verify.outcome import CancelledError, UnavailableError
from msls.verify.runner.mirror import remove_tree

# However short the timeout, starting gets this long.
_CONNECT_SECONDS = 30
_IMPORT_SECONDS = 180
# For sending the files, starting a worker and clearing up.
_SPARE_SECONDS = 360
_LEAVE_SECONDS = 10
_POLL_SECONDS = 0.1
_MAX_LINE = 1 << 28
_KEPT_SESSIONS = 2

_NOT_STARTED = Text("`{python}` could not be started: {why}", "无法启动 `{python}`：{why}")
_NOT_REACHED = Text(
    "`{python}` could not be started on {host}: {why}", "无法在 {host} 上启动 `{python}`：{why}"
)
_NOT_IMPORTED = Text(
    "`{python}` could not import MindSpore: {why}", "`{python}` 无法导入 MindSpore：{why}"
)
_LOST = Text("the connection to {host} was lost: {why}", "与 {host} 的连接已断开：{why}")
_BROKE = Text("the process of `{python}` broke down: {why}", "`{python}` 的进程异常中止：{why}")
_SILENT = Text("it gave no answer in {seconds:g} s", "{seconds:g} 秒内没有响应")


def _runner_modules() -> dict[str, str]:
    top = Path(runner.__file__).parent
    return {path.relative_to(top).as_posix(): path.read_text("utf-8") for path in top.rglob("*.py")}


class Session:
    """Its methods raise UnavailableError and CancelledError, and leave it closed when they do."""

    def __init__(self, place: Place, cancel: threading.Event, patience: float) -> None:
        self.place = place
        # The accelerators that have computed something, each with its card.
        self.working_devices: set[tuple[str, int | None]] = set()
        # A driver may take a mount namespace for another container, and refuse it the card.
        self.avoids_overlay = False
        self._replies: queue.Queue[dict[str, Any] | None] = queue.Queue()
        self._requests: queue.Queue[object] = queue.Queue()
        self._noise: deque[str] = deque(maxlen=200)
        self._scratch: str | None = None
        try:
            self._process = subprocess.Popen(
                place.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                # Ctrl-C is for msls, which then lets the runner clear up.
                start_new_session=os.name == "posix",
            )
        except OSError as error:
            why = error.strerror
            raise UnavailableError(_NOT_STARTED.format(python=place.python, why=why)) from None
        self._noise_reader = threading.Thread(
            target=self._read_noise, args=(self._process.stderr,), daemon=True
        )
        self._noise_reader.start()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()
        threading.Thread(target=self._write, args=(self._process.stdin,), daemon=True).start()
        self._requests.put(_runner_modules())
        failure = _NOT_REACHED if place.host else _NOT_STARTED
        self._scratch = self._await(max(patience, _CONNECT_SECONDS), cancel, failure)["scratch"]
        ready = self._await(max(patience, _IMPORT_SECONDS), cancel, _NOT_IMPORTED)
        self.mindspore: str = ready["mindspore"]
        self.default_device: str = ready["device"]
        self.machine: dict[str, Any] = ready

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, request: dict[str, Any], cancel: threading.Event) -> list[dict[str, Any]]:
        self._requests.put(request)
        limit = (request["timeout"] + _SPARE_SECONDS) * len(request["jobs"])
        reply = self._await(limit, cancel, _LOST if self.place.host else _BROKE)
        return list(reply["results"])

    def close(self) -> None:
        """The end of its input tells the runner to clear up, here or on the other side."""
        self._requests.put(None)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_LEAVE_SECONDS if self._scratch else 1)
        children.end(self._process)
        if self._scratch and self.place.host is None:
            remove_tree(self._scratch)

    def _await(self, seconds: float, cancel: threading.Event, failure: Text) -> dict[str, Any]:
        try:
            reply = self._next_reply(seconds, cancel)
        except BaseException:
            self.close()
            raise
        if reply and "error" not in reply:
            return reply
        self.close()
        self._noise_reader.join(1)
        log = "".join(self._noise) + (reply or {}).get("error", "")
        why = children.last_words(log, self._process.returncode)
        if reply == {}:
            why = _SILENT.format(seconds=seconds)
        place = self.place
        raise UnavailableError(failure.format(python=place.python, host=place.host, why=why), log)

    def _next_reply(self, seconds: float, cancel: threading.Event) -> dict[str, Any] | None:
        """None once the runner has gone, and empty if it is silent."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if cancel.is_set():
                raise CancelledError
            with suppress(queue.Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
        return {}

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            for request in iter(self._requests.get, None):
                stream.write(json.dumps(request).encode("ascii") + b"\n")
                stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        mark = runner.MARK.encode()
        with suppress(OSError, ValueError), stream:
            for line in iter(lambda: stream.readline(_MAX_LINE), b""):
                if line.startswith(mark):
                    self._replies.put(json.loads(line[len(mark) :]))
        self._replies.put(None)

    def _read_noise(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            for line in iter(lambda: stream.readline(2000), b""):
                self._noise.append(line.decode("utf-8", "replace"))


class Sessions:
    """The idle sessions. Each is lent to one check at a time."""

    def __init__(self) -> None:
        self._idle: list[Session] = []
        self._lock = threading.Lock()

    @contextmanager
    def at(self, place: Place, cancel: threading.Event, patience: float) -> Iterator[Session]:
        session = self._take(place) or Session(place, cancel, patience)
        try:
            yield session
        finally:
            with self._lock:
                self._idle += [session] * session.is_alive
                surplus, self._idle = self._idle[:-_KEPT_SESSIONS], self._idle[-_KEPT_SESSIONS:]
            for each in surplus:
                each.close()

    def _take(self, place: Place) -> Session | None:
        with self._lock:
            for session in self._idle:
                if session.place == place and session.is_alive:
                    self._idle.remove(session)
                    return session
        return None

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for session in idle:
            session.close()
