"""What the interpreter notices of gradients and of backward functions."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Union

from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.python import AttributeAssigned
from msls.interpreter.state.results import GradientRequest
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.objects import Instance
from msls.values.signatures import Signature
from msls.values.tensors import Tensor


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
class LeftForNumpy:
    site: Site


@record
class WithoutGradient:
    """A call of a built-in operator whose gradient fails in some release."""

    name: str
    site: Site
    is_on_undecided_branch: bool


BarrierCause = Union[BackwardMissing, AttributeAssigned, LeftForNumpy, WithoutGradient]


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
