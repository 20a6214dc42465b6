"""Matrix products."""

from __future__ import annotations

from msls.operators.elementwise import broadcast
from msls.operators.registry import Operation, operator, within
from msls.values.base import Value
from msls.values.plain import Tensor


def _transposed(x: Tensor, flag: bool | None) -> Tensor:
    if flag is False:
        return x
    if flag is None or x.shape is None or len(x.shape) < 2:
        return x.derived(None)
    return x.derived((*x.shape[:-2], x.shape[-1], x.shape[-2]))


@operator(*within("ops Tensor mint np", "matmul bmm mm"), "ops.MatMul", "ops.BatchMatMul")
def matmul(op: Operation) -> Value:
    left = _transposed(op.tensor(), op.flag(None, "transpose_a"))
    right = _transposed(op.tensor(1, "other", "mat2"), op.flag(None, "transpose_b"))
    dtype = left.dtype if left.dtype == right.dtype else None
    if not left.shape or not right.shape:
        return left.derived(None, dtype)
    op.unify(left, len(left.shape) - 1, right, max(len(right.shape) - 2, 0))
    batch = broadcast(op, left.derived(left.shape[:-2]), right.derived(right.shape[:-2]))
    rows = left.shape[-2:-1]
    columns = right.shape[-1:] if len(right.shape) > 1 else ()
    return left.derived((*(batch or ()), *rows, *columns), dtype)
