"""Operators that join tensors or take them apart."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from msls.knowledge.traits import Kind, apis_of
from msls.operators.facts import AxesDiffer, Fault, Meeting, Unstacked, Use
from msls.operators.registry import Operation, dims_of, operator, replaced, within
from msls.text.language import Text
from msls.values import dimensions
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS
from msls.values.dimensions import Dim, Polynomial
from msls.values.objects import ListValue, content_of, items_of
from msls.values.plain import Lazy, TupleValue, as_int, is_none
from msls.values.tensors import Tensor, as_leading

_SECTIONS = Text(
    "the sections {sections} add up to {total}, but axis {axis} of {x} has size {size}",
    "各段 {sections} 之和是 {total}，但 {x} 第 {axis} 轴的大小是 {size}",
)


def _given(op: Operation, casts: bool = False) -> list[Tensor]:
    sequence = op.get(0, "tensors", "input_x", "arrays")
    items = sequence.content.items if isinstance(sequence, Lazy) else items_of(sequence)
    parts = [item if isinstance(item, Tensor) else op.unknown_tensor() for item in items or ()]
    if not (casts or op.by_numpy or op.by_mint):
        for part in parts[1:]:
            op.require_dtype(part, Use.PART, parts[0].dtype)
    return parts


def _have_one_rank(op: Operation, parts: list[Tensor]) -> bool:
    if not parts or any(part.shape is None or part.shape == (0,) for part in parts):
        return False
    odd = [part for part in parts if len(part.shape or ()) != len(parts[0].shape or ())]
    if odd:
        op.emit(AxesDiffer(op, Meeting.JOIN, parts[0], None, odd[0], None))
    return not odd


def _common(op: Operation, parts: list[Tensor], axis: int) -> Dim:
    known = [part for part in parts if part.shape and part.shape[axis] is not None]
    sizes = {op.unify(Meeting.JOIN, known[0], axis, part, axis) for part in known}
    return sizes.pop() if len(sizes) == 1 else None


def _joined(op: Operation, parts: list[Tensor], dims: list[Dim] | None) -> Tensor:
    dtypes = {part.dtype for part in parts}
    dtype = dtypes.pop() if len(dtypes) == 1 else None
    return op.unknown_tensor().derived(None if dims is None else tuple(dims), dtype)


@operator(*within("ops mint", "concat cat"), "ops.Concat", *within("np ms.numpy", "concatenate"))
def concat(op: Operation) -> Value:
    parts = _given(op)
    if is_none(op.call.get(1, "axis")):
        return op.unknown_tensor()
    if not parts and op.by_numpy and (content := content_of(op.get(0))):
        # However many there are, they agree on the axes before the one that joins them.
        each, axis = content.element, as_int(op.get(1, "axis")) or 0
        sizes = each.shape or each.leading if isinstance(each, Tensor) else ()
        return op.unknown_tensor().starting_with(sizes[: max(axis, 0)])
    # One whose rank is not known must have that of the others, which are no mere vectors.
    if rank := next((len(part.shape) for part in parts if part.shape and len(part.shape) > 1), 0):
        parts = [p.derived(p.sizes_at_rank(rank)) if p.shape is None else p for p in parts]
    if not _have_one_rank(op, parts):
        result = _joined(op, parts, None)
        if parts and as_int(op.get(1, "axis", "dim")) == -1:
            result.last = reduce(dimensions.add, (part.last_size for part in parts))
        elif parts and (axis := as_int(op.get(1, "axis", "dim")) or 0) > 0:
            result.leading = as_leading(parts[0].leading[:axis])
        return result
    return _concatenated(op, parts, op.axis(1, parts[0], 0))


@operator(*within("ops np ms.numpy", "hstack"))
def side_by_side(op: Operation) -> Value:
    parts = _given(op, casts=True)
    is_known = bool(parts) and all(part.shape for part in parts) and _have_one_rank(op, parts)
    return _concatenated(op, parts, min(len(parts[0].shape or ()) - 1, 1) if is_known else None)


@operator(*within("ops np ms.numpy", "vstack"))
def one_below_another(op: Operation) -> Value:
    given = _given(op, casts=True)
    parts = [p.derived((1, *p.shape)) if p.shape and len(p.shape) == 1 else p for p in given]
    is_known = all(part.shape for part in parts) and _have_one_rank(op, parts)
    return _concatenated(op, parts, 0 if is_known else None)


def _concatenated(op: Operation, parts: list[Tensor], along: int | None) -> Tensor:
    if along is None:
        return _joined(op, parts, None)
    shapes = [part.shape or () for part in parts]
    total = reduce(dimensions.add, (shape[along] for shape in shapes))
    dims = [total if a == along else _common(op, parts, a) for a in range(len(shapes[0]))]
    return _joined(op, parts, dims)


@operator(*apis_of(Kind.STACK))
def stack(op: Operation) -> Value:
    parts = _given(op)
    along = op.axis(1, parts[0], 0, added=1) if _have_one_rank(op, parts) else None
    if along is None:
        return _joined(op, parts, None)
    dims = [_common(op, parts, axis) for axis in range(len(parts[0].shape or ()))]
    dims.insert(along, len(parts))
    return _joined(op, parts, dims)


@operator("ops.unstack", "ops.Unstack", *within("ops Tensor mint", "unbind"))
def unstack(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(1, x, 0)
    if x.shape is None or axis is None:
        return UNKNOWN
    count = x.shape[axis]
    if isinstance(count, Polynomial) and count.is_declared:
        op.emit(Unstacked(op.call.site, count))
    piece = x.derived(replaced(x.shape, axis))
    known = isinstance(count, int) and count <= MAX_ITEMS
    return TupleValue((piece,) * count if known and isinstance(count, int) else None, element=piece)


def _pieces(x: Tensor, axis: int | None, sizes: Sequence[Dim] | None) -> TupleValue:
    def piece(size: Dim) -> Tensor:
        return x.derived(None if x.shape is None or axis is None else replaced(x.shape, axis, size))

    return TupleValue(None if sizes is None else tuple(map(piece, sizes)), element=piece(None))


def _runs(total: Dim, length: Dim) -> list[Dim] | None:
    """The sizes of pieces of `length`, the last of which may be shorter."""
    if not isinstance(total, int) or not isinstance(length, int) or length <= 0:
        return None
    starts = range(0, total, length)
    return [min(length, total - s) for s in starts] if 0 < total <= length * MAX_ITEMS else None


def _size_along(x: Tensor, axis: int | None) -> Dim:
    return None if x.shape is None or axis is None else x.shape[axis]


@operator(*within("ops Tensor mint", "split"))
def split(op: Operation) -> Value:
    x = op.tensor(0, "tensor")
    axis = op.axis(2, x, 0)
    given = op.get(1, "split_size_or_sections", "split_size")
    sections = op.integers(items_of(given))
    if sections:
        total, size = reduce(dimensions.add, dims_of(sections)), _size_along(x, axis)
        if dimensions.surely_differ(total, size):
            op.refuse(
                Fault.SPLIT, _SECTIONS, sections=given, total=total, axis=axis, x=x, size=size
            )
    sizes = _runs(_size_along(x, axis), as_int(given)) if sections is None else dims_of(sections)
    return _pieces(x, axis, sizes)


@operator(*within("ops Tensor mint", "chunk"))
def chunk(op: Operation) -> Value:
    x = op.tensor()
    axis, count = op.axis(2, x, 0), as_int(op.get(1, "chunks"))
    if count is None or not 0 < count <= MAX_ITEMS:
        return _pieces(x, axis, None)
    total = _size_along(x, axis)
    if (even := dimensions.divide_exactly(total, count)) is not None:
        return _pieces(x, axis, [even] * count)
    return _pieces(x, axis, _runs(total, dimensions.ceil_divide(total, count)))


@operator(*within("np ms.numpy", "split"), *within("ops Tensor", "tensor_split"))
def split_at(op: Operation) -> Value:
    x = op.tensor()
    axis, given = op.axis(2, x, 0), op.get(1, "indices_or_sections")
    total, count = _size_along(x, axis), as_int(given)
    cuts = [as_int(cut) for cut in items_of(given) or ()]
    sizes: list[Dim] | None = None
    if count is not None and 0 < count <= MAX_ITEMS:
        if op.is_like_numpy and axis is not None:
            op.require_divisible(x, axis, count)
        sizes = [dimensions.divide_exactly(total, count)] * count
    elif cuts and None not in cuts and isinstance(total, int) and total < 2**62:
        sizes = [len(range(total)[a:b]) for a, b in zip([0, *cuts], [*cuts, total])]
    pieces = _pieces(x, axis, sizes)
    return ListValue(pieces) if op.is_like_numpy else pieces


@operator("ops.Split")
def split_evenly(op: Operation) -> Value:
    x = op.tensor()
    axis, count = op.axis(None, x, 0), as_int(op.setting("output_num"))
    if count is None or not 0 < count <= MAX_ITEMS:
        return _pieces(x, axis, None)
    if axis is not None:
        op.require_divisible(x, axis, count)
    return _pieces(x, axis, [dimensions.divide_exactly(_size_along(x, axis), count)] * count)
