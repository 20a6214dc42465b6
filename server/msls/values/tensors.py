"""Tensors of MindSpore and arrays of NumPy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from msls.text.language import Text
from msls.values.base import UNKNOWN, Mark, Site, Value
from msls.values.dimensions import Dim, Shape
from msls.values.plain import Array, Const, Scalar, TupleValue, marked, of_shape

_MAX_STEPS = 64


class Role(Enum):
    DATA = "data"
    PARAMETER = "parameter"
    PLACEHOLDER = "placeholder"
    NUMPY = "numpy"
    # Data or a Parameter.
    ANY_TENSOR = "any tensor"

    __hash__ = object.__hash__  # Enum's own is written in Python


class Derivation(NamedTuple):
    """How a tensor was computed. `site` is a layer's construction, or else the call.

    `surprise` explains a default that gives another shape than users expect. `picks_samples`
    is said of a slice of the first axis, as in `x[i : i + 1]`.
    """

    operator: str
    site: Site
    inputs: tuple[Tensor, ...]
    surprise: Text | None = None
    picks_samples: bool = False


class Tensor(Array):
    """A MindSpore tensor or a NumPy array. `sized_by` is the shape argument that made it."""

    # The size of the last axis where the rank is not known, as after a Dense.
    last: Dim = None
    # The first sizes where the rank is not known, as of a cropped picture that may be grey.
    leading: tuple[Dim, ...] = ()
    # The elements of a short constant vector, from which networks take widths and rates.
    numbers: tuple[float, ...] | None = None
    # The elements of a small integer tensor that was written out, row by row. They may be indices.
    literal: tuple[int, ...] = ()
    derivation: Derivation | None = None
    # Of a Parameter: its name and whether it is trained, which can change.
    identity: Value | None = None

    def __init__(
        self,
        shape: Shape,
        dtype: str | None,
        origin: Site | None = None,
        role: Role = Role.DATA,
        sized_by: Site | None = None,
    ) -> None:
        self.shape = shape
        self.dtype = dtype
        self.origin = origin
        self.role = role
        self.sized_by = sized_by

    @property
    def length(self) -> Dim:
        return self.shape[0] if self.shape else None

    @property
    def number(self) -> float | None:
        return self.numbers[0] if self.numbers and self.shape == () else None

    @property
    def rows(self) -> TupleValue:
        if self.shape and self.numbers is not None:
            return TupleValue(tuple(element_of(self, number) for number in self.numbers))
        row = self.derived(self.shape[1:]) if self.shape else UNKNOWN
        return TupleValue(None, element=marked(row, self.marks))

    def updated_in_place(self) -> Value:
        """NumPy's scalars and MindSpore's tensors may be broadcast."""
        if self.role is not Role.NUMPY or not (self.shape or self.leading):
            return UNKNOWN
        self.forget_numbers()
        return self.copied(derivation=None)

    def forget_numbers(self) -> None:
        if self.numbers is not None or self.literal:
            self.numbers, self.literal = None, ()
            self.note_change()

    def forget_layout(self) -> None:
        """It was changed in place, which every alias sees."""
        self.shape = self.last = self.dtype = self.numbers = None
        self.literal = self.leading = ()
        self.note_change()

    def derived(self, shape: Shape, dtype: str | None = "same") -> Tensor:
        """The result of an operation on this tensor."""
        role = Role.NUMPY if self.role is Role.NUMPY else Role.DATA
        sized_by = self.sized_by if shape == self.shape else None
        return Tensor(shape, self.dtype if dtype == "same" else dtype, None, role, sized_by)

    def alike(self, dtype: str | None = "same") -> Tensor:
        """The result of an operation that keeps the shape."""
        result = self.derived(self.shape, dtype)
        result.last, result.leading = self.last, self.leading
        return result

    def starting_with(self, sizes: Sequence[Dim]) -> Tensor:
        """The result of an operation of which only the first sizes are known."""
        result = self.derived(None)
        result.leading = as_leading(sizes)
        return result

    def sizes_at_rank(self, rank: int) -> tuple[Dim, ...]:
        """Of a tensor without a shape, once something else has told its rank."""
        if not 0 < len(self.leading) <= rank:
            return (*[None] * (rank - 1), self.last)
        return (*self.leading, *[None] * (rank - len(self.leading) - 1), self.last)[:rank]

    def with_last(self, size: Dim, dtype: str | None = "same") -> Tensor:
        """The result of an operation that changes only the last axis."""
        result = self.derived((*self.shape[:-1], size) if self.shape else None, dtype)
        result.last = None if self.shape else size
        return result

    @property
    def last_size(self) -> Dim:
        return self.shape[-1] if self.shape else self.last

    @property
    def is_state(self) -> bool:
        return self.role is Role.PARAMETER

    @property
    def is_trainable(self) -> bool:
        return self.role is Role.PARAMETER and bool(self.marks & Mark.WEIGHT)


def as_leading(sizes: Sequence[Dim]) -> tuple[Dim, ...]:
    """Only numbers are kept, and nothing if there is none."""
    numbers = tuple(size if isinstance(size, int) else None for size in sizes)
    return numbers if any(numbers) else ()


def shape_of(tensor: Tensor) -> TupleValue:
    sizes = of_shape(tensor.shape)
    sizes.measures = tensor
    if tensor.leading:
        sizes.leading = of_shape(tensor.leading).items or ()
    for axis, size in enumerate(sizes.items or ()):
        if isinstance(size, Scalar) and size.size is None:
            size.measures = (tensor, axis)
    return sizes


def element_of(vector: Tensor, number: float) -> Value:
    if vector.role is Role.NUMPY:
        return Const(number)
    element = vector.derived(())
    element.numbers = (number,)
    return element


def as_number(value: Value | None) -> float | None:
    """A constant, or a tensor without axes that holds one."""
    if isinstance(value, Tensor):
        return value.number
    number = value.value if isinstance(value, Const) else None
    return number if isinstance(number, (int, float)) and not isinstance(number, bool) else None


def steps_before(tensor: Tensor) -> Iterator[tuple[Tensor, Derivation]]:
    """Each tensor on the way here with how it was made, the latest first."""
    for _ in range(_MAX_STEPS):
        step = tensor.derivation
        if step is None:
            return
        yield tensor, step
        if not step.inputs:
            return
        tensor = next((each for each in step.inputs if each.shape == tensor.shape), step.inputs[0])
