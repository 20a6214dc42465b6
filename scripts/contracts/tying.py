"""Finds sizes, ranks and lengths that are tied: none may change alone, but all may together."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from trial import Changes, Trial

from samples import is_tensor, kind_of

# A tensor's slot and one of its axes, or an int's slot and None.
Size = tuple[str, Any]
_MOST_GROUPS = 40


def _resized(trial: Trial, sizes: tuple[Size, ...], size: int) -> Changes:
    changes: dict[str, Any] = {}
    for slot, axis in sizes:
        array = changes.get(slot, trial.values[slot])
        shape = () if axis is None else array.data.shape
        changes[slot] = (
            size if axis is None else array.shaped((*shape[:axis], size, *shape[axis + 1 :]))
        )
    return changes


def _groups(places: list[Any]) -> Iterator[tuple[Any, ...]]:
    """The smallest first. Many tensors of one shape are tied axis by axis."""
    sized = [
        itertools.islice(itertools.combinations(places, count), _MOST_GROUPS) for count in (2, 3, 4)
    ]
    yield from dict.fromkeys(itertools.chain(*sized[:2], _by_axis(places), sized[2]))
    if len(places) > 4:
        yield tuple(places)


def _by_axis(places: list[Any]) -> Iterator[tuple[Any, ...]]:
    for axis in range(5):
        group = tuple(place for place in places if place[1:] == (axis,))
        if len(group) > 3:
            yield group


def tied_sizes(trial: Trial) -> Iterator[dict[str, Any]]:
    by_size: dict[int, list[Size]] = {}
    for slot, value in trial.values.items() if trial.tensors else ():
        sizes = enumerate(value.data.shape) if is_tensor(value) else [(None, value)]
        for axis, size in sizes:
            if type(size) is int and (axis is None) < size < 600:
                by_size.setdefault(size, []).append((slot, axis))
    for size, places in by_size.items():
        bound = [
            place
            for place in places
            if all(trial.run(_resized(trial, (place,), n), "tie") for n in (size + 1, size * 2))
        ]
        for group in _groups(bound) if size > 1 else ():
            if set(group) <= set(bound) and not trial.run(_resized(trial, group, size + 1), "tie"):
                bound = [place for place in bound if place not in group]
                yield _tie(trial, group, size)


def _tie(trial: Trial, group: tuple[Size, ...], size: int) -> dict[str, Any]:
    alone = [_resized(trial, (place,), size + 1) for place in group]
    return {
        "sizes": group,
        "failures": [trial.run(changes, "tie") for changes in alone],
        "broadcasts": any(not trial.run(_resized(trial, (p,), 1), "tie") for p in group),
        "rescuers": sorted({slot for each in alone[:2] for slot in trial.rescuers(each, "tie")}),
    }


def _count(value: Any) -> int:
    """A tensor's rank, or the length of a sequence that holds no tensors."""
    if is_tensor(value):
        return int(value.data.ndim)
    is_sequence = kind_of(value) in ("tuple", "list") and not any(map(is_tensor, value))
    return len(value) if is_sequence else 0


def _recounted(value: Any, way: str) -> list[Any]:
    items = value.data.shape if is_tensor(value) else value
    if way != "longer":
        changed = [items[1:] if way == "without first" else items[:-1]]
    else:
        extras = (1,) if is_tensor(value) else (items[-1], 0, 1, len(items))
        changed = [type(items)([*items, extra]) for extra in extras]
    return [value.shaped(each) if is_tensor(value) else each for each in changed]


def tied_counts(trial: Trial) -> Iterator[dict[str, Any]]:
    """Only of slots in which no other rank or length passed."""
    by_count: dict[int, list[str]] = {}
    for slot, passed in trial.passed.items():
        count = _count(trial.values[slot])
        own = ("rank 0", f"length {count}")
        if count and not any(e.startswith(("rank", "length")) and e not in own for e in passed):
            by_count.setdefault(count, []).append(slot)
    for count, slots in by_count.items():
        ways = ("longer", "without first", "without last")[: 3 if count > 1 else 1]
        found: list[tuple[str, ...]] = []
        for group in _groups(slots):
            if not any(set(smaller) <= set(group) for smaller in found) and any(
                trial.run(dict(zip(group, values)), "count") is None
                for way in ways
                for values in itertools.islice(
                    itertools.product(*(_recounted(trial.values[s], way) for s in group)), 16
                )
            ):
                found.append(group)
                alone = [{slot: _recounted(trial.values[slot], "longer")[0]} for slot in group]
                yield {
                    "slots": group,
                    "failures": [trial.run(changes, "count") for changes in alone],
                    "rescuers": sorted({s for c in alone[:2] for s in trial.rescuers(c, "tie")}),
                }
