"""What shape functions notice. Rules decide whether it is a fault."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import TYPE_CHECKING

from msls.knowledge.effects import Behaviour
from msls.text.language import Text
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.dimensions import Dim, Polynomial
from msls.values.fact import Fact
from msls.values.tensors import Tensor

if TYPE_CHECKING:
    from msls.operators.registry import Operation


@record
class FixedMeetsDynamic(Fact):
    """Axis `axis` of `tensor` has the fixed `size`, and must equal the `dynamic` one."""

    site: Site
    tensor: Tensor
    axis: int
    size: int
    dynamic: Polynomial


@record
class Reshaped(Fact):
    """`sizes` is the shape asked for; `written` is where, unless given size by size."""

    call: Call
    tensor: Tensor
    sizes: tuple[Value, ...]
    written: Site | None


@record
class SqueezedWithoutAxis(Fact):
    """`made` is where the Primitive was constructed, if it is one."""

    call: Call
    tensor: Tensor
    made: Site | None


@record
class Sized(Fact):
    """A tensor or an array is made with the shape `sizes`."""

    site: Site
    sizes: tuple[Value, ...]
    by_numpy: bool


@record
class Unstacked(Fact):
    site: Site
    count: Polynomial


@record
class SizeRefused(Fact):
    """An axis of a layer's input has `size`, and the layer's `setting` asks for `needed`."""

    op: Operation
    tensor: Tensor
    axis: int
    size: Dim
    needed: int
    setting: str | None


@record
class RankRefused(Fact):
    op: Operation
    tensor: Tensor
    ranks: tuple[int, ...]


class Meeting(Enum):
    BROADCAST = "broadcast"
    PRODUCT = "product"
    JOIN = "join"


@record
class AxesDiffer(Fact):
    """Two axes that must be equal are not. Without axes, the ranks differ."""

    op: Operation
    meeting: Meeting
    left: Tensor
    left_axis: int | None
    right: Tensor
    right_axis: int | None

    @property
    def sizes(self) -> tuple[Dim, Dim]:
        return _size(self.left, self.left_axis), _size(self.right, self.right_axis)


def _size(tensor: Tensor, axis: int | None) -> Dim:
    return None if axis is None else tensor.shape[axis] if tensor.shape else tensor.last


@record
class ElementsDoNotFit(Fact):
    """No tensor of the shape `target` has as many elements as `tensor`."""

    op: Operation
    tensor: Tensor
    target: tuple[Dim, ...]


@record
class AxisMissing(Fact):
    op: Operation
    tensor: Tensor
    axis: int


@record
class NotAPermutation(Fact):
    op: Operation
    tensor: Tensor
    order: tuple[int, ...]


@record
class WindowTooLarge(Fact):
    """`window` is the span of a kernel along an axis that has `room`, padding included.

    Unless it `raises`, the operator may give an empty map instead.
    """

    op: Operation
    tensor: Tensor
    window: int
    room: int
    raises: bool


@record
class StridedByOne(Fact):
    """A pool with no stride and no padding slides over a map that is larger than its kernel."""

    op: Operation
    tensor: Tensor


@record
class FeaturesFit(Fact):
    """A Dense is built for just the number of features that it gets."""

    tensor: Tensor


@record
class StateRefused(Fact):
    """The initial state of a recurrent layer."""

    op: Operation
    state: Tensor
    needed: tuple[Dim, ...]


@record
class LabelsRefused(Fact):
    """`needed` is the shape of the labels that go with these logits, if there is one."""

    op: Operation
    logits: Tensor
    labels: Tensor
    needed: tuple[Dim, ...] | None
    # False where labels of unknown shape could still fit.
    is_sure: bool = True


@record
class LossBroadcast(Fact):
    """A loss stretches both of its inputs, and so compares each sample with every other."""

    op: Operation
    logits: Tensor
    labels: Tensor
    grid: tuple[Dim, ...]


class Use(Enum):
    LAYER_INPUT = "layer input"
    FACTOR = "factor"
    PART = "part"
    LABELS = "labels"
    INDICES = "indices"
    MASK = "mask"


@record
class DTypeRefused(Fact):
    op: Operation
    tensor: Tensor
    use: Use
    needed: str


class Fault(Enum):
    """What a `Refused` is about. Each has a rule."""

    INDEX_COUNT = auto()
    RANGE = auto()
    ASSIGNED = auto()
    SPLIT = auto()
    ENTRIES = auto()
    OPERANDS = auto()
    AXES = auto()
    SETTINGS = auto()
    RAGGED = auto()
    SIZE = auto()


@record
class Refused(Fact):
    """A relation that only this operator knows, so it brings the words, and the `fields` for them.

    With `only_on_cpu`, it is a kernel that refuses, and those of other devices may not.
    """

    op: Operation
    fault: Fault
    message: Text
    fields: Mapping[str, object]
    behaviour: Behaviour
    only_on_cpu: bool


@record
class IndexRefused(Fact):
    """A float or a NumPy array in a subscript."""

    op: Operation
    index: Value


@record
class NotAnInteger(Fact):
    """One of several sizes or axes."""

    op: Operation
    entry: Value
