"""`ops.Custom`, its registrations, and Primitives written in Python."""

from __future__ import annotations

from msls.knowledge.api.symbols import PRIMITIVE
from msls.project.operators import DefinedOperator
from msls.syntax import tree
from msls.syntax.ascend.definition import Port
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import Class, Entries, External, Instance, Mro, State
from msls.values.plain import as_str, is_none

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


REG_OP = "mindspore.ops.CustomRegOp"
PYTHON_BASES = (PRIMITIVE, f"{PRIMITIVE}WithInfer", f"{PRIMITIVE}WithCheck")
IS_KERNEL = "ms_kernel_flag"
CUSTOM = State(CustomOperator)
# Those that `add_prim_attr` gave it.
PRIMITIVE_ATTRIBUTES = State(Entries)


def added_attribute(primitive: Instance, name: str | None) -> Value | None:
    added = PRIMITIVE_ATTRIBUTES.of(primitive)
    if added is None or (name,) not in added.pairs:
        return UNKNOWN if added and added.open else None
    return added.pairs[name,][1]


def is_python_primitive(mro: Mro) -> bool:
    """Whether a class is the project's own Primitive, not a subclass of a built-in operator."""
    foreign = [
        base.name if isinstance(base, External) else "?"
        for base in mro
        if not isinstance(base, Class)
    ]
    return isinstance(mro[0], Class) and PRIMITIVE in foreign and set(foreign) <= {*PYTHON_BASES}


def site_in(operator: DefinedOperator, port: Port | None = None) -> Site:
    """Of a port's declaration, or else of the operator's name."""
    spanned = port or operator.definition
    return Site(operator.source, tree.Node(spanned.start, spanned.end))
