"""When the collector runs. Left to itself, it takes a fifth of a check."""

from __future__ import annotations

import gc
from itertools import cycle

# What outlives its run is mostly trees, which are many small objects and are seldom garbage.
_GENERATIONS = cycle(([0] * 5 + [1]) * 40 + [2])
_WORTH_COLLECTING = 3000


def collect_garbage_rarely() -> None:
    gc.set_threshold(1_000_000, 20, 20)


def collect_last_run() -> None:
    """What a run made is garbage once it ends, and is then looked at just once."""
    if gc.get_count()[0] > _WORTH_COLLECTING:
        gc.collect(next(_GENERATIONS))
