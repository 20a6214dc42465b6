"""Imports MindSpore once, and then gives each job a process and a mirror of its own.

It lives as long as its standard input: when that ends, by a cancel or a lost connection, it takes
its workers and its scratch folder with it.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import queue
import signal
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from typing import Any, NoReturn

from . import MARK, machine, processes
from .isolation import guard
from .mirror import remove_tree
from .worker import Worker

_IDLE_SECONDS = 900
_POLL_SECONDS = 0.004
# With these MindSpore only pretends to run.
_PRETENDING = ("MS_SIMULATION_LEVEL", "MS_DEV_PRECOMPILE_ONLY")


class Supervisor:
    def __init__(self, scratch: str) -> None:
        self._scratch = os.path.realpath(scratch)
        self._requests: queue.Queue[bytes] = queue.Queue()
        self._workers: list[Worker] = []
        self._forks = False
        # Held while anything is being made that leaving would have to clear away.
        self._making = threading.RLock()
        self._input, self._output = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def serve(self) -> NoReturn:
        try:
            self._start()
            while True:
                self._send(self._answer(json.loads(self._requests.get(timeout=_IDLE_SECONDS))))
        except (queue.Empty, BrokenPipeError):
            pass
        except Exception:
            self._send({"error": traceback.format_exc()})
        finally:
            self._leave()

    def _start(self) -> None:
        os.chdir(self._scratch)
        for name in _PRETENDING:
            os.environ.pop(name, None)
        processes.adopt_orphans()
        threading.Thread(target=self._listen, daemon=True).start()
        self._send({"scratch": self._scratch})
        mindspore = importlib.import_module("mindspore")
        for name in (".start", ".job"):
            importlib.import_module(name, __package__)
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self._leave())
        device = mindspore.get_context("device_target")
        # Forking is known to work only there. Elsewhere each worker imports MindSpore anew.
        self._forks = processes.IS_LINUX and device == "CPU"
        if self._forks:
            guard.install()
        # A forked worker would otherwise copy every page that a collection touches.
        gc.freeze()
        self._send({"mindspore": mindspore.__version__, "device": device, **machine.facts()})

    def _listen(self) -> None:
        pieces = []
        with suppress(OSError):
            for piece in iter(lambda: os.read(self._input, 1 << 20), b""):
                pieces.append(piece)
                if piece.endswith(b"\n"):
                    self._requests.put(b"".join(pieces))
                    pieces = []
        self._leave()

    def _send(self, message: dict[str, Any]) -> None:
        with open(self._output, "wb", closefd=False) as stream:
            stream.write(f"\n{MARK}{json.dumps(message)}\n".encode("ascii"))

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        jobs = request["jobs"]
        groups = [jobs] if request["together"] else [[job] for job in jobs]
        return {"results": [result for group in groups for result in self._run(request, group)]}

    def _run(self, request: dict[str, Any], jobs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        private = (self._input, self._output)
        with self._making:
            folder = tempfile.mkdtemp(dir=self._scratch)
            with open(os.path.join(folder, "files"), "w", encoding="ascii") as file:
                json.dump(request["files"], file)
            for number, job in enumerate(jobs):
                home = os.path.join(folder, str(number))
                os.mkdir(home)
                self._workers.append(Worker(job, home, private, self._forks))
        for worker in self._workers:
            worker.follow_output()
        # Each is asked each time, as that is how it notices that its time has begun.
        while sum(not worker.is_due(request["timeout"]) for worker in self._workers):
            time.sleep(_POLL_SECONDS)
        for worker in self._workers:
            worker.time_out()
        with self._making:
            ended = self._end_workers()
        results = [worker.result() for worker in ended]
        remove_tree(folder)
        return results

    def _end_workers(self) -> list[Worker]:
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.kill()
        processes.end_children()
        return workers

    def _leave(self) -> NoReturn:
        try:
            self._making.acquire()
            self._end_workers()
            os.chdir(os.path.dirname(self._scratch))
            remove_tree(self._scratch)
        finally:
            os._exit(0)


def main(scratch: str) -> NoReturn:
    sys.argv = [""]
    Supervisor(scratch).serve()
