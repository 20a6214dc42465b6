"""`for` and `while`. Rounds are followed exactly until one changes nothing that matters."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msls.interpreter.facts.python import LoopedOverDynamicSize
from msls.interpreter.python import expressions, targets
from msls.interpreter.python.branching import MAX_UNROLLING
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.rounds import Rounds
from msls.syntax import tree
from msls.values.base import Value
from msls.values.dimensions import Polynomial
from msls.values.join import join
from msls.values.pictures import DRAWN_AT_RANDOM, Drawn, Picture
from msls.values.plain import Const, Lazy, Range, stream_of
from msls.values.sequences import any_element, elements
from msls.values.widening import is_like

_MAX_WHILE_ROUNDS = 64
# Of a loop that is too long to follow to its end, and has not settled by then.
_FIRST_ROUNDS = 3
# Skipping fewer rounds than this saves nothing.
_FEWEST_SKIPPED = 3


def execute_for(machine: Machine, node: tree.For) -> bool:
    iterable = machine.evaluate(node.iterable)
    if isinstance(iterable, Lazy) and isinstance(iterable.count, Polynomial):
        machine.emit(LoopedOverDynamicSize(machine.site(node), iterable.count))
    rounds = Rounds(machine, node)

    def enter(element: Value) -> Callable[[], None]:
        return lambda: targets.assign(machine, node.target, element)

    known = iterable.numbers if isinstance(iterable, Range) else elements(iterable).items
    rounds.length = None if known is None else len(known)
    if stream := stream_of(iterable):
        rounds.length, rounds.is_over_data = stream.length, True
        machine.note_loop(node, stream)
    if known is None or not _follow_for(machine, rounds, known, enter):
        # A data set has rows, so no test stands between the loop and what its body does.
        is_entered = stream is not None and stream.length != 0
        machine.frame.forks -= is_entered
        if type(iterable) is Drawn:
            rounds.run_any(_entering_drawn(machine, node))
        else:
            rounds.run_any(enter(any_element(elements(iterable))))
        machine.frame.forks += is_entered
    return rounds.finish()


def _entering_drawn(machine: Machine, node: tree.For) -> Callable[[], None]:
    """Any round of a loop over augmentations finds the pictures as the first does."""
    scope = machine.frame.scope
    pictures = {name: value for name, value in scope.slots.items() if type(value) is Picture}

    def enter() -> None:
        for name, picture in pictures.items():
            machine.heap.write(scope, name, picture)
        targets.assign(machine, node.target, DRAWN_AT_RANDOM)

    return enter


def _follow_for(
    machine: Machine,
    rounds: Rounds,
    known: Sequence[Value] | range,
    enter: Callable[[Value], Callable[[], None]],
) -> bool:
    """Whether that was all of the loop. The last of like elements always gets its round."""

    def element(place: int) -> Value:
        found = known[place]
        return Const(found) if isinstance(found, int) else found

    count, place, last_alike, followed = len(known), 0, 0, 0
    while place < count and rounds.goes_on:
        is_endless = count - place > MAX_UNROLLING and followed >= _FIRST_ROUNDS
        if machine.budget.steps < 0 or is_endless:
            return False
        rounds.run(enter(element(place)))
        followed += 1
        last_alike = count - 1 if isinstance(known, range) else max(last_alike, place)
        while last_alike + 1 < count and is_like(element(place), element(last_alike + 1)):
            last_alike += 1
        skipped = last_alike - place - 1
        if skipped >= _FEWEST_SKIPPED and rounds.is_worth_skipping(skipped):
            any_one = join(element(place + 1), element(last_alike - 1))
            place += skipped * rounds.skip(enter(any_one), skipped)
        place += 1
    return True


def execute_while(machine: Machine, node: tree.While) -> bool:
    rounds = Rounds(machine, node)
    if not _follow_while(machine, node, rounds):
        rounds.run_any()
    return rounds.finish()


def _follow_while(machine: Machine, node: tree.While, rounds: Rounds) -> bool:
    # `while True` ends by a `break`, and one round stands for all.
    for done in range(0 if isinstance(node.test, tree.Constant) else _MAX_WHILE_ROUNDS):
        holds, test = expressions.truth(machine, node.test)
        if holds is False:
            return True
        if machine.follow_run_time_while(node, test, rounds):
            return True
        if holds is None or machine.budget.steps < 0:
            return False
        if rounds.has_cost_much(done) and rounds.skip():
            return True
        rounds.run()
        if not rounds.goes_on:
            return True
    return False
