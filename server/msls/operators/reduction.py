"""Operators that remove axes."""

from __future__ import annotations

from msls.operators.elementwise import float_only
from msls.operators.registry import Operation, operator, within
from msls.values.base import UNKNOWN, Value
from msls.values.objects import items_of
from msls.values.plain import Const, TupleValue
from msls.values.tensors import Tensor

_KEEP = ("keep_dims", "keepdims", "keepdim")


def _reduce(
    op: Operation, keep_position: int | None, axis_position: int = 1, default: Value | None = None
) -> Tensor:
    x = op.tensor()
    dtype = float_only(x) if op.get(None, "dtype") is None else None
    axis = op.get(axis_position, "axis", "dim") or default
    keep = op.flag(keep_position, *_KEEP)
    if axis is None and keep is False:
        return x.derived((), dtype)
    if x.shape is None or keep is None:
        return x.derived(None, dtype)
    items = items_of(axis)
    # MindSpore reads an empty tuple as every axis.
    if axis is None or (items == () and not op.by_numpy):
        axes: list[int | None] = [*range(len(x.shape))]
    else:
        axes = [op.checked_axis(item, x) for item in ((axis,) if items is None else items)]
    if None in axes:
        return x.derived(None, dtype)
    dims = (1 if n in axes else dim for n, dim in enumerate(x.shape) if keep or n not in axes)
    return x.derived(tuple(dims), dtype)


@operator(
    *within("ops mint", "sum mean amax amin prod logsumexp"),
    *within("ops", "ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd LpNorm"),
    *within("ops", "reduce_sum reduce_mean reduce_max reduce_min"),
    *within("Tensor", "mean amax amin prod logsumexp"),
)
def reduce(op: Operation) -> Value:
    return _reduce(op, 2)


@operator(*within("ops mint Tensor", "all any"), "ops.ReduceAll", "ops.ReduceAny")
def quantify(op: Operation) -> Value:
    return _reduce(op, 2).alike("bool")


@operator(
    "Tensor.sum",
    *within("np ndarray", "sum mean max min prod std var"),
    *within("ops mint Tensor", "std var"),
)
def reduce_with_named_flag(op: Operation) -> Value:
    """The third positional parameter is a dtype in some overloads and `keepdim` in others."""
    return op.tensor().derived(None, None) if len(op.call.positional) > 2 else _reduce(op, None)


@operator(*within("ops mint Tensor", "norm"))
def norm(op: Operation) -> Value:
    return _reduce(op, 3, axis_position=2)


@operator(*within("ops mint Tensor np ndarray", "argmax argmin"))
def position_of_extreme(op: Operation) -> Value:
    return _reduce(op, None if op.by_numpy else 2).alike(None)


@operator("ops.Argmax", "ops.Argmin")
def position_by_primitive(op: Operation) -> Value:
    return _reduce(op, None, default=Const(-1)).alike(None)


def _with_indices(values: Tensor) -> Value:
    return TupleValue((values, values.alike(None)))


@operator("ops.max", "ops.min")
def extreme_and_position(op: Operation) -> Value:
    if op.get(1, "axis") is None:
        return TupleValue((op.tensor().derived(None), op.unknown_tensor()))
    return _with_indices(_reduce(op, 2))


@operator("ops.ArgMaxWithValue", "ops.ArgMinWithValue")
def position_and_extreme(op: Operation) -> Value:
    values = _reduce(op, None)
    return TupleValue((values.alike(None), values))


@operator(*within("Tensor mint", "max min"))
def extreme(op: Operation) -> Value:
    """With a positional axis, only some releases' methods return the indices too."""
    call = op.call
    if not call.is_complete:
        return UNKNOWN
    if len(call.positional) == 1 and set(call.keywords) <= {"axis", "keepdims"}:
        return _reduce(op, None)
    has_indices = "dim" in call.keywords or (op.by_mint and isinstance(op.get(1), Const))
    return _with_indices(_reduce(op, 2)) if has_indices else UNKNOWN
