"""Room for deep recursion: nested calls in the analysed code become nested calls here."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_RECURSION_LIMIT = 8000
# Just over a power of two, so that nearly half of the block is left for other frames.
_WORDS = 2**16 + 1


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))


def with_deep_stack(work: Callable[[], Result]) -> Result:
    """From 3.11, Python maps and unmaps memory each time that its frames cross a 16 KB block.

    One large frame makes it map a large block, which the frames below then share. Without it, a
    training script takes eight times the page faults, and half as much time again.
    """
    return work()


with_deep_stack.__code__ = with_deep_stack.__code__.replace(co_stacksize=_WORDS)
