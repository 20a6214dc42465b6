"""Room for deep recursion: nested calls in the analysed code become nested calls here."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_RECURSION_LIMIT = 8000
# A thread's default stack is as small as 128 KB on musl.
_THREAD_BYTES = 128 * 1024 * 1024
# Just over a power of two, so that nearly half of the block is left for other frames.
_WORDS = 2**16 + 1


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))


def start_deep_thread(work: Callable[[], None], name: str) -> None:
    usual = threading.stack_size(_THREAD_BYTES)
    threading.Thread(target=work, name=name, daemon=True).start()
    threading.stack_size(usual)


def with_deep_stack(work: Callable[[], Result]) -> Result:
    """From 3.11, Python maps and unmaps memory each time that its frames cross a 16 KB block.

    One large frame makes it map a large block, which the frames below then share. Without it, a
    training script takes eight times the page faults, and half as much time again.
    """
    return work()


with_deep_stack.__code__ = with_deep_stack.__code__.replace(co_stacksize=_WORDS)
