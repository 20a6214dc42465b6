"""The one thread that analyses. The engine is not thread-safe, and must not block the loop."""

from __future__ import annotations

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")

# The interpreter recurses deeply, and a thread's default stack is as small as 128 KB on musl.
_STACK_BYTES = 128 * 1024 * 1024


class _Interrupted(BaseException):
    """No `Exception`, as the engine survives those."""


class _Job(NamedTuple):
    work: Callable[[], Any]
    future: asyncio.Future[Any]
    in_background: bool


class Worker:
    def __init__(self) -> None:
        self._urgent: deque[_Job] = deque()
        self._background: deque[_Job] = deque()
        self._has_work = threading.Semaphore(0)
        self._current: _Job | None = None
        usual = threading.stack_size(_STACK_BYTES)
        threading.Thread(target=self._serve, name="analysis", daemon=True).start()
        threading.stack_size(usual)

    def run(
        self, work: Callable[[], Result], in_background: bool = False
    ) -> asyncio.Future[Result]:
        """Jobs run in order, and cancelling the future drops one at its next checkpoint.

        A background job gives way to all others, and then starts again from its beginning.
        """
        job = _Job(work, asyncio.get_running_loop().create_future(), in_background)
        (self._background if in_background else self._urgent).append(job)
        self._has_work.release()
        return job.future

    @property
    def is_busy(self) -> bool:
        return self._current is not None

    def checkpoint(self) -> None:
        job = self._current
        if job and (job.future.cancelled() or (job.in_background and self._urgent)):
            raise _Interrupted

    def _serve(self) -> None:
        while self._has_work.acquire():
            self._do((self._urgent or self._background).popleft())

    def _do(self, job: _Job) -> None:
        if job.future.cancelled():
            return
        self._current = job
        try:
            _settle(job.future, job.future.set_result, job.work())
        except _Interrupted:
            self._background.appendleft(job)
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
