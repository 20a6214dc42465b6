"""Operators that rearrange one tensor."""

from __future__ import annotations

from msls.operators.facts import Reshaped, SqueezedWithoutAxis
from msls.operators.registry import Operation, axes_of, axis_of, operator, within
from msls.values import dimensions
from msls.values.base import Value
from msls.values.dimensions import Dim, Polynomial
from msls.values.objects import items_of
from msls.values.plain import Const, TupleValue, as_dim, as_int, of_shape


@operator(*within("ops Tensor mint np ndarray", "reshape"), "ops.Reshape", "Tensor.view")
def reshape(op: Operation) -> Value:
    x = op.tensor()
    sizes = op.sizes(1, "shape", "newshape")
    if sizes is None:
        return x.derived(None)
    one_by_one = len(op.call.positional) > 2
    op.notice(Reshaped(op.call, x, sizes, None if one_by_one else op.call.site_of(1, "shape")))
    dims = [as_dim(size) for size in sizes]
    total = None if x.shape is None else dimensions.product(x.shape)
    if -1 in dims:
        rest = dimensions.product(dim for dim in dims if dim != -1)
        dims[dims.index(-1)] = dimensions.divide_exactly(total, rest)
    elif isinstance(total, Polynomial) and isinstance(dimensions.product(dims), int):
        return x.derived((None,) * len(dims))
    return x.derived(tuple(None if isinstance(d, int) and d < 0 else d for d in dims))


@operator("ops.shape", "ops.Shape")
def shape(op: Operation) -> Value:
    return of_shape(op.tensor().shape)


@operator("ops.flatten", "ops.Flatten", "nn.Flatten", "Tensor.flatten", "ndarray.flatten")
def flatten(op: Operation) -> Value:
    x = op.tensor()
    if not x.shape or len(op.call.positional) > 1 or (len(x.shape) == 1 and not op.is_method):
        return x.derived(None)
    first = axis_of(op.get(None, "start_dim") or Const(0 if op.is_method else 1), len(x.shape))
    last = axis_of(op.get(None, "end_dim") or Const(-1), len(x.shape))
    if first is None or last is None or first > last:
        return x.derived(None)
    merged = dimensions.product(x.shape[first : last + 1])
    return x.derived((*x.shape[:first], merged, *x.shape[last + 1 :]))


@operator(
    *within("ops Tensor np ndarray", "transpose"),
    *within("ops Tensor mint", "permute"),
    "ops.Transpose",
    "Tensor.t",
)
def permute(op: Operation) -> Value:
    x = op.tensor()
    if x.shape is None:
        return x.derived(None)
    if len(op.call.values) == 1 and op.call.is_complete:
        return x.derived(x.shape[::-1])
    given = op.sizes(1, "input_perm", "axes", "axis", "dims")
    order = axes_of(TupleValue(given), len(x.shape))
    if order is not None and len(order) == 2 == len(op.call.positional) - 1:
        # Two separate axes are a swap in later releases; of a matrix, (1, 0) means the same.
        return swap(op) if len(x.shape) > 2 or order == [1, 0] else x.derived((None, None))
    if order is None or sorted(order) != list(range(len(x.shape))):
        return x.derived(None)
    return x.derived(tuple(x.shape[axis] for axis in order))


@operator(*within("ops Tensor mint np ndarray", "swapaxes"), "Tensor.swapdims", "mint.transpose")
def swap(op: Operation) -> Value:
    x = op.tensor()
    dims = list(x.shape or ())
    first, second = axis_of(op.get(1), len(dims)), axis_of(op.get(2), len(dims))
    if first is None or second is None:
        return x.derived(None)
    dims[first], dims[second] = dims[second], dims[first]
    return x.derived(tuple(dims))


@operator(
    *within("ops Tensor np", "expand_dims"),
    *within("ops Tensor mint", "unsqueeze"),
    "ops.ExpandDims",
)
def expand_dims(op: Operation) -> Value:
    x = op.tensor()
    axis = axis_of(op.get(1, "axis", "dim"), len(x.shape or ()) + 1)
    if x.shape is None or axis is None:
        return x.derived(None)
    return x.derived((*x.shape[:axis], 1, *x.shape[axis:]))


@operator(*within("ops Tensor np ndarray", "squeeze"), "ops.Squeeze")
def squeeze(op: Operation) -> Value:
    x = op.tensor()
    if x.shape is None:
        return x.derived(None)
    named = op.get(1, "axis", "dim")
    if named is None or items_of(named) == ():
        if not op.by_numpy:
            op.notice(SqueezedWithoutAxis(op.call, x, op.made))
        is_static = all(isinstance(dim, int) for dim in x.shape)
        return x.derived(tuple(dim for dim in x.shape if dim != 1) if is_static else None)
    axes = axes_of(named, len(x.shape))
    if axes is None or any(x.shape[axis] != 1 for axis in axes):
        return x.derived(None)
    return x.derived(tuple(dim for axis, dim in enumerate(x.shape) if axis not in axes))


@operator(*within("ops Tensor mint np", "tile"), "ops.Tile")
def tile(op: Operation) -> Value:
    x = op.tensor()
    repeats = op.sizes(1, "multiples", "dims", "reps")
    if x.shape is None or repeats is None:
        return x.derived(None)
    rank = max(len(x.shape), len(repeats))
    dims = [1] * (rank - len(x.shape)) + list(x.shape)
    factors = [1] * (rank - len(repeats)) + [as_dim(repeat) for repeat in repeats]
    return x.derived(tuple(map(dimensions.multiply, dims, factors)))


@operator(*within("ops Tensor mint np", "broadcast_to"), "ops.BroadcastTo")
def broadcast_to(op: Operation) -> Value:
    x = op.tensor()
    sizes = op.sizes(1, "shape")
    if sizes is None:
        return x.derived(None)
    dims: list[Dim] = []
    for axis, size in enumerate(sizes, -len(sizes)):
        kept = x.shape[axis] if x.shape is not None and -axis <= len(x.shape) else None
        dims.append(kept if as_int(size) == -1 else as_dim(size))
    result = x.derived(tuple(dims))
    result.sized_by = op.call.site_of(1, "shape")
    return result


@operator("Tensor.expand_as", "Tensor.reshape_as", "Tensor.view_as")
def like_other(op: Operation) -> Value:
    return op.tensor().derived(op.tensor(1, "other").shape)
