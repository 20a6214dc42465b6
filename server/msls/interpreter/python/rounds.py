"""The three ways to run a loop's body: one exact round, any round, and many that are alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from msls.interpreter.python import targets
from msls.interpreter.python.branching import MAX_UNROLLING, explore
from msls.interpreter.python.frames import Loop
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS
from msls.values.heap import Change, Junction
from msls.values.join import join
from msls.values.objects import Object, Slot
from msls.values.plain import TupleValue
from msls.values.widening import added_items, widened

# In steps. Rounds that cost less than `_CHEAP` may compute a size, and are skipped only if nothing
# at all is lost. Those that cost more than `_COSTLY` are, even if a shape is then forgotten.
_TRIVIAL = 40
_CHEAP = 300
_COSTLY = 3000
_MAX_TRIALS = 3

_Slots = dict[tuple[Object, Slot], Value]


class _Round(NamedTuple):
    changes: list[Change]
    steps: int


def _nothing() -> None:
    pass


class Rounds:
    """`enter` sets a round up. Once `goes_on` is false, no path gets to another round."""

    def __init__(self, machine: Machine, node: tree.For | tree.While) -> None:
        self._machine = machine
        self._node = node
        self._exits = Junction(machine.heap)
        self._last, self._last_steps = self._exits, 0
        self._may_skip = True
        self.goes_on = True
        self.length: int | None = None
        self.is_over_data = False
        machine.frame.forks += 1

    def finish(self) -> bool:
        """Whether control reaches the statement after the loop."""
        goes_on = self.goes_on and self._machine.execute(self._node.otherwise)
        self._machine.frame.forks -= 1
        return self._exits.close(goes_on)

    def run(self, enter: Callable[[], None] = _nothing) -> None:
        machine = self._machine
        steps, junction = machine.budget.steps, Junction(machine.heap)
        enter()
        self.goes_on = self._run_body(self._exits)
        junction.close(True)
        self._last, self._last_steps = junction, steps - machine.budget.steps

    def run_any(self, enter: Callable[[], None] = _nothing) -> None:
        """One round that stands for any number, even none."""
        if self.goes_on:
            targets.forget_assigned(self._machine, self._node.body)
            enter()
            explore(self._machine, UNKNOWN, [lambda: self._run_body(self._exits), lambda: True])

    def has_cost_much(self, count: int) -> bool:
        """For a loop of unknown length, what `count` rounds have cost must do as a guess."""
        return self._may_skip and count * self._last_steps > _CHEAP

    def is_worth_skipping(self, count: int) -> bool:
        return self._may_skip and self.goes_on and count * self._last_steps > _TRIVIAL

    def skip(self, enter: Callable[[], None] = _nothing, count: int | None = None) -> bool:
        """Pass over `count` rounds like the last one, unless that would lose too much.

        What the last round changed is widened. A silent trial of a round with those values then
        shows whether the rounds depend on them: it takes other branches, or follows less.
        """
        last = _Round(self._last.changes(), self._last_steps)
        state = _widened(last.changes)
        if state is None:
            return False
        is_cheap = count is not None and count * last.steps <= _CHEAP
        is_costly = count is None or count > MAX_UNROLLING or count * last.steps > _COSTLY
        for _ in range(0 if is_cheap and self._forgets(last, state) else _MAX_TRIALS):
            trial = self._try(enter, state)
            wider, branches = _widened(trial.changes), trial.steps != last.steps
            follows_less = trial.steps < last.steps and (count or 0) <= MAX_UNROLLING
            if follows_less or (is_cheap and branches) or (wider is None and not is_costly):
                break
            if wider is None:
                wider = {(c.target, c.name): _joined(c) for c in trial.changes}
            if not any(_is_wider(change, wider) for change in trial.changes):
                self._pass_over(enter, last, {**state, **wider}, branches, count)
                return True
            if is_cheap and self._forgets(trial, wider):
                break
            state.update(wider)
        self._may_skip = False
        return False

    def _forgets(self, after: _Round, state: _Slots) -> bool:
        """Whether `state` knows less than the round left, the loop's own variables apart."""
        own = {each.id for each in targets_of(self._node) if isinstance(each, tree.Name)}
        return any(
            name not in own and state[target, name] is not new
            for target, name, _, new in after.changes
        )

    def _pass_over(
        self,
        enter: Callable[[], None],
        last: _Round,
        state: _Slots,
        branches: bool,
        count: int | None,
    ) -> None:
        for target, name, old, new in last.changes if count and not branches else ():
            # The length of a list of outputs is a size once they are stacked.
            grown, longer = len(added_items(old, new)) * (count or 0), state[target, name]
            if (
                0 < grown < MAX_ITEMS
                and isinstance(new, TupleValue)
                and isinstance(longer, TupleValue)
            ):
                state[target, name] = TupleValue((*(new.items or ()), *[longer.element] * grown))
        self._write(state)
        if branches:
            # Those branches have yet to be checked, and must not be held against the state that
            # only other rounds have.
            self.run_any(enter)
            self._write(state)

    def _write(self, state: _Slots) -> None:
        for (target, name), value in state.items():
            self._machine.heap.write(target, name, value)

    def _try(self, enter: Callable[[], None], state: _Slots) -> _Round:
        machine, frame = self._machine, self._machine.frame
        whole = Junction(machine.heap)
        self._write(state)
        steps, junction = machine.budget.steps, Junction(machine.heap)
        leaving = frame.exit, list(frame.returns), frame.returned_directly
        frame.exit = None
        with machine.silenced():
            exits = Junction(machine.heap)
            enter()
            exits.close(self._run_body(exits))
        frame.exit, frame.returns, frame.returned_directly = leaving
        trial = _Round(junction.changes(), steps - machine.budget.steps)
        junction.close(True)
        whole.abandon()
        return trial

    def _run_body(self, exits: Junction) -> bool:
        machine = self._machine
        repeats = Junction(machine.heap)
        machine.frame.loops.append(Loop(exits, repeats, self._node, self.length, self.is_over_data))
        reaches_end = machine.execute(self._node.body)
        machine.frame.loops.pop()
        return repeats.close(reaches_end)


def _widened(changes: list[Change]) -> _Slots | None:
    """None if one of the changes matters."""
    state = {}
    for target, name, old, new in changes:
        if (value := widened(old, new)) is None:
            return None
        state[target, name] = value
    return state


def _joined(change: Change) -> Value:
    old, new = change.old or UNKNOWN, change.new or UNKNOWN
    return widened(change.old, change.new) or join(old, new)


def _is_wider(change: Change, state: _Slots) -> bool:
    """Whether the next round would start from less than this one knew."""
    old = change.old
    return old is not None and widened(state[change.target, change.name], old) is not old
