"""What the interpreter notices. Rules decide whether it is a fault."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, Union

from msls.interpreter.context import Returned
from msls.interpreter.records import (
    CustomOperator,
    Declaration,
    GradientRequest,
    RegInfo,
    Signature,
    Step,
)
from msls.operators.facts import Fact
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.dimensions import Polynomial
from msls.values.objects import Class, Function, Instance, Module
from msls.values.plain import Tensor


@dataclass(frozen=True)
class BuiltinCalled(Fact):
    """A function, constructor or method of MindSpore. `call` leaves the receiver out.

    Calling a built-in Primitive or layer is named like `mindspore.ops.Concat.__call__`.
    """

    name: str
    call: Call
    receiver: Value | None = None


@dataclass(frozen=True)
class CellCreated(Fact):
    """A Cell, built in or not, once its `__init__` has run with the arguments of `call`."""

    cell: Instance
    call: Call


@dataclass(frozen=True)
class CellCalled(Fact):
    """Seen in the context that its `construct` runs in."""

    cell: Instance
    call: Call


@dataclass(frozen=True)
class CellReturned(Fact):
    cell: Instance
    call: Call
    output: Value


@dataclass(frozen=True)
class VariableAssigned(Fact):
    """By an assignment statement in a function. A pattern gives one for each of its names."""

    target: Site
    value: Value


@dataclass(frozen=True)
class ClassEvaluated(Fact):
    """A class of the file being checked, once the file has run."""

    definition: Class


@dataclass(frozen=True)
class ModuleEvaluated(Fact):
    """The file being checked, after all else."""

    module: Module


@dataclass(frozen=True)
class FunctionCompiled(Fact):
    """A function has been evaluated where it may be compiled. Its frame is still on top."""

    function: Function


@dataclass(frozen=True)
class AttributeAssigned(Fact):
    """`old` is None if the attribute did not exist. `by_item` is `owner.name[...] = value`."""

    target: Site
    owner: Value
    name: str
    old: Value | None
    value: Value
    by_item: bool = False


@dataclass(frozen=True)
class Unpacked(Fact):
    target: Site
    value: Value


@dataclass(frozen=True)
class AttributeMissing(Fact):
    """An attribute that this list, tuple or dtype surely lacks is read."""

    site: Site
    owner: Value
    name: str


@dataclass(frozen=True)
class ListAddedToTuple(Fact):
    site: Site
    list_is_left: bool


@dataclass(frozen=True)
class SizeComparedWithNone(Fact):
    site: Site
    size: Value


@dataclass(frozen=True)
class LoopedOverDynamicSize(Fact):
    """`site` is a comprehension or a `for` statement."""

    site: Site
    count: Polynomial


@dataclass(frozen=True)
class ConstexprCalled(Fact):
    function: Value
    call: Call


class OperatorKind(Enum):
    CELL = "cell"
    CUSTOM = "custom"
    PRIMITIVE = "primitive"


class WeightUse(NamedTuple):
    """A Parameter that is read; None for those inside a built-in layer."""

    site: Site
    parameter: Tensor | None


@dataclass(frozen=True)
class BackwardEvaluated(Fact):
    """An operator's own backward function, held against one use of the operator.

    `inputs` is None where their number is not known. `call` is None where no real call is seen;
    `inputs` then covers every parameter of `forward`.
    """

    kind: OperatorKind
    owner: Instance
    backward: Signature
    forward: Signature | None
    call: Call | None
    inputs: tuple[Value, ...] | None
    output: Value
    returns: Sequence[Returned]
    weights_in_forward: Sequence[WeightUse] = ()
    weights_in_backward: Sequence[WeightUse] = ()


@dataclass(frozen=True)
class BackwardMissing:
    """An operator with no backward function. `needs_gradient` is said of its inputs."""

    kind: OperatorKind
    owner: Instance
    call: Call
    needs_gradient: bool


@dataclass(frozen=True)
class BpropGetterCalled(Fact):
    """`get_bprop`, or a registered getter, is asked for a Primitive's backward function."""

    getter: Signature
    result: Value


@dataclass(frozen=True)
class ConstructCalledDirectly(Fact):
    cell: Instance
    site: Site


@dataclass(frozen=True)
class LeftForNumpy:
    site: Site


BarrierCause = Union[BackwardMissing, AttributeAssigned, LeftForNumpy]


@dataclass(frozen=True)
class GradientBlocked(Fact):
    """A gradient that was asked for has to pass through `cause`."""

    cause: BarrierCause
    request: Site


@dataclass(frozen=True)
class Differentiated(Fact):
    request: GradientRequest
    call: Call
    output: Value


@dataclass(frozen=True)
class RegistrationExtended(Fact):
    """A method of `CustomRegOp` is called. `earlier` is None if the chain is not fully known."""

    step: Step
    earlier: tuple[Step, ...] | None


@dataclass(frozen=True)
class RegistrationFinished(Fact):
    info: RegInfo


@dataclass(frozen=True)
class CustomCreated(Fact):
    operator: CustomOperator
    owner: Instance


@dataclass(frozen=True)
class CustomCalled(Fact):
    operator: CustomOperator
    owner: Instance
    call: Call


@dataclass(frozen=True)
class Inferred(Fact):
    """An operator's output shape or dtype, as `role` says, from a function or a constant.

    `call` is None where no real call is seen. `computed` is what a pyfunc really returns.
    """

    role: str
    owner: Instance
    function: Signature | None
    call: Call | None
    returns: Sequence[Returned]
    computed: Value | None = None


@dataclass(frozen=True)
class InputsDeclared(Fact):
    declaration: Declaration
    function: Signature | None


@dataclass(frozen=True)
class InputsGiven(Fact):
    """A call meets a declaration. `specs` has the declared value for each argument's place."""

    declaration: Declaration
    specs: Mapping[int | str, Value]
    call: Call


@dataclass(frozen=True)
class PlaceholderComputed(Fact):
    """A placeholder, which has no data, is given to something that computes."""

    site: Site
    placeholder: Tensor
