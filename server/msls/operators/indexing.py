"""Picking elements: subscripts, gathering, slicing and sorting."""

from __future__ import annotations

from msls.knowledge.dtypes import INTEGERS
from msls.operators.facts import Use
from msls.operators.registry import Operation, dims_of, operator, replaced, within
from msls.values import dimensions
from msls.values.base import Value
from msls.values.dimensions import Dim, Polynomial
from msls.values.objects import items_of
from msls.values.plain import Const, SliceValue, TupleValue, as_dim, as_int, is_none, scalar_kind
from msls.values.sequences import python_slice
from msls.values.tensors import Role, Tensor, element_of

INDEX_TYPES = ("int32", "int64")


def subscript(x: Tensor, index: Value) -> Value:
    result = x.derived(_subscripted(x, index))
    if x.numbers and x.shape:
        position = as_int(index)
        if position is not None and -len(x.numbers) <= position < len(x.numbers):
            return element_of(x, x.numbers[position])
        if isinstance(index, SliceValue) and (part := python_slice(index)) is not None:
            result.numbers = x.numbers[part]
    return result


def _subscripted(x: Tensor, index: Value) -> dimensions.Shape:
    items = index.items if isinstance(index, TupleValue) else (index,)
    if x.shape is None or items is None:
        return None
    consumed = sum(not is_none(item) and not _is_ellipsis(item) for item in items)
    if consumed > len(x.shape):
        return None
    # Several indices that are no slices are broadcast together and may move to the front.
    is_simple = sum(isinstance(i, Tensor) or scalar_kind(i) == "int" for i in items) == 1
    remaining = list(x.shape)
    dims: list[Dim] = []
    for item in items:
        if is_none(item):
            dims.append(1)
        elif _is_ellipsis(item):
            dims += remaining[: len(x.shape) - consumed]
            del remaining[: len(x.shape) - consumed]
        elif remaining and isinstance(item, SliceValue):
            dims.append(_sliced(remaining.pop(0), item))
        elif remaining and scalar_kind(item) == "int":
            remaining.pop(0)
        elif remaining and is_simple and isinstance(item, Tensor) and item.dtype in INDEX_TYPES:
            if item.shape is None:
                return None
            remaining.pop(0)
            dims += item.shape
        else:
            return None
    return (*dims, *remaining)


def _is_ellipsis(value: Value) -> bool:
    return isinstance(value, Const) and value.value is ...


def _sliced(size: Dim, index: SliceValue) -> Dim:
    part = python_slice(index)
    if part is None:
        lower, upper, step = index.bounds
        is_whole = (is_none(lower) or as_int(lower) == 0) and is_none(step)
        return size if is_whole and as_dim(upper) == size else None
    if isinstance(size, int):
        return len(range(size)[part]) if size < 2**62 else None
    start, stop, stride = part.start or 0, part.stop, part.step or 1
    if isinstance(size, Polynomial) and stride > 0 and start >= 0 and (stop is None or stop < 0):
        return dimensions.ceil_divide(dimensions.add(size, (stop or 0) - start), stride)
    return None


def _indices(op: Operation, position: int) -> Tensor:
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
    return x.derived(replaced(x.shape, axis, *indices.shape))


@operator("ops.gather", "ops.Gather")
def gather(op: Operation) -> Value:
    return _gathered(op, _indices(op, 1), 2)


@operator(*within("ops Tensor mint", "index_select"))
def index_select(op: Operation) -> Value:
    indices = _indices(op, 2)
    return _gathered(op, indices if indices.shape else op.unknown_tensor(), 1)


@operator(*within("ops Tensor", "gather_elements"), "ops.GatherD", "ops.gather_d", "mint.gather")
def gather_elements(op: Operation) -> Value:
    return op.tensor().derived(_indices(op, 2).shape)


@operator("ops.one_hot", "ops.OneHot", "mint.nn.functional.one_hot")
def one_hot(op: Operation) -> Value:
    indices = _indices(op, 0)
    depth = dims_of([op.get(1, "depth", "num_classes") or Const(-1)])[0]
    axis = op.axis(None if op.by_mint else 4, indices, -1, added=1)
    if indices.shape is None or axis is None:
        return indices.derived(None, None)
    shape = (*indices.shape[:axis], depth, *indices.shape[axis:])
    return indices.derived(shape, op.tensor(2, "on_value").dtype)


@operator(*within("ops Tensor mint", "narrow"))
def narrow(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(1, x, None)
    if x.shape is None or axis is None:
        return x.derived(None)
    return x.derived(replaced(x.shape, axis, as_dim(op.get(3, "length"))))


@operator("ops.slice", "ops.Slice")
def block(op: Operation) -> Value:
    sizes = items_of(op.get(2, "size"))
    return op.tensor().derived(None if sizes is None else dims_of(sizes))


@operator("ops.strided_slice", "ops.StridedSlice")
def strided_slice(op: Operation) -> Value:
    x = op.tensor()
    begin, end, strides = (items_of(op.get(n)) for n in (1, 2, 3))
    masks = (*op.call.values[4:], *op.settings.values())
    if begin is None or end is None or strides is None or any(as_int(mask) != 0 for mask in masks):
        return x.derived(None)
    parts = tuple(SliceValue(*bounds) for bounds in zip(begin, end, strides))
    return x.derived(_subscripted(x, TupleValue(parts)))


@operator(*within("ops Tensor mint", "topk"), "ops.TopK")
def top(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(2, x, -1)
    shape = (
        None if x.shape is None or axis is None else replaced(x.shape, axis, as_dim(op.get(1, "k")))
    )
    return TupleValue((x.derived(shape), x.derived(shape, None)))


@operator(*within("ops Tensor mint", "sort"), "ops.Sort")
def sort(op: Operation) -> Value:
    x = op.tensor()
    return TupleValue((x.alike(), x.alike(None)))


@operator(*within("ops Tensor mint", "argsort"))
def argsort(op: Operation) -> Value:
    return op.tensor().alike(None)
