"""Places that stop a gradient. Each marks its result, and `grad` looks for the marks."""

from __future__ import annotations

from msls.interpreter.facts.gradients import BarrierCause, LeftForNumpy, WithoutGradient
from msls.interpreter.models.machine import MindSporeMachine
from msls.knowledge.operator_support import BACKWARD, GRADIENT, has_flaw
from msls.knowledge.traits import traits_of
from msls.values.arguments import Call
from msls.values.base import Mark, Value
from msls.values.plain import marked

_MAX_BARRIERS = 200


def behind_barrier(machine: MindSporeMachine, value: Value, cause: BarrierCause) -> Value:
    if not machine.context.gradient or len(machine.gradients.barriers) >= _MAX_BARRIERS:
        return value
    mark = Mark.FIRST_BARRIER << len(machine.gradients.barriers)
    machine.gradients.barriers.append(cause)
    machine.gradients.through_numpy = (
        machine.gradients.through_numpy | mark
        if isinstance(cause, LeftForNumpy)
        else machine.gradients.through_numpy & ~mark
    )
    return marked(value, mark)


def follow_through_numpy(machine: MindSporeMachine, name: str, call: Call, result: Value) -> Value:
    """NumPy drops the other marks of what it is given, but what came through it stays marked."""
    traits = traits_of(name)
    if traits.converts_to_numpy and call.marks & machine.context.gradient:
        return behind_barrier(machine, result, LeftForNumpy(call.site))
    result = _note_missing_gradient(machine, name, call, result)
    marks = call.marks & machine.gradients.through_numpy
    if marks and traits.is_discrete:
        return result.with_marks(result.marks & ~marks)
    return marked(result, marks)


def _note_missing_gradient(
    machine: MindSporeMachine, name: str, call: Call, result: Value
) -> Value:
    if call.marks & machine.context.gradient and has_flaw(name, GRADIENT, BACKWARD):
        cause = WithoutGradient(name, call.site, machine.frame.is_undecided)
        return behind_barrier(machine, result, cause)
    return result
