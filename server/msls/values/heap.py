"""Every change to an object goes through here, so that paths can be tried and joined."""

from __future__ import annotations

from typing import NamedTuple

from msls.values.base import Unknown, Value
from msls.values.join import join
from msls.values.objects import Object, Scope, Slot, clock
from msls.values.plain import Scalar

_Place = tuple[Object, Slot]


class _Arrival(NamedTuple):
    time: int
    changed: dict[_Place, Value | None]


class Change(NamedTuple):
    target: Object
    name: Slot
    old: Value | None
    new: Value | None


class Heap:
    def __init__(self) -> None:
        self.trail: list[tuple[Object, Slot, Value | None]] = []
        # A scope born after the innermost junction opened is never rewound, so needs no trail.
        self.floor = 0
        # When the oldest object was born that has changed since this was last set.
        self.oldest_changed = 0

    def write(self, target: Object, name: Slot, value: Value | None) -> None:
        """Set a slot, or clear it with None."""
        old = target.slots.get(name)
        if old is value:
            return
        if target.born < self.floor or not isinstance(target, Scope):
            self.trail.append((target, name, old))
        self.store(target, name, value)

    def store(self, target: Object, name: Slot, value: Value | None) -> None:
        """As `write`, but for good."""
        if target.born < self.oldest_changed:
            self.oldest_changed = target.born
        if target.fingerprint is not None:
            target.note_change()
        if value is None:
            target.slots.pop(name, None)
        else:
            target.slots[name] = value


class Junction:
    """A point where paths that left from one state meet again.

    Each path that gets there calls `arrive`; `rewind` goes back to try another; `close` leaves
    the join of all arrivals. Junctions nest, and each must be closed.
    """

    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._mark = len(heap.trail)
        self._outer_floor = heap.floor
        self.opened = heap.floor = next(clock)
        self._arrivals: list[_Arrival] = []
        self._initial: dict[_Place, Value | None] = {}

    def arrive(self) -> None:
        changed, initial, opened = {}, self._initial, self.opened
        for target, name, old in self._heap.trail[self._mark :]:
            if target.born < opened or not isinstance(target, Scope):
                place = target, name
                initial.setdefault(place, old)
                changed[place] = target.slots.get(name)
        self._arrivals.append(_Arrival(next(clock), changed))

    def changes(self) -> list[Change]:
        """What the current path has made of the objects that are older than the junction."""
        initial: dict[_Place, Value | None] = {}
        for target, name, old in self._heap.trail[self._mark :]:
            if target.born < self.opened:
                initial.setdefault((target, name), old)
        found = (Change(t, name, old, t.slots.get(name)) for (t, name), old in initial.items())
        return [change for change in found if change.new is not change.old]

    def rewind(self) -> None:
        """Objects born on the abandoned path keep their state: only that path can see them."""
        trail = self._heap.trail
        if len(trail) == self._mark:
            return
        recent = trail[self._mark :]
        for target, name, old in reversed(recent):
            if target.born < self.opened:
                self._heap.store(target, name, old)
        trail[self._mark :] = [entry for entry in recent if entry[0].born > self.opened]

    def close(self, arriving: bool, marks: int = 0) -> bool:
        """Whether any path got here. `arriving` says that the current one does.

        `marks` go on each flag that the paths set differently.
        """
        heap = self._heap
        if self._arrivals:
            if arriving:
                self.arrive()
            self.rewind()
            for slot, initial in self._initial.items():
                target, name = slot
                # A name bound on one path only keeps that value: the other path cannot read it.
                joined = None
                for time, changed in self._arrivals:
                    value = changed.get(slot, initial) if time > target.born else None
                    if value is not None and value is not joined:
                        joined = value if joined is None else join(joined, value)
                if marks and isinstance(joined, (Scalar, Unknown)) and joined is not initial:
                    joined = joined.with_marks(joined.marks | marks)
                heap.write(target, name, joined)
        heap.floor = self._outer_floor
        return arriving or bool(self._arrivals)

    def abandon(self) -> None:
        """Close, leaving the state as it was when the junction opened."""
        self.rewind()
        del self._heap.trail[self._mark :]
        self._heap.floor = self._outer_floor
