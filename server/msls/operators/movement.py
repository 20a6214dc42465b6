"""Operators that rearrange one tensor."""

from __future__ import annotations

from msls.knowledge.behaviours import ALWAYS_RAISES, RAISES_ON_2_0
from msls.operators.facts import (
    AxesDiffer,
    ElementsDoNotFit,
    Fault,
    Meeting,
    NotAPermutation,
    Reshaped,
    SqueezedWithoutAxis,
)
from msls.operators.registry import Operation, axes_of, dims_of, operator, replaced, within
from msls.operators.resizing import repeat_each
from msls.text.language import Text
from msls.values import dimensions
from msls.values.base import Value
from msls.values.dimensions import Dim, Polynomial
from msls.values.objects import items_of
from msls.values.plain import Const, Scalar, TupleValue, as_dim, as_int, as_str, of_dim
from msls.values.tensors import Tensor, shape_of

_TWO_FREE = Text(
    "`{operator}` can work out one size, but {target} leaves {count} open",
    "`{operator}` 只能推算一个尺寸，但 {target} 中有 {count} 个待定",
)
_BACKWARDS = Text(
    "`{operator}` starts at axis {first} of {x}, which comes after its end, axis {last}",
    "`{operator}` 从 {x} 的第 {first} 轴开始，但它在结束轴（第 {last} 轴）之后",
)
_NO_UNIT = Text(
    "`{operator}` cannot remove axis {axis} of {x}, whose size is not 1",
    "`{operator}` 无法去掉 {x} 的第 {axis} 轴，它的大小不是 1",
)
_FEWER_AXES = Text(
    "`{operator}` cannot turn {x} into {target}, which has fewer axes",
    "`{operator}` 无法把 {x} 变为维数更少的 {target}",
)


@operator(*within("ops Tensor mint np ndarray ms.numpy", "reshape"), "ops.Reshape", "Tensor.view")
def reshape(op: Operation) -> Value:
    x = op.tensor()
    sizes = op.sizes(1, "shape", "newshape", "input_shape")
    if sizes is None:
        return x.derived(None)
    one_by_one = len(op.call.positional) > 2
    op.emit(Reshaped(op.call, x, sizes, None if one_by_one else op.call.site_of(1, "shape")))
    dims = [as_dim(size) for size in sizes]
    # NumPy takes any negative size for the one to work out.
    op.require_from(-1, None if op.by_numpy else sizes)
    if dims.count(-1) > 1:
        op.refuse(Fault.AXES, _TWO_FREE, target=TupleValue(sizes), count=dims.count(-1))
        return x.derived((None,) * len(dims))
    total, rest = _elements(x, sizes)
    if _cannot_fit(total, rest, dims.count(-1)):
        op.emit(ElementsDoNotFit(op, x, tuple(dims)))
        return x.derived((None,) * len(dims))
    if -1 in dims:
        dims[dims.index(-1)] = dimensions.floor_divide(total, rest)
    elif isinstance(total, Polynomial) and isinstance(dimensions.product(dims), int):
        return x.derived((None,) * len(dims))
    return x.derived(tuple(None if isinstance(d, int) and d < 0 else d for d in dims))


@operator("Tensor.resize")
def resized(op: Operation) -> Value:
    """Unlike a reshape, it may cut or pad."""
    x, sizes = op.tensor(), op.sizes(1, "new_shape")
    return x.derived(dims_of(sizes) if sizes else None)


def _elements(x: Tensor, sizes: tuple[Value, ...]) -> tuple[Dim, Dim]:
    """The counts that `x` has and that `sizes` ask for besides -1, less their common factors."""
    own: dict[int, Dim] = dict(enumerate(x.shape if x.shape is not None else [None]))
    asked = []
    for size in sizes:
        source, axis = (isinstance(size, Scalar) and size.measures) or (None, 0)
        if source is x and axis in own:
            del own[axis]
        elif as_int(size) != -1:
            asked.append(as_dim(size))
    return dimensions.without_common(own.values(), asked)


def _cannot_fit(total: Dim, rest: Dim, free_axes: int) -> bool:
    """`rest` is the product of the sizes asked for, other than -1."""
    if isinstance(total, int) and isinstance(rest, int) and total > 0 and rest >= 0:
        return total % rest != 0 if free_axes and rest else total != rest
    if free_axes or not (isinstance(total, Polynomial) and isinstance(rest, Polynomial)):
        return False
    ratios = dimensions.divide_exactly(total, rest), dimensions.divide_exactly(rest, total)
    return any(isinstance(ratio, int) and ratio > 1 for ratio in ratios)


@operator("ops.shape", "ops.Shape")
def shape(op: Operation) -> Value:
    return shape_of(op.tensor())


@operator("ops.rank", "ops.Rank", *within("Tensor", "dim ndimension"))
def rank(op: Operation) -> Value:
    shape = op.tensor().shape
    return of_dim(None if shape is None else len(shape))


@operator(*within("ops Tensor", "numel"), "ops.size", "ops.Size", "Tensor.nelement")
def count(op: Operation) -> Value:
    shape = op.tensor().shape
    return of_dim(None if shape is None else dimensions.product(shape))


@operator(*within("ops nn mint.nn", "Flatten"), "ops.flatten")
def flatten_samples(op: Operation) -> Value:
    return flatten(op, keeps_batch=True)


@operator(*within("mint Tensor ndarray", "flatten"), *within("Tensor ndarray np ms.numpy", "ravel"))
def flatten(op: Operation, keeps_batch: bool = False) -> Value:
    x = op.tensor()
    # The second parameter may be `order`, a string.
    at = None if as_str(op.get(1)) else 1
    start = op.get(at, "start_dim") or Const(int(keeps_batch))
    end = op.get(at and 2, "end_dim") or Const(-1)
    if x.shape is None and as_int(end) == -1 and as_int(start) == 0:
        return x.derived((None,))
    if x.shape is None and as_int(end) == -1 and as_int(start) == 1 and op.construction:
        return x.derived((None, None))
    if not x.shape or (len(x.shape) == 1 and keeps_batch):
        return x.derived(None)
    first, last = op.checked_axis(start, x), op.checked_axis(end, x)
    if first is None or last is None:
        return x.derived(None)
    if first > last:
        op.refuse(Fault.AXES, _BACKWARDS, first=first, x=x, last=last)
        return x.derived(None)
    merged = dimensions.product(x.shape[first : last + 1])
    return x.derived((*x.shape[:first], merged, *x.shape[last + 1 :]))


@operator("nn.Unflatten")
def unflatten(op: Operation) -> Value:
    x, sizes = op.tensor(), items_of(op.setting("unflattened_size"))
    axis = op.axis(None, x, None)
    if x.shape is None or axis is None or not sizes:
        return x.derived(None)
    target = replaced(x.shape, axis, *dims_of(sizes))
    if _cannot_fit(x.shape[axis], dimensions.product(dims_of(sizes)), 0):
        op.emit(ElementsDoNotFit(op, x, target))
    return x.derived(target)


@operator(
    *within("ops Tensor np ndarray ms.numpy", "transpose"),
    *within("ops Tensor mint", "permute"),
    "ops.Transpose",
    *within("ops Tensor mint", "t"),
)
def permute(op: Operation) -> Value:
    x = op.tensor()
    if len(op.call.values) == 1 and op.call.is_complete:
        return x.derived(x.shape and x.shape[::-1])
    given = op.sizes(1, "input_perm", "axes", "axis", "dims")
    if given is None or len(op.call.keywords) > 1 - (len(op.call.positional) > 1):
        return x.derived(None)
    if op.name == "mindspore.Tensor.transpose" and len(op.call.positional) == 3:
        # Two separate axes are a swap in later releases; of a matrix, (1, 0) means the same.
        is_unclear = (
            x.shape is not None and len(x.shape) == 2 and axes_of(TupleValue(given), 2) != [1, 0]
        )
        swaps = not is_unclear or op.by_release((2, 5), False, True)
        return swap(op) if swaps else x.derived((None, None))
    order = tuple(axis for axis in map(as_int, given) if axis is not None)
    if not given or len(order) < len(given):
        return x.derived(None)
    sizes = x.shape if x.shape is not None else x.sizes_at_rank(len(order))
    axes = axes_of(TupleValue(given), len(sizes))
    if axes is None or sorted(axes) != list(range(len(sizes))):
        op.emit(NotAPermutation(op, x, order))
        return x.derived(None)
    return x.derived(tuple(sizes[axis] for axis in order))


@operator(
    *within("ops Tensor mint np ndarray ms.numpy", "swapaxes"),
    *within("ops Tensor", "swapdims"),
    "mint.transpose",
)
def swap(op: Operation) -> Value:
    x = op.tensor()
    dims = list(x.shape or ())
    first, second = op.checked_axis(op.get(1, "dim0"), x), op.checked_axis(op.get(2, "dim1"), x)
    if first is None or second is None:
        return x.derived(None)
    dims[first], dims[second] = dims[second], dims[first]
    return x.derived(tuple(dims))


@operator(*within("ops Tensor np ms.numpy", "moveaxis movedim"))
def move(op: Operation) -> Value:
    x = op.tensor()
    dims = list(x.shape or ())
    source, destination = op.checked_axis(op.get(1), x), op.checked_axis(op.get(2), x)
    if source is None or destination is None:
        return x.derived(None)
    dims.insert(destination, dims.pop(source))
    return x.derived(tuple(dims))


@operator(
    *within("ops Tensor np ms.numpy", "expand_dims"),
    *within("ops Tensor mint", "unsqueeze"),
    "ops.ExpandDims",
)
def expand_dims(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(1, x, None, added=1)
    if x.leading and (at := as_int(op.get(1, "axis", "dim"))) is not None:
        before = x.leading if at == -1 else x.leading[: max(at, 0)]
        return x.starting_with((*before, 1, *x.leading[at:]) if at == len(before) else before)
    if x.shape is None or axis is None:
        return x.derived(None)
    return x.derived((*x.shape[:axis], 1, *x.shape[axis:]))


@operator(*within("ops Tensor mint np ndarray ms.numpy", "squeeze"), "ops.Squeeze")
def squeeze(op: Operation) -> Value:
    x = op.tensor()
    if x.shape is None:
        return x.derived(None)
    named = op.get(1, "axis", "dim")
    if named is None or items_of(named) == ():
        if not op.by_numpy:
            op.emit(SqueezedWithoutAxis(op.call, x, op.made))
        is_static = all(isinstance(dim, int) for dim in x.shape)
        return x.derived(tuple(dim for dim in x.shape if dim != 1) if is_static else None)
    axes = [op.checked_axis(item, x) for item in items_of(named) or (named,)]
    wide = [a for a in axes if a is not None and dimensions.surely_differ(x.shape[a], 1)]
    if wide and not op.by_mint:
        behaviour = ALWAYS_RAISES if op.by_numpy else RAISES_ON_2_0
        op.refuse(Fault.AXES, _NO_UNIT, behaviour, axis=wide[0], x=x)
    if not op.by_numpy:
        # Later releases leave such an axis as it is.
        axes = [axis for axis in axes if axis not in wide]
    if any(axis is None or x.shape[axis] != 1 for axis in axes):
        return x.derived(None)
    return x.derived(tuple(dim for axis, dim in enumerate(x.shape) if axis not in axes))


@operator(*within("ops Tensor mint np ms.numpy", "tile"), "ops.Tile")
def tile(op: Operation) -> Value:
    x = op.tensor()
    repeats = op.sizes(1, "multiples", "dims", "reps")
    op.require_from(0, repeats)
    if x.shape is None or repeats is None:
        return x.derived(None)
    rank = max(len(x.shape), len(repeats))
    dims = [1] * (rank - len(x.shape)) + list(x.shape)
    factors = [1] * (rank - len(repeats)) + list(dims_of(repeats))
    return x.derived(tuple(map(dimensions.multiply, dims, factors)))


@operator("Tensor.repeat")
def repeat_either_way(op: Operation) -> Value:
    """NumPy's `repeat(repeats, axis)` before 2.6, and then PyTorch's, which tiles."""
    call = op.call
    tiles = op.by_release((2, 6), False, True)
    if "axis" in call.keywords or len(call.positional) > 3:
        tiles = not call.keywords
    if tiles is None:
        return op.tensor().derived(None)
    return tile(op) if tiles else repeat_each(op)


@operator(
    *within("ops Tensor mint np ms.numpy", "broadcast_to"), "ops.BroadcastTo", "Tensor.expand"
)
def broadcast_to(op: Operation) -> Value:
    x = op.tensor()
    sizes = op.sizes(1, "shape", "size")
    result = _broadcast_to(op, x, sizes)
    result.sized_by = op.call.site_of(1, "shape")
    return result


def _broadcast_to(op: Operation, x: Tensor, sizes: tuple[Value, ...] | None) -> Tensor:
    if sizes is None:
        return x.derived(None)
    op.require_from(-1, sizes)
    if x.shape and len(x.shape) > len(sizes):
        op.refuse(Fault.OPERANDS, _FEWER_AXES, x=x, target=TupleValue(sizes))
        return x.derived(None)
    dims: list[Dim] = []
    for axis, size in enumerate(sizes, -len(sizes)):
        kept = x.shape[axis] if x.shape is not None and -axis <= len(x.shape) else None
        dims.append(kept if as_int(size) == -1 else as_dim(size))
    result = x.derived(tuple(dims))
    for axis in range(-min(len(dims), len(x.shape or ())), 0):
        if x.shape and x.shape[axis] != 1 and dimensions.surely_differ(x.shape[axis], dims[axis]):
            op.emit(AxesDiffer(op, Meeting.BROADCAST, x, axis, result, axis))
    return result


@operator("Tensor.expand_as")
def broadcast_like(op: Operation) -> Value:
    return _broadcast_to(op, op.tensor(), shape_of(op.tensor(1, "other", "x")).items)


@operator("Tensor.reshape_as", "Tensor.view_as")
def reshape_like(op: Operation) -> Value:
    x, target = op.tensor(), op.tensor(1, "other").shape
    if x.shape and target and _cannot_fit(*dimensions.without_common(x.shape, target), 0):
        op.emit(ElementsDoNotFit(op, x, target))
    return x.derived(target)
