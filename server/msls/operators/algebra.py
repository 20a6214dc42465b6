"""Linear algebra beyond the plain products."""

from __future__ import annotations

from msls.operators.elementwise import broadcast, float_only
from msls.operators.facts import Meeting
from msls.operators.products import multiplied
from msls.operators.registry import Operation, operator, within
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import multiply


@operator(*within("ops Tensor mint", "addmm baddbmm addmv"))
def product_and_sum(op: Operation) -> Value:
    left, right = op.tensor(1, "mat1", "batch1", "mat"), op.tensor(2, "mat2", "batch2", "vec")
    product = multiplied(op, left, right)
    return product.derived(broadcast(op, op.tensor(), product))


@operator(*within("ops mint", "cdist"))
def distances(op: Operation) -> Value:
    left, right = op.tensor(0, "x1"), op.tensor(1, "x2")
    if not left.shape or not right.shape or min(len(left.shape), len(right.shape)) < 2:
        return left.derived(None)
    op.unify(Meeting.PRODUCT, left, len(left.shape) - 1, right, len(right.shape) - 1)
    batch = broadcast(op, left, right, skipped=2) or ()
    return left.derived((*batch, left.shape[-2], right.shape[-2]))


@operator(*within("ops Tensor mint", "inverse"), "ops.MatrixInverse", "np.linalg.inv")
def inverse(op: Operation) -> Value:
    x = op.tensor()
    if x.shape and len(x.shape) > 1:
        op.unify(Meeting.PRODUCT, x, len(x.shape) - 2, x, len(x.shape) - 1)
    return x.alike(float_only(x))


@operator(*within("ops Tensor mint np", "trace"))
def trace(op: Operation) -> Value:
    x = op.tensor()
    return x.derived((), op.dtype(None, float_only(x))) if len(x.shape or ()) == 2 else UNKNOWN


@operator(*within("ops np", "kron"))
def kronecker(op: Operation) -> Value:
    left, right = op.tensor(), op.tensor(1, "other")
    dtype = left.dtype if left.dtype == right.dtype else None
    if left.shape is None or right.shape is None or len(left.shape) != len(right.shape):
        return left.derived(None, dtype)
    return left.derived(tuple(map(multiply, left.shape, right.shape)), dtype)


@operator("ops.diag_embed")
def as_diagonals(op: Operation) -> Value:
    x = op.tensor()
    return x.derived((*x.shape, x.shape[-1]) if x.shape and len(op.call.values) == 1 else None)
