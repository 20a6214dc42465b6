"""Places that stop a gradient. Each marks its result, and `grad` looks for the marks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msls.interpreter.facts import BarrierCause, LeftForNumpy
from msls.values.arguments import Call
from msls.values.base import Mark, Value
from msls.values.plain import marked

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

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


def behind_barrier(machine: Machine, value: Value, cause: BarrierCause) -> Value:
    if not machine.context.gradient or len(machine.barriers) >= _MAX_BARRIERS:
        return value
    mark = Mark.FIRST_BARRIER << len(machine.barriers)
    machine.barriers.append(cause)
    machine.detours = (
        machine.detours | mark if isinstance(cause, LeftForNumpy) else machine.detours & ~mark
    )
    return marked(value, mark)


def follow_detours(machine: Machine, name: str, call: Call, result: Value) -> Value:
    """NumPy drops the other marks of what it is given, but what came through it stays marked."""
    if name in _TO_NUMPY and call.marks & machine.context.gradient:
        return behind_barrier(machine, result, LeftForNumpy(call.site))
    marks = call.marks & machine.detours
    function = name.rpartition(".")[2].lower()
    if marks and any(word in function for word in _DISCRETE):
        return result.with_marks(result.marks & ~marks)
    return marked(result, marks)
