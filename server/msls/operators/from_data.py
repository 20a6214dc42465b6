"""Operators that make a tensor or an array from Python data."""

from __future__ import annotations

from msls.knowledge.dtypes import INDEX_TYPES
from msls.knowledge.traits import Library
from msls.operators.facts import Fault
from msls.operators.numbers import MAX_NUMBERS, vector_of
from msls.operators.registry import Operation, dtype_of, operator
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import (
    Dim,
    Shape,
    product,
)
from msls.values.objects import DictValue, Instance, content_of, items_of
from msls.values.pictures import Picture
from msls.values.plain import as_int, scalar_kind
from msls.values.tensors import Role, Tensor

_MAX_RANK = 8
_MAX_ELEMENTS = 1024
DTYPE_OF_PYTHON = {"float": "float32", "int": "int64", "bool": "bool"}
NARROW_DTYPE_OF_PYTHON = {**DTYPE_OF_PYTHON, "int": "int32"}

_RAGGED = Text(
    "the rows of a Tensor must have one length, but these have {first} and {second}",
    "Tensor 各行的长度必须相同，但这里既有 {first} 又有 {second}",
)


def layout_of(data: Value | None) -> tuple[Shape, str | None]:
    """The shape of nested Python data, and the kind of its numbers."""
    level: list[Value | None] = [data]
    shape: list[Dim] = []
    is_whole = True
    while not all(map(scalar_kind, level)):
        rows = [items_of(row) or () for row in level]
        if len(set(map(len, rows))) > 1 or not rows[0] or len(shape) == _MAX_RANK:
            return None, None
        shape.append(len(rows[0]))
        # The first rows say enough of the shape, and keep the cost bounded.
        kept = rows[: max(_MAX_ELEMENTS // len(rows[0]), 1)]
        is_whole &= len(kept) == len(rows)
        level = [item for row in kept for item in row]
    kinds = set(map(scalar_kind, level))
    kind = "float" if "float" in kinds else kinds.pop() if len(kinds) == 1 and is_whole else None
    return tuple(shape), kind


def _literal(data: Value | None, shape: Shape) -> tuple[int, ...]:
    count = None if shape is None else product(shape)
    if not isinstance(count, int) or count > MAX_NUMBERS:
        return ()
    level = [data]
    for _ in shape or ():
        level = [item for row in level for item in items_of(row) or ()]
    numbers = tuple(number for number in map(as_int, level) if number is not None)
    return numbers if len(numbers) == count else ()


def _require_even_rows(op: Operation, data: Value | None) -> None:
    rows = items_of(data) or ()
    for _ in range(_MAX_RANK):
        lengths = {
            row.length
            if isinstance(row, Tensor)
            else None
            if (i := items_of(row)) is None
            else len(i)
            for row in rows
        }
        known = sorted(length for length in lengths if isinstance(length, int))
        if len(known) > 1:
            op.refuse(Fault.RAGGED, _RAGGED, first=known[0], second=known[-1], data=data)
            return
        rows = tuple(item for row in rows for item in items_of(row) or ())[:_MAX_ELEMENTS]


def _of_rows(data: Value | None) -> Tensor | None:
    """A list of tensors or arrays of one shape."""
    rows = items_of(data) or ()
    layouts = {(row.shape, row.dtype) if isinstance(row, Tensor) else (None, None) for row in rows}
    shape, dtype = layouts.pop() if len(layouts) == 1 else (None, None)
    return None if shape is None or None in shape else Tensor((len(rows), *shape), dtype)


def tensor_of(op: Operation, data: Value, dtype: str | None, has_dtype: bool) -> Tensor:
    """Of Python data, or of another tensor or array."""
    if isinstance(data, Tensor):
        made = Tensor(data.shape, dtype if has_dtype else data.dtype, sized_by=data.sized_by)
        made.leading = data.leading
        made.literal = data.literal if made.dtype in INDEX_TYPES else ()
        return made
    if (stacked := _of_rows(data)) is not None:
        return Tensor(stacked.shape, dtype if has_dtype else None)
    shape, kind = layout_of(data)
    is_narrow = op.traits.library is Library.MINDSPORE_NUMPY
    natural = (NARROW_DTYPE_OF_PYTHON if is_narrow else DTYPE_OF_PYTHON).get(kind or "")
    made = Tensor(shape, dtype if has_dtype else natural)
    if shape is None:
        _require_even_rows(op, data)
    elif made.dtype in INDEX_TYPES:
        made.literal = _literal(data, shape)
    return made


@operator("ms.numpy.array", "ms.numpy.asarray")
def tensor_like_numpy(op: Operation) -> Value:
    if len(op.call.positional) > 2 or op.get(None, "ndmin") is not None:
        return op.unknown_tensor()
    given = op.get(1, "dtype")
    return tensor_of(op, op.get(0, "obj", "a") or UNKNOWN, dtype_of(given), given is not None)


@operator("np.array", "np.asarray")
def array(op: Operation) -> Value:
    data = op.get(0, "object", "a")
    if op.get(None, "ndmin") is not None:
        return op.unknown_tensor()
    if isinstance(data, Picture):
        data = data.array
    data = _of_rows(data) or data
    if isinstance(data, Tensor):
        copy = Tensor(data.shape, op.dtype(1, data.dtype), role=Role.NUMPY)
        copy.leading = data.leading
        return copy
    content = content_of(data)
    if content and isinstance((content.items or (content.element,))[0], (Instance, DictValue)):
        # An array of objects.
        return UNKNOWN
    shape, kind = layout_of(data)
    natural = {"float": "float64", "int": "int64", "bool": "bool"}.get(kind or "")
    made = Tensor(shape, op.dtype(1, natural), role=Role.NUMPY)
    if (
        shape
        and len(shape) == 1
        and (made.dtype == natural or (kind, made.dtype) == ("int", "int32"))
    ):
        made.numbers = vector_of(items_of(data) or ())
    if made.dtype in INDEX_TYPES:
        made.literal = _literal(data, shape)
    return made
