"""Operators that remove axes."""

from __future__ import annotations

from msls.knowledge.dtypes import FLOATS
from msls.operators.registry import Operation, axes_of, operator, within
from msls.values.base import UNKNOWN, Value
from msls.values.objects import items_of
from msls.values.plain import Tensor

_KEEP = ("keep_dims", "keepdims", "keepdim")


def _reduce(op: Operation, keep_position: int | None) -> Tensor:
    x = op.tensor()
    dtype = x.dtype if x.dtype in FLOATS and op.get(None, "dtype") is None else None
    axis = op.get(1, "axis", "dim")
    keep = op.flag(keep_position, *_KEEP)
    if axis is None and keep is False:
        return x.derived((), dtype)
    if x.shape is None or keep is None:
        return x.derived(None, dtype)
    # MindSpore reads an empty tuple as every axis.
    every = axis is None or (items_of(axis) == () and not op.by_numpy)
    axes = range(len(x.shape)) if every else axes_of(axis, len(x.shape))
    if axes is None:
        return x.derived(None, dtype)
    dims = (1 if n in axes else dim for n, dim in enumerate(x.shape) if keep or n not in axes)
    return x.derived(tuple(dims), dtype)


@operator(
    *within("ops mint", "sum mean amax amin"),
    *within("ops", "ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd"),
    *within("ops", "reduce_sum reduce_mean reduce_max reduce_min"),
    *within("Tensor", "mean amax amin"),
)
def reduce(op: Operation) -> Value:
    return _reduce(op, 2)


@operator("Tensor.sum", *within("np ndarray", "sum mean max min prod std var"))
def reduce_with_named_flag(op: Operation) -> Value:
    """The third positional parameter is a dtype in some overloads and `keepdim` in others."""
    return op.tensor().derived(None, None) if len(op.call.positional) > 2 else _reduce(op, None)


@operator("Tensor.max", "Tensor.min")
def extreme(op: Operation) -> Value:
    """With a positional axis, some releases return the indices too."""
    plain = len(op.call.positional) == 1 and set(op.call.keywords) <= {"axis", "keepdims"}
    return _reduce(op, None) if plain and op.call.is_complete else UNKNOWN
