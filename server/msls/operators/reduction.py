"""Operators that remove axes."""

from __future__ import annotations

from msls.knowledge.dtypes import INDEX_TYPES
from msls.knowledge.tensor_behaviours import AXIS_NAMED_TWICE
from msls.knowledge.traits import Library
from msls.operators.elementwise import broadcast, float_only
from msls.operators.facts import Fault
from msls.operators.registry import Operation, dtype_of, operator, replaced, within
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.objects import items_of
from msls.values.plain import Const, TupleValue, scalar_kind
from msls.values.tensors import Tensor

_KEEP = ("keep_dims", "keepdims", "keepdim")
_TWICE = Text(
    "`{operator}` names axis {axis} of {x} twice", "`{operator}` 重复指定了 {x} 的第 {axis} 轴"
)


def _reduced_dtype(op: Operation, x: Tensor) -> str | None:
    if x.dtype not in (*INDEX_TYPES, "bool"):
        return float_only(x)
    if op.traits.short_name != "sum":
        return x.dtype if op.construction or op.traits.short_name in ("max", "min") else None
    if op.traits.library is Library.MINDSPORE_NUMPY:
        return None
    return "int64" if op.by_numpy or x.dtype == "int64" else op.by_release((2, 5), "int32", "int64")


def _reduce(
    op: Operation, keep_position: int | None, axis_position: int = 1, default: Value | None = None
) -> Tensor:
    x = op.tensor()
    dtype = op.dtype(None, _reduced_dtype(op, x))
    axis = op.get(axis_position, "axis", "dim") or default
    keep = op.flag(keep_position, *_KEEP)
    if axis is None and keep is False:
        return x.derived((), dtype)
    if x.shape is None or keep is None:
        return x.derived(None, dtype)
    items = items_of(axis)
    if items and op.integers(items) is None:
        return x.derived(None, dtype)
    # MindSpore reads an empty tuple as every axis.
    if axis is None or (items == () and not op.by_numpy):
        axes: list[int | None] = [*range(len(x.shape))]
    else:
        axes = [op.checked_axis(item, x) for item in ((axis,) if items is None else items)]
    if None in axes:
        return x.derived(None, dtype)
    if twice := [axis for axis in axes if axes.count(axis) > 1]:
        op.refuse(Fault.AXES, _TWICE, AXIS_NAMED_TWICE, axis=twice[0], x=x)
    dims = (1 if n in axes else dim for n, dim in enumerate(x.shape) if keep or n not in axes)
    return x.derived(tuple(dims), dtype)


@operator(
    *within("ops mint", "sum mean amax amin prod logsumexp nansum nanmean"),
    *within("ops", "ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd LpNorm"),
    *within("ops", "reduce_sum reduce_mean reduce_max reduce_min"),
    *within("ms.numpy", "mean amax amin max min"),
    *within("Tensor", "mean amax amin prod logsumexp"),
)
def reduce(op: Operation) -> Value:
    return _reduce(op, 2)


@operator(*within("ops mint Tensor", "all any"), "ops.ReduceAll", "ops.ReduceAny")
def quantify(op: Operation) -> Value:
    return _reduce(op, 2).alike("bool")


@operator(
    *within("Tensor ms.numpy", "sum"),
    *within("np ndarray", "sum mean max min prod std var"),
    *within("np", "amax amin median"),
    *within("ms.numpy", "std var"),
    *within("ops mint Tensor", "std var"),
)
def reduce_with_named_flag(op: Operation) -> Value:
    """The third positional parameter is a dtype in some overloads and `keepdim` in others."""
    count, third = len(op.call.positional), op.get(2)
    if count <= 2:
        return _reduce(op, None)
    if op.traits.short_name in ("std", "var"):
        # The third is the correction.
        return op.tensor().derived(None, None) if op.is_like_numpy else _reduce(op, 3)
    if scalar_kind(third) == "bool" and not op.is_like_numpy:
        return _reduce(op, 2)
    return (
        op.tensor().derived(None, None)
        if op.by_numpy
        else _reduce(op, 3).alike(op.dtype(2, float_only(op.tensor())))
    )


@operator(*within("ops mint Tensor ms.numpy mint.linalg np.linalg", "norm"))
def norm(op: Operation) -> Value:
    return _reduce(op, 3, axis_position=2)


@operator("ops.var_mean", "ops.std_mean")
def spread_and_mean(op: Operation) -> Value:
    spread = _reduce(op, 3)
    return TupleValue((spread, spread.alike()))


@operator("nn.Moments")
def mean_and_variance(op: Operation) -> Value:
    mean = _reduce(op, None)
    return TupleValue((mean, mean.alike()))


@operator(*within("ops Tensor", "median"))
def median_and_position(op: Operation) -> Value:
    if op.get(1, "axis", "dim") is None:
        return UNKNOWN
    values = _reduce(op, 2)
    return TupleValue((values, values.alike("int64")))


@operator(*within("ops Tensor mint", "count_nonzero"))
def count_of_nonzero(op: Operation) -> Value:
    return _reduce(op, 2).alike(None)


@operator("ops.cosine_similarity")
def similarity(op: Operation) -> Value:
    left = op.tensor(0, "x1")
    both = left.derived(broadcast(op, left, op.tensor(1, "x2")), float_only(left))
    axis = op.axis(2, both, 1)
    return both.derived(None if both.shape is None or axis is None else replaced(both.shape, axis))


@operator(*within("ops mint Tensor np ndarray ms.numpy", "argmax"))
def position_of_largest(op: Operation) -> Value:
    return _reduce(op, None if op.by_numpy else 2).alike("int64")


@operator(*within("ops mint Tensor np ndarray", "argmin"))
def position_of_smallest(op: Operation) -> Value:
    is_wide = op.by_numpy or op.by_mint
    return _reduce(op, None if op.by_numpy else 2).alike("int64" if is_wide else "int32")


@operator("ops.Argmax", "ops.Argmin")
def position_by_primitive(op: Operation) -> Value:
    dtype = dtype_of(op.setting("output_type"))
    return _reduce(op, None, default=Const(-1)).alike(dtype)


def _positions(op: Operation, values: Tensor) -> Tensor:
    return values.alike(op.by_release((2, 5), "int32", "int64"))


def _with_indices(op: Operation, values: Tensor) -> Value:
    return TupleValue((values, _positions(op, values)))


@operator("ops.max", "ops.min")
def extreme_and_position(op: Operation) -> Value:
    if op.get(1, "axis") is None:
        return _with_indices(op, op.tensor().derived(()))
    return _with_indices(op, _reduce(op, 2))


@operator("ops.ArgMaxWithValue", "ops.ArgMinWithValue")
def position_and_extreme(op: Operation) -> Value:
    values = _reduce(op, None)
    return TupleValue((_positions(op, values), values))


@operator(*within("Tensor mint", "max min"))
def extreme(op: Operation) -> Value:
    """With a positional axis, only some releases' methods return the indices too."""
    call = op.call
    if not call.is_complete:
        return UNKNOWN
    is_like_numpy = len(call.positional) == 1 or "keepdims" in call.keywords
    if is_like_numpy and set(call.keywords) <= {"axis", "keepdims"}:
        return _reduce(op, None)
    if "axis" in call.keywords and op.flag(None, "return_indices"):
        return _with_indices(op, _reduce(op, None))
    has_indices = "dim" in call.keywords or (op.by_mint and isinstance(op.get(1), Const))
    return _with_indices(op, _reduce(op, 2)) if has_indices else UNKNOWN
