"""The one thread that analyses. The engine is not thread-safe, and must not block the loop."""

from __future__ import annotations

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

from msls.engine.garbage import collect_last_run
from msls.engine.stack import start_deep_thread

Result = TypeVar("Result")

# Hints and hovers are asked for just after the diagnostics.
_IDLE_SECONDS = 0.04


class _Interrupted(BaseException):
    """No `Exception`, as the engine survives those."""


class Priority(IntEnum):
    """A job gives way to any of a lower number, and later starts again from its beginning."""

    URGENT = 0
    BACKGROUND = 1
    IDLE = 2
    LAST = 3


class _Job(NamedTuple):
    work: Callable[[], Any]
    future: asyncio.Future[Any]
    priority: Priority


class Worker:
    def __init__(self) -> None:
        self._queues: list[deque[_Job]] = [deque() for _ in Priority]
        self._has_work = threading.Semaphore(0)
        self._current: _Job | None = None
        start_deep_thread(self._serve, "analysis")

    def run(
        self, work: Callable[[], Result], priority: Priority = Priority.URGENT
    ) -> asyncio.Future[Result]:
        """Jobs run in order, and cancelling the future drops one at its next checkpoint."""
        job = _Job(work, asyncio.get_running_loop().create_future(), priority)
        self._queues[priority].append(job)
        self._has_work.release()
        return job.future

    @property
    def is_busy(self) -> bool:
        return self._current is not None

    def checkpoint(self) -> None:
        job = self._current
        if job and (job.future.cancelled() or any(self._queues[: job.priority])):
            raise _Interrupted

    def _serve(self) -> None:
        while True:
            # The collector holds up the event loop too, so it waits until the answer is out.
            if not self._has_work.acquire(timeout=_IDLE_SECONDS):
                collect_last_run()
                self._has_work.acquire()
            self._do(next(filter(None, self._queues)).popleft())

    def _do(self, job: _Job) -> None:
        if job.future.cancelled():
            return
        self._current = job
        try:
            _settle(job.future, job.future.set_result, job.work())
        except _Interrupted:
            self._queues[job.priority].appendleft(job)
            self._has_work.release()
        except Exception as error:
            _settle(job.future, job.future.set_exception, error)
        finally:
            self._current = None


def _settle(future: asyncio.Future[Any], setter: Callable[[Any], None], value: object) -> None:
    def settle() -> None:
        if not future.done():
            setter(value)

    with suppress(RuntimeError):  # The loop has closed.
        future.get_loop().call_soon_threadsafe(settle)
