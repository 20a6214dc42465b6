"""Values that stand for MindSpore's own objects, shared by the models and the rules."""

from __future__ import annotations

from typing import NamedTuple

from msls.syntax import tree
from msls.text.records import record
from msls.values.arguments import Call, Native
from msls.values.base import Value
from msls.values.objects import Bound, Function, Instance
from msls.values.plain import TupleValue, as_str, is_none

# Slots of an instance. `Cell.__init__` sets the first, so it also shows that this has run.
AUTO_PREFIX = "<auto prefix>"
# The slot of a class that `jit_class` sets.
JIT_CLASS = "<jit class>"


class OpenFile(Value):
    """A file that the script opens by a known name, or its text."""

    def __init__(self, name: str) -> None:
        self.name = name


class Signature(NamedTuple):
    """A function as its callers see it: without the parameters that are already bound."""

    function: Function
    bound: tuple[Value, ...]

    @property
    def parameters(self) -> list[tree.Parameter]:
        return self.function.positional[len(self.bound) :]

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def required(self) -> int:
        return sum(parameter.default is None for parameter in self.parameters)

    def accepts(self, count: int) -> bool:
        fits = count <= len(self.parameters) or self.function.takes_any_number
        return count >= self.required and fits


def signature_of(value: Value | None, bound: tuple[Value, ...] = ()) -> Signature | None:
    if isinstance(value, Bound):
        return signature_of(value.function, (value.receiver, *bound))
    if isinstance(value, Native):
        return signature_of(value.wraps, bound)
    return Signature(value, bound) if isinstance(value, Function) else None


STEP_PARAMETERS = {
    "input": ("index", "name", "param_type"),
    "output": ("index", "name", "param_type"),
    "attr": ("name", "param_type", "value_type", "default_value"),
    "target": ("target",),
    "dtype_format": (),
}


@record
class Step(Value):
    """One call in a `CustomRegOp` chain."""

    method: str
    call: Call

    def place(self, parameter: str) -> tuple[int | None, str]:
        names = STEP_PARAMETERS[self.method]
        return names.index(parameter) if parameter in names else None, parameter

    def get(self, parameter: str) -> Value | None:
        value = self.call.get(*self.place(parameter))
        return None if is_none(value) else value

    def text(self, parameter: str) -> str | None:
        return as_str(self.get(parameter))


@record
class RegInfo(Value):
    """What `get_op_info()` returns. `steps` is None if the chain is not fully known."""

    steps: tuple[Step, ...] | None
    call: Call
    name: Value | None = None

    def of(self, method: str) -> list[Step]:
        return [step for step in self.steps or () if step.method == method]


CUSTOM_PARAMETERS = ("func", "out_shape", "out_dtype", "func_type", "bprop", "reg_info")


@record
class CustomOperator(Value):
    """An `ops.Custom`. `registrations` come from `reg_info` or from the function's decorator."""

    call: Call
    registrations: tuple[Value, ...]

    def place(self, parameter: str) -> tuple[int, str]:
        return CUSTOM_PARAMETERS.index(parameter), parameter

    def get(self, parameter: str) -> Value | None:
        value = self.call.get(*self.place(parameter))
        return None if is_none(value) else value

    @property
    def func_type(self) -> str | None:
        return as_str(self.get("func_type"))

    @property
    def reg_info(self) -> RegInfo | None:
        """The registration, if there is exactly one and it is fully known."""
        only = self.registrations[0] if len(self.registrations) == 1 else None
        return only if isinstance(only, RegInfo) and only.steps is not None else None


CUSTOM = "<custom>"


def custom_of(instance: Instance) -> CustomOperator | None:
    operator = instance.slots.get(CUSTOM)
    return operator if isinstance(operator, CustomOperator) else None


@record
class Declaration(Value):
    """Inputs declared by `set_inputs`, `input_signature` or `enable_dynamic`, as `api` says."""

    api: str
    call: Call


@record
class GradientRequest:
    """A call of `grad`, `value_and_grad` or a `GradOperation`.

    `positions` and `has_aux` are None where they are not known.
    """

    api: str
    call: Call
    function: Value
    positions: tuple[int, ...] | None
    weights: Value | None
    has_aux: bool | None = False
    takes_sens: bool = False


class Extremes(TupleValue):
    """The values and indices that `call`, of `max` or `min`, returns."""

    def __init__(self, items: tuple[Value, ...], call: Call, api: str) -> None:
        super().__init__(items, call.site)
        self.call = call
        self.api = api


class GradientResult(TupleValue):
    """What a gradient function returns, or a tuple inside that."""

    def __init__(self, items: tuple[Value, ...], request: GradientRequest, part: str) -> None:
        super().__init__(items, request.call.site)
        self.request = request
        self.part = part
