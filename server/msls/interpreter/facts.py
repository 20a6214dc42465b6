"""What the interpreter notices. Rules decide whether it is a fault."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.dimensions import Polynomial
from msls.values.objects import Class, Function, Instance, Module
from msls.values.plain import Tensor


@record
class BuiltinCalled(Fact):
    """A function, constructor or method of MindSpore. `call` leaves the receiver out.

    Calling a built-in Primitive or layer is named like `mindspore.ops.Concat.__call__`.
    """

    name: str
    call: Call
    receiver: Value | None = None


@record
class CellCreated(Fact):
    """A Cell, built in or not, once its `__init__` has run with the arguments of `call`."""

    cell: Instance
    call: Call


@record
class CellCalled(Fact):
    """Seen in the context that its `construct` runs in."""

    cell: Instance
    call: Call


@record
class CellReturned(Fact):
    cell: Instance
    call: Call
    output: Value


@record
class VariableAssigned(Fact):
    """By an assignment statement in a function. A pattern gives one for each of its names."""

    target: Site
    value: Value


@record
class DefinitionParsed(Fact):
    """No rule needs it. It lets the editor abandon a stale run while a long file is parsed."""


@record
class ClassEvaluated(Fact):
    """A class of the file being checked, once the file has run."""

    definition: Class


@record
class ModuleEvaluated(Fact):
    """The file being checked, after all else."""

    module: Module


@record
class FunctionCompiled(Fact):
    """A function has been evaluated where it may be compiled. Its frame is still on top."""

    function: Function


@record
class AttributeAssigned(Fact):
    """`old` is None if the attribute did not exist. `by_item` is `owner.name[...] = value`."""

    target: Site
    owner: Value
    name: str
    old: Value | None
    value: Value
    by_item: bool = False


@record
class Unpacked(Fact):
    target: Site
    value: Value


@record
class AttributeMissing(Fact):
    """An attribute that this list, tuple or dtype surely lacks is read."""

    site: Site
    owner: Value
    name: str


@record
class ListAddedToTuple(Fact):
    site: Site
    list_is_left: bool


@record
class SizeComparedWithNone(Fact):
    site: Site
    size: Value


@record
class LoopedOverDynamicSize(Fact):
    """`site` is a comprehension or a `for` statement."""

    site: Site
    count: Polynomial


@record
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


@record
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


@record
class BackwardMissing:
    """An operator with no backward function. `needs_gradient` is said of its inputs."""

    kind: OperatorKind
    owner: Instance
    call: Call
    needs_gradient: bool


@record
class BpropGetterCalled(Fact):
    """`get_bprop`, or a registered getter, is asked for a Primitive's backward function."""

    getter: Signature
    result: Value


@record
class ConstructCalledDirectly(Fact):
    cell: Instance
    site: Site


@record
class LeftForNumpy:
    site: Site


BarrierCause = Union[BackwardMissing, AttributeAssigned, LeftForNumpy]


@record
class GradientBlocked(Fact):
    """A gradient that was asked for has to pass through `cause`."""

    cause: BarrierCause
    request: Site


@record
class Differentiated(Fact):
    request: GradientRequest
    call: Call
    output: Value


@record
class RegistrationExtended(Fact):
    """A method of `CustomRegOp` is called. `earlier` is None if the chain is not fully known."""

    step: Step
    earlier: tuple[Step, ...] | None


@record
class RegistrationNamed(Fact):
    """Seen twice, as a registration names an operator itself and so does the Custom that has it."""

    info: RegInfo
    by: RegInfo | CustomOperator


@record
class CustomCreated(Fact):
    operator: CustomOperator
    owner: Instance


@record
class CustomCalled(Fact):
    operator: CustomOperator
    owner: Instance
    call: Call


@record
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


@record
class InputsDeclared(Fact):
    declaration: Declaration
    function: Signature | None


@record
class InputsGiven(Fact):
    """A call meets a declaration. `specs` has the declared value for each argument's place."""

    declaration: Declaration
    specs: Mapping[int | str, Value]
    call: Call


@record
class PlaceholderComputed(Fact):
    """A placeholder, which has no data, is given to something that computes."""

    site: Site
    placeholder: Tensor
