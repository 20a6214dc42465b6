"""`x[index]` and `x[index] = value`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import chain, repeat
from typing import NamedTuple

from msls.knowledge import behaviours
from msls.knowledge.dtypes import FLOATS, INDEX_TYPES
from msls.knowledge.effects import Behaviour
from msls.knowledge.tensor_behaviours import ELEMENT_ASSIGNED_OUT_OF_RANGE, RAISES_SINCE_2_5
from msls.operators.elementwise import broadcast
from msls.operators.facts import Fault, IndexRefused, Use
from msls.operators.from_data import layout_of
from msls.operators.registry import Operation
from msls.text.language import Text
from msls.values import dimensions
from msls.values.base import Value
from msls.values.dimensions import DRAWN, Dim, Polynomial, Shape, describe, surely_differ
from msls.values.objects import items_of
from msls.values.plain import Const, SliceValue, TupleValue, as_dim, as_int, is_none, scalar_kind
from msls.values.sequences import python_slice
from msls.values.tensors import Role, Tensor, element_of

_TOO_MANY = Text(
    "`{operator}` indexes {count} axes, but {x} has {rank}",
    "`{operator}` 索引了 {count} 个轴，但 {x} 只有 {rank} 个",
)
_NO_AXES = Text(
    "`{operator}` indexes a tensor of shape {x}, which has no axes",
    "`{operator}` 索引了形状为 {x} 的张量，但它没有轴",
)
_OUT_OF_RANGE = Text(
    "index {index} is out of range for axis {axis} of {x}, which has size {size}",
    "索引 {index} 超出了 {x} 第 {axis} 轴的范围，该轴的大小是 {size}",
)
_MASK = Text(
    "the mask has shape {mask}, but must match the first axes of {x}",
    "掩码的形状是 {mask}，但它必须与 {x} 的前几个轴一致",
)
_ASSIGNED = Text(
    "`{operator}` has shape {part}, and cannot be assigned a value of shape {value}",
    "`{operator}` 的形状是 {part}，不能赋予形状为 {value} 的值",
)


class _Index(NamedTuple):
    """One entry of a subscript. `picks` is the shape of an integer, a list or a tensor."""

    value: Value
    consumes: int
    picks: Shape = None


def subscript(op: Operation) -> Value:
    x, index = op.tensor(), op.call.positional[1]
    result = x.derived(_selected(op, x, index, is_read=True))
    if x.shape is None and op.by_numpy:
        return x.starting_with(_leading(x.leading, index))
    if x.numbers and x.shape:
        position = as_int(index)
        if position is not None and -len(x.numbers) <= position < len(x.numbers):
            return element_of(x, x.numbers[position])
        if isinstance(index, SliceValue) and (part := python_slice(index)) is not None:
            result.numbers = x.numbers[part]
    return result


def _leading(sizes: tuple[Dim, ...], index: Value) -> list[Dim]:
    """The first sizes of a part of an array whose rank is not known."""
    entries = (index.items or ()) if isinstance(index, TupleValue) else (index,)
    dims: list[Dim] = []
    rest = list(sizes)
    for place, entry in enumerate(entries):
        if is_none(entry):
            dims.append(1)
            continue
        size = rest.pop(0) if rest else None
        if isinstance(entry, SliceValue):
            dims.append(sliced(size, entry))
        elif isinstance(entry, Tensor) and entry.dtype in INDEX_TYPES and not place:
            if entry.shape is None or not all(isinstance(e, SliceValue) for e in entries[1:]):
                return []
            dims += entry.shape
        elif _is_ellipsis(entry) and not any(map(_may_pick, entries)):
            keeps = all(_keeps_its_axis(each) for each in entries[place + 1 :])
            return [*dims, size, *rest] if keeps and sizes[place:] else dims
        elif scalar_kind(entry) != "int":
            return []
    return dims + rest if entries else []


def _keeps_its_axis(value: Value) -> bool:
    whole = (slice(None), slice(None, None, -1))
    return is_none(value) or (isinstance(value, SliceValue) and python_slice(value) in whole)


def _may_pick(value: Value) -> bool:
    is_basic = isinstance(value, SliceValue) or scalar_kind(value) == "int"
    return not (is_basic or is_none(value) or _is_ellipsis(value))


def assign_subscript(op: Operation) -> None:
    x, (_, index, value) = op.tensor(), op.call.positional
    part = _selected(op, x, index, is_read=False)
    given = value if isinstance(value, Tensor) else Tensor(layout_of(value)[0], None, value.origin)
    # An array whose dtype is not known may hold objects of any shape.
    if part is None or not given.shape or 0 in part or (op.by_numpy and x.dtype is None):
        return
    clashes, spare = outgrows(given.shape, part), len(given.shape) > len(part)
    # NumPy drops leading unit axes. On the CPU, MindSpore does so only for an element or the whole.
    if clashes or (spare and part and not op.by_numpy and not _is_ellipsis(index)):
        op.refuse(
            Fault.ASSIGNED, _ASSIGNED, only_on_cpu=not clashes, part=describe(part), value=given
        )


def outgrows(shape: tuple[Dim, ...], room: tuple[Dim, ...]) -> bool:
    """Whether `shape` cannot be broadcast to `room`, even without its leading unit axes."""
    pairs = zip(shape[::-1], chain(room[::-1], repeat(1)))
    return any(surely_differ(size, 1) and surely_differ(size, space) for size, space in pairs)


def require_position(
    op: Operation,
    x: Tensor,
    axis: int,
    index: Value,
    behaviour: Behaviour = behaviours.ALWAYS_RAISES,
) -> None:
    size, position = x.shape[axis] if x.shape else None, as_int(index)
    if isinstance(size, int) and position is not None and not -size <= position < size:
        op.refuse(Fault.RANGE, _OUT_OF_RANGE, behaviour, index=index, axis=axis, x=x, size=size)


def require_positions(
    op: Operation,
    x: Tensor,
    axis: int,
    indices: Tensor,
    behaviour: Behaviour = RAISES_SINCE_2_5,
    column: slice = slice(None),
) -> None:
    """Of a literal index tensor. Only a kernel looks at its elements."""
    size, highest = x.shape[axis] if x.shape else None, max(indices.literal[column], default=-1)
    if isinstance(size, int) and highest >= size:
        index = Const(highest, indices.origin)
        op.refuse(
            Fault.RANGE,
            _OUT_OF_RANGE,
            behaviours.ALWAYS_RAISES if op.by_numpy else behaviour,
            only_on_cpu=not op.by_numpy,
            index=index,
            axis=axis,
            x=x,
            size=size,
        )


def sliced(size: Dim, index: SliceValue) -> Dim:
    part = python_slice(index)
    if index.width and (size is None or (part is None and isinstance(size, int))):
        return index.width if size is None or index.width <= size else None
    if part is None:
        lower, upper, step = index.bounds
        if is_none(step) and (width := _window(as_dim(lower), as_dim(upper))):
            return width if not isinstance(size, int) or width <= size else None
        is_whole = (is_none(lower) or as_int(lower) == 0) and is_none(step)
        return size if is_whole and as_dim(upper) == size else None
    if isinstance(size, int):
        return len(range(size)[part]) if size < 2**62 else None
    start, stop, stride = part.start or 0, part.stop, part.step or 1
    if isinstance(size, Polynomial) and stride > 0 and start >= 0 and (stop is None or stop < 0):
        return dimensions.ceil_divide(dimensions.add(size, (stop or 0) - start), stride)
    return None


def _window(start: Dim, stop: Dim) -> int | None:
    """The width of a crop at a random offset in a data set's row, which is drawn so as to fit."""
    width = dimensions.subtract(stop, start)
    is_drawn = isinstance(start, Polynomial) and all(s.name == DRAWN for s in start.symbols)
    return width if is_drawn and isinstance(width, int) and width > 0 else None


def _is_ellipsis(value: Value) -> bool:
    return isinstance(value, Const) and value.value is ...


def _is_mask(value: Value) -> bool:
    return isinstance(value, Tensor) and value.dtype == "bool"


def _classified(op: Operation, value: Value) -> _Index | None:
    """None for what is not known, or not allowed."""
    if isinstance(value, SliceValue):
        floats = [bound for bound in value.bounds if scalar_kind(bound) == "float"]
        if floats:
            op.emit(IndexRefused(op, floats[0]))
        return None if floats else _Index(value, 1)
    kind = scalar_kind(value)
    if kind == "int":
        return _Index(value, 1, ())
    if is_none(value) or _is_ellipsis(value):
        return _Index(value, 0)
    if isinstance(value, Tensor):
        if value.role is Role.NUMPY and value.shape and not op.by_numpy:
            op.emit(IndexRefused(op, value))
        elif value.dtype in FLOATS and not op.by_numpy:
            op.require_dtype(value, Use.INDICES, *INDEX_TYPES)
        elif value.shape and _is_mask(value):
            return _Index(value, len(value.shape), (None,))
        elif value.shape is not None and value.dtype in INDEX_TYPES:
            return _Index(value, 1, value.shape)
    elif kind == "float":
        op.emit(IndexRefused(op, value))
    elif (items := items_of(value)) and all(scalar_kind(item) == "int" for item in items):
        return _Index(value, 1, (len(items),))
    return None


def _selected(op: Operation, x: Tensor, index: Value, is_read: bool) -> Shape:
    entries = index.items if isinstance(index, TupleValue) else (index,)
    indices = [each for entry in entries or () if (each := _classified(op, entry))]
    if x.shape is None or entries is None:
        return None
    count, rank = sum(each.consumes for each in indices), len(x.shape)
    if count > rank:
        op.refuse(Fault.INDEX_COUNT, _TOO_MANY if rank else _NO_AXES, count=count, x=x, rank=rank)
        return None
    if len(indices) < len(entries) or sum(map(_is_ellipsis, entries)) > 1:
        return None
    is_element = not is_read and not op.by_numpy and len(entries) > 1
    behaviour = ELEMENT_ASSIGNED_OUT_OF_RANGE if is_element else behaviours.ALWAYS_RAISES
    dims: list[Dim] = []
    axis, first_pick = 0, None
    for value, consumes, picks in indices:
        if isinstance(value, SliceValue):
            dims.append(sliced(x.shape[axis], value))
        elif picks is None:
            consumes = 0 if is_none(value) else rank - count
            dims += (1,) if is_none(value) else x.shape[axis : axis + consumes]
        else:
            first_pick = len(dims) if first_pick is None else first_pick
            if not isinstance(value, Tensor):
                for position in items_of(value) or (value,):
                    require_position(op, x, axis, position, behaviour)
            elif not _is_mask(value):
                require_positions(op, x, axis, value)
            elif is_read and value is index and any(map(surely_differ, value.shape or (), x.shape)):
                op.refuse(Fault.OPERANDS, _MASK, mask=value, x=x)
        axis += consumes
    dims += x.shape[axis:]
    if any(each.picks for each in indices):
        at = first_pick if _are_adjacent(indices) else 0
        dims[at:at] = _picked(op, indices)
    return tuple(dims)


def _are_adjacent(indices: Sequence[_Index]) -> bool:
    """Unless the indices that pick stand together, their axes move to the front."""
    places = [place for place, each in enumerate(indices) if each.picks is not None]
    return places[-1] - places[0] < len(places)


def _picked(op: Operation, indices: Sequence[_Index]) -> tuple[Dim, ...]:
    tensors = (
        value if isinstance(value, Tensor) and not _is_mask(value) else Tensor(picks, None)
        for value, _, picks in indices
        if picks
    )
    return reduce(lambda a, b: a.derived(broadcast(op, a, b)), tensors).shape or ()
