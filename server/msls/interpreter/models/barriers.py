"""Places that stop a gradient. Each marks its result, and `grad` looks for the marks."""

from __future__ import annotations

from msls.interpreter.facts.gradients import BarrierCause, LeftForNumpy
from msls.interpreter.models.machine import MindSporeMachine
from msls.values.arguments import Call
from msls.values.base import Mark, Value
from msls.values.plain import marked

_MAX_BARRIERS = 200
_TO_NUMPY = ("mindspore.Tensor.asnumpy", "mindspore.Tensor.numpy", "numpy.array", "numpy.asarray")
# What comes of these would have no gradient in MindSpore either.
_DISCRETE = (
    "arg",
    "where",
    "nonzero",
    "unique",
    "int",
    "bool",
    "len",
    "range",
    "_like",
    "shape",
    "stop",
    "sign",
    "round",
    "floor",
    "ceil",
)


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
    if name in _TO_NUMPY and call.marks & machine.context.gradient:
        return behind_barrier(machine, result, LeftForNumpy(call.site))
    marks = call.marks & machine.gradients.through_numpy
    function = name.rpartition(".")[2].lower()
    if marks and any(word in function for word in _DISCRETE):
        return result.with_marks(result.marks & ~marks)
    return marked(result, marks)
