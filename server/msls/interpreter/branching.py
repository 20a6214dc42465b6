"""Deciding conditions, and following both ways where one is not known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msls.interpreter import attributes
from msls.knowledge.api import CELL, PRIMITIVE
from msls.knowledge.effects import Mode
from msls.values.arguments import Native
from msls.values.base import Mark, Value
from msls.values.constants import truth_of
from msls.values.heap import Junction
from msls.values.join import join_all
from msls.values.objects import CONTENT, Bound, Class, External, Function, Instance
from msls.values.plain import Role, Tensor, TupleValue, marked

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

MAX_UNROLLING = 256


def decide(machine: Machine, value: Value) -> bool | None:
    if isinstance(value, (Function, Class, Bound, Native)):
        return True
    if isinstance(value, External):
        return True if machine.api.symbol(value.name) else None
    if isinstance(value, Instance):
        if CONTENT in value.slots:
            return truth_of(value.slots[CONTENT])
        plain = (
            value.is_a(CELL) or value.is_a(PRIMITIVE) or attributes.is_fully_known(value.lineage)
        )
        sized = any(attributes.method_of(machine, value, n) for n in ("__len__", "__bool__"))
        return True if plain and not sized else None
    return truth_of(value)


def is_tensor_test(machine: Machine, test: Value) -> bool:
    """Whether a graph cannot decide this condition while it is compiled."""
    if machine.context.mode is Mode.PYNATIVE or not isinstance(test, Tensor):
        return False
    return bool(test.marks & Mark.GRAPH_INPUT) or test.role is Role.PARAMETER


def is_tensor_loop(machine: Machine, test: Value) -> bool:
    """Unlike `if`, `while` is not decided while compiling even where the tensor is a constant."""
    is_tensor = isinstance(test, Tensor) and test.role is not Role.NUMPY
    return is_tensor and machine.context.mode is not Mode.PYNATIVE


def unrolled(machine: Machine, content: TupleValue) -> Sequence[Value] | None:
    """The elements, if a loop over them is worth following one by one."""
    limit = MAX_UNROLLING if machine.steps_left > 0 else 0
    return content.items if content.items is not None and len(content.items) <= limit else None


def explore(
    machine: Machine, test: Value, paths: Sequence[Callable[[], bool]], marks: int = 0
) -> bool:
    """Follow each path from the present state, then join those that reach their end.

    What they set differently gets `marks`.
    """
    context = machine.context
    guarded = context._replace(release_guarded=True) if test.marks & Mark.RELEASE else context
    machine.release_tests += guarded is not context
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
