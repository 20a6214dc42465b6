"""What is still known of a value that may be either of two."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from msls.values.arguments import Native
from msls.values.base import UNKNOWN, Value
from msls.values.objects import Entries, External, ListValue
from msls.values.pictures import Picture
from msls.values.plain import Const, DType, Scalar, Stream, TupleValue, as_dim, scalar_kind
from msls.values.tensors import Role, Tensor, as_leading

MAX_CHOICES = 16


def join(left: Value, right: Value) -> Value:
    if left is right or _are_equal(left, right):
        return left
    marks = left.marks | right.marks
    kind = scalar_kind(left)
    if kind is not None and kind == scalar_kind(right):
        size = as_dim(left) if as_dim(left) == as_dim(right) else None
        return Scalar(kind, size).with_marks(marks)
    if isinstance(left, Tensor) and isinstance(right, Tensor):
        return _join_tensors(left, right).with_marks(marks)
    if isinstance(left, TupleValue) and isinstance(right, TupleValue):
        if left.items is None or right.items is None or len(left.items) != len(right.items):
            either = [*_candidates(left), *_candidates(right)]
            element = any_sample(either) or UNKNOWN.with_marks(marks)
            return _with_choices(TupleValue(None, element=element), left, right)
        return _with_choices(TupleValue(tuple(map(join, left.items, right.items))), left, right)
    if isinstance(left, ListValue) and isinstance(right, ListValue):
        sample = any_sample([*_candidates(left.content), *_candidates(right.content)])
        content = TupleValue(None, element=sample or UNKNOWN.with_marks(marks))
        return ListValue(_with_choices(content, left.content, right.content))
    if isinstance(left, Entries) and isinstance(right, Entries):
        pairs = {
            key: (name, join(value, right.pairs[key][1]))
            for key, (name, value) in left.pairs.items()
            if key in right.pairs
        }
        same_keys = len(pairs) == len(left.pairs) == len(right.pairs)
        return Entries(pairs, open=left.open or right.open or not same_keys)
    if isinstance(left, Stream) and isinstance(right, Stream):
        return left.joined(right)
    if isinstance(left, Picture) and isinstance(right, Picture):
        return left.joined(right)
    return UNKNOWN.with_marks(marks)


def _candidates(content: TupleValue) -> Sequence[Value]:
    return (content.element,) if content.items is None else content.items


def any_sample(items: Sequence[Value]) -> Value | None:
    """What stands for any of them, if they are rows of data: NumPy arrays, or tuples of such."""
    first = items[0] if items else None
    if isinstance(first, TupleValue) and first.items:
        first = first.items[0]
    return join_all(items) if isinstance(first, Tensor) and first.role is Role.NUMPY else None


def choices_of(content: TupleValue) -> tuple[tuple[Value, ...], ...]:
    return content.choices or (() if content.items is None else (content.items,))


def _with_choices(joined: TupleValue, left: TupleValue, right: TupleValue) -> TupleValue:
    """Only lists of callables that models make are worth it."""
    first, second = choices_of(left), choices_of(right)
    if first and second and any(isinstance(item, Native) for item in first[0] + second[0]):
        choices = tuple(dict.fromkeys(first + second))
        joined.choices = choices if len(choices) <= MAX_CHOICES else ()
    return joined


def join_all(values: Sequence[Value]) -> Value:
    return values[0] if len(values) == 1 else reduce(join, values) if values else UNKNOWN


def _are_equal(left: Value, right: Value) -> bool:
    if isinstance(left, Const) and isinstance(right, Const):
        return type(left.value) is type(right.value) and left.value == right.value
    if isinstance(left, DType) and isinstance(right, DType):
        return (left.name, left.from_numpy) == (right.name, right.from_numpy)
    return isinstance(left, External) and isinstance(right, External) and left.name == right.name


def _join_tensors(left: Tensor, right: Tensor) -> Value:
    role = left.role
    if role is not right.role:
        if {left.role, right.role} & {Role.NUMPY, Role.PLACEHOLDER}:
            return UNKNOWN
        role = Role.ANY_TENSOR
    shape = None
    if left.shape is not None and right.shape is not None and len(left.shape) == len(right.shape):
        shape = tuple(a if a == b else None for a, b in zip(left.shape, right.shape))
    if role is Role.PLACEHOLDER and shape != left.shape:
        return UNKNOWN
    origin = left.origin if left.origin == right.origin else None
    joined = Tensor(shape, left.dtype if left.dtype == right.dtype else None, origin, role)
    if shape is None and role is Role.NUMPY:
        pairs = zip(left.shape or left.leading, right.shape or right.leading)
        joined.leading = as_leading([a if a == b else None for a, b in pairs])
    return joined
