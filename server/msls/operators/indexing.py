"""Picking elements: gathering, slicing and sorting."""

from __future__ import annotations

from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.dtypes import INTEGERS
from msls.operators.elementwise import broadcast
from msls.operators.facts import Fault, Use
from msls.operators.registry import Operation, dims_of, operator, replaced, within
from msls.operators.subscripts import require_position, require_positions, sliced
from msls.text.language import Text
from msls.values import dimensions
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, shapes_differ
from msls.values.objects import items_of
from msls.values.plain import Const, SliceValue, TupleValue, as_dim, as_int, is_none
from msls.values.tensors import Role, Tensor

_RANKS_DIFFER = Text(
    "`{operator}` needs an index with as many axes as {x}, but gets {index}",
    "`{operator}` 要求索引的维数与 {x} 相同，却得到 {index}",
)
_INDEX_TOO_LARGE = Text(
    "`{operator}` needs an index that is no larger than {x} on axis {axis}, but gets {index}",
    "`{operator}` 要求索引的第 {axis} 轴不大于 {x} 的，却得到 {index}",
)
_SEGMENTS = Text(
    "`{operator}` needs ids in the shape of the first axes of {x}, but gets {ids}",
    "`{operator}` 要求 id 的形状与 {x} 的前几个轴一致，却得到 {ids}",
)
_PAST_THE_END = Text(
    "`{operator}` reads up to {end} on axis {axis} of {x}, which has size {size}",
    "`{operator}` 在 {x} 的第 {axis} 轴上要读到 {end}，但该轴的大小是 {size}",
)


def require_same_rank(op: Operation, x: Tensor, index: Tensor) -> bool:
    differs = bool(x.shape and index.shape and len(x.shape) != len(index.shape))
    if differs:
        op.refuse(Fault.OPERANDS, _RANKS_DIFFER, x=x, index=index)
    return not differs


def _require_room(op: Operation, x: Tensor, axis: int, start: Dim, length: Dim) -> None:
    size = x.shape[axis] if x.shape else None
    end = dimensions.add(start, length)
    if isinstance(size, int) and isinstance(end, int) and end > size:
        op.refuse(Fault.RANGE, _PAST_THE_END, end=end, axis=axis, x=x, size=size)


def indices_of(op: Operation, position: int) -> Tensor:
    indices = op.tensor(position, "input_indices", "indices", "index")
    if indices.role is not Role.NUMPY:
        op.require_dtype(indices, Use.INDICES, "int32", *INTEGERS, "bool")
    return indices


def _gathered(op: Operation, indices: Tensor, axis_position: int) -> Value:
    x = op.tensor(0, "input_params", "input")
    axis = op.axis(axis_position, x, None)
    if (
        x.shape is None
        or indices.shape is None
        or axis is None
        or op.flag(3, "batch_dims") is not False
    ):
        return x.derived(None)
    require_positions(op, x, axis, indices)
    return x.derived(replaced(x.shape, axis, *indices.shape))


@operator("ops.gather", "ops.Gather")
def gather(op: Operation) -> Value:
    return _gathered(op, indices_of(op, 1), 2)


@operator(*within("ops Tensor mint", "index_select"))
def index_select(op: Operation) -> Value:
    indices = indices_of(op, 2)
    if indices.shape:
        op.require_rank(indices, 1)
    return _gathered(op, indices if indices.shape else op.unknown_tensor(), 1)


@operator(*within("ops Tensor", "gather_elements"), "ops.GatherD", "ops.gather_d", "mint.gather")
def gather_elements(op: Operation) -> Value:
    x, index = op.tensor(), indices_of(op, 2)
    along = op.axis(1, x, None)
    if not require_same_rank(op, x, index):
        return x.derived(None)
    for axis, (size, asked) in enumerate(zip(x.shape or (), index.shape or ())):
        if axis == along:
            require_positions(op, x, axis, index, ALWAYS_RAISES)
        elif (
            along is not None and isinstance(size, int) and isinstance(asked, int) and asked > size
        ):
            op.refuse(Fault.OPERANDS, _INDEX_TOO_LARGE, x=x, axis=axis, index=index)
    return x.derived(index.shape)


@operator("Tensor.gather")
def gather_either_way(op: Operation) -> Value:
    """`gather(indices, axis)`, or in later releases also PyTorch's `gather(dim, index)`."""
    if isinstance(op.get(2, "index"), Tensor):
        return gather_elements(op)
    return gather(op) if isinstance(op.get(1, "input_indices"), Tensor) else UNKNOWN


@operator("Tensor.select", "mint.select")
def select(op: Operation) -> Value:
    """`select(dim, index)`, but on 2.0 `select(condition, y)`."""
    x = op.tensor()
    if isinstance(op.get(1, "condition"), Tensor):
        return x.derived(None)
    axis = op.axis(1, x, None)
    if x.shape is None or axis is None:
        return UNKNOWN
    require_position(op, x, axis, op.get(2, "index") or UNKNOWN)
    return x.derived(replaced(x.shape, axis))


@operator(*within("ops Tensor mint", "masked_select"), "ops.MaskedSelect")
def selected_by_mask(op: Operation) -> Value:
    x, mask = op.tensor(), op.tensor(1, "mask")
    op.require_dtype(mask, Use.MASK, "bool")
    broadcast(op, x, mask)
    return x.derived((None,))


@operator(*within("ops Tensor mint", "nonzero"), *within("ops Tensor", "argwhere"), "ops.NonZero")
def positions(op: Operation) -> Value:
    x = op.tensor()
    if op.flag(1, "as_tuple") is not False:
        return UNKNOWN
    return x.derived((None, len(x.shape) if x.shape else None), "int64")


@operator(*within("ops Tensor", "diagonal"))
def diagonal(op: Operation) -> Value:
    x, offset = op.tensor(), as_int(op.get(1, "offset") or Const(0))
    first = op.checked_axis(op.get(2, "dim1", "axis1") or Const(0), x)
    second = op.checked_axis(op.get(3, "dim2", "axis2") or Const(1), x)
    if x.shape is None or first is None or second is None:
        return x.derived(None)
    rows, columns, length = x.shape[first], x.shape[second], None
    if isinstance(rows, int) and isinstance(columns, int) and offset is not None:
        length = max(min(rows + min(offset, 0), columns - max(offset, 0)), 0)
    others = (size for axis, size in enumerate(x.shape) if axis not in (first, second))
    return x.derived((*others, length))


@operator("ops.diag", "ops.Diag")
def on_the_diagonal(op: Operation) -> Value:
    x = op.tensor()
    return x.derived(x.shape and x.shape * 2)


@operator(*within("np ms.numpy mint", "diag"))
def to_or_from_the_diagonal(op: Operation) -> Value:
    x = op.tensor()
    if not x.shape or len(x.shape) > 2 or len(op.call.values) > 1:
        return x.derived(None)
    return x.derived(x.shape * 2) if len(x.shape) == 1 else diagonal(op)


@operator("nn.OneHot")
def one_hot_layer(op: Operation) -> Value:
    indices = indices_of(op, 0)
    axis = op.axis(None, indices, -1, added=1)
    if indices.shape is None or axis is None:
        return indices.derived(None, None)
    shape = (*indices.shape[:axis], as_dim(op.setting("depth")), *indices.shape[axis:])
    return indices.derived(shape, op.dtype(None, "float32"))


@operator("ops.one_hot", "ops.OneHot", "mint.nn.functional.one_hot")
def one_hot(op: Operation) -> Value:
    indices = indices_of(op, 0)
    depth = dims_of([op.get(1, "depth", "num_classes") or Const(-1)])[0]
    axis = op.axis(None if op.by_mint else 4, indices, -1, added=1)
    if indices.shape is None or axis is None:
        return indices.derived(None, None)
    shape = (*indices.shape[:axis], depth, *indices.shape[axis:])
    is_plain = op.get(2, "on_value") is None
    return indices.derived(shape, "int64" if is_plain else op.tensor(2, "on_value").dtype)


@operator(*within("ops Tensor mint", "narrow"))
def narrow(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(1, x, None)
    if x.shape is None or axis is None:
        return x.derived(None)
    length = dims_of([op.get(3, "length") or UNKNOWN])[0]
    _require_room(op, x, axis, as_int(op.get(2, "start")), length)
    return x.derived(replaced(x.shape, axis, length))


@operator("ops.slice", "ops.Slice")
def block(op: Operation) -> Value:
    x, begin, size = op.tensor(), op.get(1, "begin"), op.get(2, "size")
    starts, sizes = op.integers(items_of(begin)), op.integers(items_of(size))
    named = {"begin": begin, "size": size}.items()
    if sizes is None or (
        x.shape and not all(op.require_entries(*n, x, len(x.shape)) for n in named)
    ):
        return x.derived(None)
    dims = list(dims_of(sizes))
    for axis, (start, whole) in enumerate(zip(starts or (), x.shape or ())):
        _require_room(op, x, axis, as_int(start), dims[axis])
        if as_int(sizes[axis]) == -1 and (as_int(start) or 0) >= 0:
            dims[axis] = dimensions.subtract(whole, as_dim(start))
    return x.derived(tuple(dims))


@operator("ops.strided_slice", "ops.StridedSlice")
def strided_slice(op: Operation) -> Value:
    x = op.tensor()
    begin, end, strides = (items_of(op.get(n)) for n in (1, 2, 3))
    masks = (*op.call.values[4:], *op.settings.values())
    if begin is None or end is None or strides is None or any(as_int(mask) != 0 for mask in masks):
        return x.derived(None)
    if x.shape is None or not (
        op.require_entries("begin", op.get(1), x, *range(1, max(len(x.shape), 1) + 1))
        and op.require_entries("end", op.get(2), x, len(begin))
        and op.require_entries("strides", op.get(3), x, len(begin))
    ):
        return x.derived(None)
    sizes = tuple(map(sliced, x.shape, map(SliceValue, begin, end, strides)))
    return x.derived((*sizes, *x.shape[len(sizes) :]))


@operator(*within("ops Tensor mint", "topk"), "ops.TopK")
def top(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(2, x, -1)
    count, shape = dims_of([op.get(1, "k") or UNKNOWN])[0], None
    if x.shape is not None and axis is not None:
        _require_room(op, x, axis, 0, count)
        shape = replaced(x.shape, axis, count)
    return TupleValue((x.derived(shape), x.derived(shape, _of_an_order(op))))


def _of_an_order(op: Operation) -> str:
    return "int64" if op.by_mint or op.by_numpy else "int32"


@operator(*within("ops Tensor mint", "sort"), "ops.Sort")
def sort(op: Operation) -> Value:
    x = op.tensor()
    op.axis(1, x, -1)
    return TupleValue((x.alike(), x.alike(_of_an_order(op))))


@operator(*within("ops Tensor mint", "argsort"))
def argsort(op: Operation) -> Value:
    x = op.tensor()
    op.axis(1, x, -1)
    return x.alike(_of_an_order(op))


@operator("np.sort", "np.argsort", "ndarray.argsort")
def sorted_array(op: Operation) -> Value:
    x = op.tensor()
    dtype = x.dtype if op.traits.short_name == "sort" else "int64"
    return x.derived(None if is_none(op.call.get(1, "axis")) else x.shape, dtype)


@operator(*within("ops Tensor mint", "cummax cummin"))
def running_extreme(op: Operation) -> Value:
    x = op.tensor()
    op.axis(1, x, None)
    return TupleValue((x.alike(), x.alike(None)))


@operator(*within("Tensor np ms.numpy", "take"))
def take(op: Operation) -> Value:
    x, indices = op.tensor(), op.tensor(1, "indices", "index")
    if op.get(2, "axis") is None:
        return x.derived(indices.shape)
    axis = op.axis(2, x, None)
    if x.shape is None or indices.shape is None or axis is None:
        return x.derived(None)
    return x.derived(replaced(x.shape, axis, *indices.shape))


@operator(*within("ops", "unsorted_segment_sum unsorted_segment_max unsorted_segment_min"))
@operator(*within("ops", "UnsortedSegmentSum UnsortedSegmentMax UnsortedSegmentMin"))
def by_segment(op: Operation) -> Value:
    x, ids = op.tensor(), indices_of(op, 1)
    if x.shape is None or not ids.shape or len(ids.shape) > len(x.shape):
        return x.derived(None)
    if shapes_differ(ids.shape, x.shape[: len(ids.shape)]):
        op.refuse(Fault.OPERANDS, _SEGMENTS, ids=ids, x=x)
    return x.derived((as_dim(op.get(2, "num_segments")), *x.shape[len(ids.shape) :]))


@operator("ops.sequence_mask")
def mask_of_lengths(op: Operation) -> Value:
    lengths = op.tensor(0, "lengths")
    longest = as_dim(op.get(1, "maxlen"))
    return lengths.derived(None if lengths.shape is None else (*lengths.shape, longest), "bool")
