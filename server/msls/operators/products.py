"""Matrix products."""

from __future__ import annotations

from msls.operators.elementwise import broadcast
from msls.operators.facts import AxesDiffer, Meeting, Use
from msls.operators.registry import Operation, operator, within
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, product, surely_differ
from msls.values.objects import items_of
from msls.values.plain import as_str
from msls.values.tensors import Tensor


@operator("ops.MatMul")
def product_of_matrices(op: Operation) -> Value:
    return matmul(op, only_matrices=True)


@operator(*within("ops Tensor mint np ms.numpy", "matmul bmm mm"), "ops.BatchMatMul")
def matmul(op: Operation, only_matrices: bool = False) -> Value:
    left, right = op.tensor(), op.tensor(1, "other", "mat2")
    dtype = left.dtype if left.dtype == right.dtype else None
    if not op.is_like_numpy:
        op.require_dtype(right, Use.FACTOR, left.dtype)
    turned = [
        op.flag(None, name) if op.settings else False for name in ("transpose_a", "transpose_b")
    ]
    if only_matrices:
        for factor in (left, right):
            op.require_rank(factor, 2)
    if None in turned or not right.shape or (len(right.shape) < 2 and any(turned)):
        return left.derived(None, dtype)
    inner = max(len(right.shape) - 2 + bool(turned[1]), 0)
    columns = (right.shape[-1 - bool(turned[1])],) if len(right.shape) > 1 else ()
    if not left.shape or (len(left.shape) < 2 and turned[0]):
        if not turned[0] and surely_differ(left.last, right.shape[inner]):
            op.emit(AxesDiffer(op, Meeting.PRODUCT, left, -1, right, inner))
        return left.derived(None, dtype).with_last(columns[0] if columns else None)
    op.unify(Meeting.PRODUCT, left, len(left.shape) - 1 - bool(turned[0]), right, inner)
    rows = left.shape[-1:] if turned[0] else left.shape[-2:-1]
    return left.derived((*(broadcast(op, left, right, skipped=2) or ()), *rows, *columns), dtype)


@operator(*within("ops np ndarray", "dot"))
def dot(op: Operation) -> Value:
    """Of anything but two matrices, it is no matrix product."""
    are_matrices = all(len(op.tensor(n).shape or ()) == 2 for n in (0, 1))
    return matmul(op) if are_matrices else UNKNOWN


@operator("ops.dense", "ops.Dense", "mint.nn.functional.linear")
def linear(op: Operation) -> Value:
    x, weight = op.tensor(), op.tensor(1, "weight", "w")
    if weight.shape is None or len(weight.shape) != 2:
        return x.derived(None)
    if surely_differ(x.last_size, weight.shape[1]):
        op.emit(AxesDiffer(op, Meeting.PRODUCT, x, -1, weight, 1))
    return x.with_last(weight.shape[0])


@operator(*within("ops Tensor mint np", "outer"))
def outer(op: Operation) -> Value:
    left, right = op.tensor(), op.tensor(1, "vec2")
    shape = tuple(None if t.shape is None else product(t.shape) for t in (left, right))
    return left.derived(shape, left.dtype if left.dtype == right.dtype else None)


@operator(*within("ops mint np", "einsum"), "ops.Einsum")
def einsum(op: Operation) -> Value:
    equation = as_str(op.setting("equation") or op.get(0)) or ""
    operands = items_of(op.get(0)) if op.settings else op.call.positional[1:]
    terms, arrow, output = equation.replace(" ", "").partition("->")
    if not arrow or "." in equation or operands is None or len(operands) != terms.count(",") + 1:
        return op.unknown_tensor()
    sizes: dict[str, list[Dim]] = {letter: [] for letter in output}
    for term, operand in zip(terms.split(","), operands):
        shape = operand.shape if isinstance(operand, Tensor) else None
        for letter, size in zip(
            term, shape if shape and len(shape) == len(term) else [None] * len(term)
        ):
            sizes.setdefault(letter, []).append(size)
    dtypes = {operand.dtype if isinstance(operand, Tensor) else None for operand in operands}
    dims = tuple(_stretched(sizes[letter]) for letter in output)
    return op.unknown_tensor().derived(dims, dtypes.pop() if len(dtypes) == 1 else None)


def _stretched(sizes: list[Dim]) -> Dim:
    wide = [size for size in sizes if size != 1]
    return next((size for size in wide if size is not None), None) if wide or not sizes else 1
