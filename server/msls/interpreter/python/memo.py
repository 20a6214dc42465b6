"""A call with the same arguments and state as an earlier one is not evaluated again.

Most of a network is the same few blocks, and a training loop calls it over and over. The earlier
call has already given its facts. It counts only if it changed nothing but what it made itself.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, NamedTuple

from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.copying import Copier
from msls.values.fingerprints import Fingerprints
from msls.values.objects import (
    CONTENT,
    Class,
    DictValue,
    External,
    Function,
    Instance,
    ListValue,
    Scope,
    clock,
)

if TYPE_CHECKING:
    from msls.interpreter.python.machine import Machine

# Looking a call up costs about as much as evaluating this many steps.
_FEWEST_STEPS = 4

Reads = dict[tuple[Scope, str], Value]


class _Entry(NamedTuple):
    """A copy of `result` costs `steps` too, so that budgets end alike.

    `doubts` only ever soften findings, so it serves any call that has at least these.
    """

    result: Value
    fingerprint: Hashable
    doubts: int
    began: int
    steps: int
    guards_met: int
    reads: Reads
    read_as: list[Hashable]


class _SharedError(Exception):
    """A result holds what the call did not make, or holds on to the call."""


class _ResultCopier(Copier):
    def __init__(self, began: int) -> None:
        super().__init__()
        self._began = began

    def in_place_of(self, value: Value, depth: int) -> Value | None:
        if isinstance(value, (Instance, ListValue, DictValue)):
            if value.born < self._began:
                raise _SharedError
        elif isinstance(value, (Function, Class)):
            if value.born > self._began:
                raise _SharedError
        elif any(map(_may_change, value.held)):
            raise _SharedError
        return None


def _may_change(value: Value) -> bool:
    """An instance of a library's class that has no attributes, such as an initializer, does not."""
    if isinstance(value, Instance):
        is_bare = not value.attributes and CONTENT not in value.slots and not value.adoptions
        return not (is_bare and isinstance(value.mro[0], External))
    return isinstance(value, Function)


class Memo:
    """`reads` are the variables of outer scopes that the running call has read so far."""

    def __init__(self) -> None:
        self.is_on = True
        self.reads: Reads = {}
        self._entries: dict[Hashable, _Entry] = {}
        self._prints = Fingerprints()

    def call(
        self,
        machine: Machine,
        callee: Value,
        call: Call,
        run: Callable[[], Value],
        by_site: bool = False,
    ) -> Value:
        """`by_site` if what `run` does depends on where the call is written."""
        circumstances = machine.circumstances() if self.is_on else None
        if circumstances is None:
            return run()
        of = self._prints.of
        key = (
            (circumstances, machine.context.essence),
            tuple(map(self._prints.of_object, machine.process.objects)),
            (
                call.site if by_site else call.is_written,
                call.more_positional,
                call.more_keywords,
                *call.keywords,
            ),
            of(callee),
            *map(of, call.values),
        )
        entry = self._entries.get(key)
        if entry is not None and (result := self._replay(machine, entry)) is not None:
            return result
        return self._record(machine, key, run)

    def _replay(self, machine: Machine, entry: _Entry) -> Value | None:
        of = self._prints.of
        if entry.steps >= machine.budget.steps or entry.doubts & ~_doubts(machine):
            return None
        if of(entry.result) != entry.fingerprint:
            return None
        if entry.read_as != [of(scope.slots.get(name, UNKNOWN)) for scope, name in entry.reads]:
            return None
        try:
            result = _ResultCopier(entry.began).copy(entry.result)
        except _SharedError:
            return None
        machine.budget.steps -= entry.steps
        machine.coverage.guards_met += entry.guards_met
        self.reads.update(entry.reads)
        return result

    def _record(self, machine: Machine, key: Hashable, run: Callable[[], Value]) -> Value:
        heap, began = machine.heap, next(clock)
        outer_reads, outer_oldest = self.reads, heap.oldest_changed
        self.reads, heap.oldest_changed = {}, began
        steps, tests, effects = machine.budget.steps, machine.coverage.guards_met, _effects(machine)
        result = run()
        reads = {place: value for place, value in self.reads.items() if place[0].born < began}
        is_pure = heap.oldest_changed == began and _effects(machine) == effects
        outer_reads.update(reads)
        self.reads, heap.oldest_changed = outer_reads, min(outer_oldest, heap.oldest_changed)
        steps -= machine.budget.steps
        if is_pure and steps >= _FEWEST_STEPS and machine.budget.steps > 0:
            of, tests = self._prints.of, machine.coverage.guards_met - tests
            read_as = list(map(of, reads.values()))
            self._entries[key] = _Entry(
                result, of(result), _doubts(machine), began, steps, tests, reads, read_as
            )
        return result


def _effects(machine: Machine) -> Hashable:
    return len(machine.coverage.defined), len(machine.coverage.postponed), machine.effects()


def _doubts(machine: Machine) -> int:
    return machine.context.assumed | machine.frame.is_undecided << 1 | (not machine.is_heard) << 2
