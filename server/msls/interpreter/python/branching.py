"""Deciding conditions, and following both ways where one is not known."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msls.interpreter.python import attributes
from msls.interpreter.python.machine import Machine
from msls.values.arguments import Native
from msls.values.base import Mark, Value
from msls.values.constants import truth_of
from msls.values.heap import Junction
from msls.values.join import join_all
from msls.values.objects import CONTENT, Bound, Class, External, Function, Instance, is_fully_known
from msls.values.plain import TupleValue, marked

MAX_UNROLLING = 256


def decide(machine: Machine, value: Value) -> bool | None:
    if isinstance(value, (Function, Class, Bound, Native)):
        return True
    if isinstance(value, External):
        return None if machine.bases_of(value.name) is None else True
    if isinstance(value, Instance):
        if CONTENT in value.slots:
            return truth_of(value.slots[CONTENT])
        plain = machine.derives_from_known(value) or is_fully_known(value.mro)
        sized = any(attributes.method_of(machine, value, n) for n in ("__len__", "__bool__"))
        return True if plain and not sized else None
    return truth_of(value)


def unrolled(machine: Machine, content: TupleValue) -> Sequence[Value] | None:
    """The elements, if a loop over them is worth following one by one."""
    limit = MAX_UNROLLING if machine.budget.steps > 0 else 0
    return content.items if content.items is not None and len(content.items) <= limit else None


def explore(
    machine: Machine, test: Value, paths: Sequence[Callable[[], bool]], marks: int = 0
) -> bool:
    """Follow each path from the present state, then join those that reach their end.

    What they set differently gets `marks`.
    """
    context = machine.context
    guarded = context._replace(release_guarded=True) if test.marks & Mark.RELEASE else context
    machine.coverage.guards_met += guarded is not context
    machine.frame.forks += 1
    junction = Junction(machine.heap)
    all_arrive = True
    for path in paths:
        junction.rewind()
        machine.context = guarded
        if path():
            junction.arrive()
        else:
            all_arrive = False
    # Where a guarded branch leaves, what follows is the other branch.
    machine.context = context if all_arrive else guarded
    machine.frame.forks -= 1
    return junction.close(False, marks | test.marks & Mark.RELEASE)


def either(machine: Machine, test: Value, *alternatives: Callable[[], Value]) -> Value:
    values: list[Value] = []

    def path(alternative: Callable[[], Value]) -> Callable[[], bool]:
        def run() -> bool:
            values.append(alternative())
            return True

        return run

    explore(machine, test, [path(alternative) for alternative in alternatives])
    return marked(join_all(values), test.marks & Mark.RELEASE)
