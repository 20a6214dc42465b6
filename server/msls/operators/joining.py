"""Operators that join tensors or take them apart."""

from __future__ import annotations

from functools import reduce

from msls.operators.facts import Unstacked
from msls.operators.registry import Operation, axis_of, operator, within
from msls.values import dimensions
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS
from msls.values.dimensions import Dim, Polynomial
from msls.values.objects import items_of
from msls.values.plain import Const, Tensor, TupleValue


def _parts(op: Operation) -> list[Tensor] | None:
    """The tensors to join, if all are known and have one rank."""
    items = items_of(op.get(0, "tensors", "input_x")) or ()
    parts = [item for item in items if isinstance(item, Tensor) and item.shape is not None]
    one_rank = len({len(part.shape or ()) for part in parts}) == 1
    return parts if one_rank and len(parts) == len(items) else None


def _common(op: Operation, parts: list[Tensor], axis: int) -> Dim:
    sizes = {op.unify(parts[0], axis, part, axis) for part in parts}
    return sizes.pop() if len(sizes) == 1 else None


def _joined(parts: list[Tensor], dims: list[Dim]) -> Tensor:
    dtypes = {part.dtype for part in parts}
    return parts[0].derived(tuple(dims), dtypes.pop() if len(dtypes) == 1 else None)


@operator(*within("ops mint", "concat cat"), "ops.Concat", "np.concatenate")
def concat(op: Operation) -> Value:
    parts = _parts(op) or []
    shapes = [part.shape or () for part in parts]
    along = axis_of(op.get(1, "axis", "dim") or Const(0), len(shapes[0])) if shapes else None
    if along is None:
        return op.unknown_tensor()
    total = reduce(dimensions.add, (shape[along] for shape in shapes))
    dims = [total if a == along else _common(op, parts, a) for a in range(len(shapes[0]))]
    return _joined(parts, dims)


@operator(*within("ops mint np", "stack"), "ops.Stack")
def stack(op: Operation) -> Value:
    parts = _parts(op) or []
    rank = len(parts[0].shape or ()) if parts else 0
    along = axis_of(op.get(1, "axis", "dim") or Const(0), rank + 1)
    if not parts or along is None:
        return op.unknown_tensor()
    dims = [_common(op, parts, axis) for axis in range(rank)]
    dims.insert(along, len(parts))
    return _joined(parts, dims)


@operator("ops.unstack", "ops.Unstack", "ops.unbind", "Tensor.unbind")
def unstack(op: Operation) -> Value:
    x = op.tensor()
    axis = axis_of(op.get(1, "axis", "dim") or Const(0), len(x.shape or ()))
    if x.shape is None or axis is None:
        return UNKNOWN
    count = x.shape[axis]
    if isinstance(count, Polynomial):
        op.notice(Unstacked(op.call.site, count))
    piece = x.derived((*x.shape[:axis], *x.shape[axis + 1 :]))
    known = isinstance(count, int) and count <= MAX_ITEMS
    return TupleValue((piece,) * count if known and isinstance(count, int) else None, element=piece)
