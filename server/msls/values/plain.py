"""Values that never change: constants, numbers, tuples and slices."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from msls.values.base import UNKNOWN, Markable, Site, Value
from msls.values.dimensions import Dim, Shape

# Sharing lets a short program nest tuples to an astronomical size.
_MAX_WEIGHT = 10_000


class Const(Value):
    """None, a bool, a number, a string, bytes or the ellipsis."""

    def __init__(self, value: object, origin: Site | None = None) -> None:
        self.value = value
        self.origin = origin


NONE, TRUE, FALSE = Const(None), Const(True), Const(False)


class Scalar(Markable):
    """An int, float, bool or str of unknown value. An int may have a symbolic `size`."""

    # The tensor and axis whose size this is, where nothing else is known of it.
    measures: tuple[Array, int] | None = None

    def __init__(
        self, kind: str, size: Dim = None, origin: Site | None = None, is_axis: bool = False
    ) -> None:
        self.kind = kind
        self.size = size
        self.origin = origin
        self.is_axis = is_axis


AXIS_SIZE = Scalar("int", is_axis=True)


class Array(Markable):
    """A value on which a library defines Python's operators. See `Tensor`."""

    @property
    def length(self) -> Dim:
        raise NotImplementedError

    @property
    def number(self) -> float | None:
        """If it has no axes, and its one element is known."""
        raise NotImplementedError

    @property
    def rows(self) -> TupleValue:
        raise NotImplementedError

    def updated_in_place(self) -> Value:
        """What it is after an operator such as `-=`, whatever the other operand."""
        raise NotImplementedError

    def forget_numbers(self) -> None:
        """It may be changed in place."""
        raise NotImplementedError


class TupleValue(Value):
    """`items` is None where the length is not known; `element` then stands for any of them."""

    # The tensor whose shape this is, or is a part of.
    measures: Array | None = None
    # Of a shape whose length is not known: the sizes that it starts with.
    leading: tuple[Value, ...] = ()
    # Of a list of transforms that branches built differently: the items that it may have.
    choices: tuple[tuple[Value, ...], ...] = ()

    def __init__(
        self,
        items: tuple[Value, ...] | None,
        origin: Site | None = None,
        element: Value = UNKNOWN,
    ) -> None:
        marks, weight = element.marks if items is None else 0, 1
        for item in items or ():
            marks |= item.marks
            weight += item.weight
        self.marks = marks
        self.items, self.weight = (items, weight) if weight <= _MAX_WEIGHT else (None, 1)
        self.origin = origin
        self.element = element

    def with_marks(self, marks: int) -> TupleValue:
        return self.mapped(lambda item: item.with_marks(marks)) if marks or self.marks else self

    def mapped(self, change: Callable[[Value], Value]) -> TupleValue:
        items, element = self.items and tuple(map(change, self.items)), change(self.element)
        marks = element.marks if items is None else marks_of(items)
        return self.copied(items=items, element=element, marks=marks)


class Lazy(Value):
    """A range, a set, a generator or an iterator: good for a loop, but no tuple or list."""

    # What a loop over this one runs through, as with `enumerate`.
    drawn_from: Stream | None = None

    def __init__(self, content: TupleValue, kind: str, count: Dim = None) -> None:
        self.content = content
        self.kind = kind
        self.count = count
        self.marks = content.marks


class Range(Lazy):
    """One whose bounds are known. A loop can then be followed, however long it is."""

    def __init__(self, numbers: range, max_items: int) -> None:
        self.numbers = numbers
        self.kind = "range"
        self.count = numbers.stop
        self._max_items = max_items

    @cached_property
    def content(self) -> TupleValue:  # type: ignore[override]
        fits = len(self.numbers) <= self._max_items
        return TupleValue(tuple(map(Const, self.numbers)) if fits else None, element=Scalar("int"))


class Stream(Lazy):
    """An iterable that a model defines, whose elements are all alike and each made anew."""

    count = None
    is_watched = True

    @property
    def content(self) -> TupleValue:  # type: ignore[override]
        return TupleValue(None, element=self.element())

    @property
    def length(self) -> int | None:
        return None

    def element(self) -> Value:
        raise NotImplementedError

    def joined(self, other: Stream) -> Value:
        return UNKNOWN

    def is_like(self, other: Stream) -> bool:
        """Whether a loop that makes one of the other has changed nothing that matters."""
        return True

    def duplicate(self) -> Value:
        """What `copy` makes of it."""
        return UNKNOWN


class Numbered(TupleValue):
    """What `enumerate` gives for an element of a `Stream`."""


def stream_of(value: Value | None) -> Stream | None:
    """The one that a loop over `value` runs through."""
    if isinstance(value, Stream):
        return value
    return value.drawn_from if isinstance(value, Lazy) else None


class SliceValue(Value):
    # What it takes of an axis that is long enough.
    width: int | None = None

    def __init__(self, lower: Value, upper: Value, step: Value) -> None:
        self.bounds = (lower, upper, step)


class DType(Value):
    def __init__(self, name: str | None, from_numpy: bool = False) -> None:
        self.name = name
        self.from_numpy = from_numpy


def marks_of(values: Iterable[Value]) -> int:
    marks = 0
    for value in values:
        marks |= value.marks
    return marks


def marked(value: Value, marks: int) -> Value:
    """`value` with `marks` added."""
    if marks and isinstance(value, TupleValue):
        return value.mapped(lambda item: marked(item, marks))
    return value.with_marks(value.marks | marks) if marks & ~value.marks else value


def is_none(value: Value | None) -> bool:
    return isinstance(value, Const) and value.value is None


def as_int(value: Value | None) -> int | None:
    return value.value if isinstance(value, Const) and type(value.value) is int else None


def as_str(value: Value | None) -> str | None:
    return value.value if isinstance(value, Const) and isinstance(value.value, str) else None


def as_dim(value: Value | None) -> Dim:
    return value.size if isinstance(value, Scalar) else as_int(value)


def of_dim(dim: Dim, is_axis: bool = False) -> Value:
    return Const(dim) if isinstance(dim, int) else Scalar("int", dim, is_axis=is_axis)


def of_shape(shape: Shape) -> TupleValue:
    items = None if shape is None else tuple(of_dim(dim, is_axis=True) for dim in shape)
    return TupleValue(items, element=AXIS_SIZE)


def scalar_kind(value: Value | None) -> str | None:
    """int, float, bool or str, for a value that surely is one."""
    if isinstance(value, Const) and type(value.value) in (int, float, bool, str):
        return type(value.value).__name__
    return value.kind if isinstance(value, Scalar) else None
