"""Makes a seed with large sizes small, so that a probe takes no longer than any other."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from seeds import Arguments, Seed

from samples import Array

_SMALL = 20
_REPLACEMENTS = (8, 16, 12, 6, 10, 14, 18)


def _sizes(value: Any) -> Iterator[int]:
    if isinstance(value, Array):
        yield from value.data.shape
    elif isinstance(value, (tuple, list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _sizes(item)
    elif type(value) is int:
        yield value


def _replaced(value: Any, old: int, new: int) -> Any:
    if isinstance(value, Array):
        return value.shaped(tuple(new if size == old else size for size in value.data.shape))
    if isinstance(value, (Seed, Arguments)):
        return type(value)(*(_replaced(item, old, new) for item in value))
    if type(value) is dict:
        return {key: _replaced(item, old, new) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(_replaced(item, old, new) for item in value)
    return new if type(value) is int and value == old else value


def shrunk(seed: Seed, runs: Callable[[Seed], bool]) -> Seed:
    """Sizes that were equal stay so, and those that differed still do."""
    for old in sorted({size for size in _sizes(seed) if size > _SMALL}, reverse=True)[:6]:
        taken = set(_sizes(seed))
        smaller = [_replaced(seed, old, new) for new in _REPLACEMENTS if new not in taken]
        seed = next(filter(runs, smaller[:2]), seed)
    return seed
