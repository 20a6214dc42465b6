"""Matrix products."""

from __future__ import annotations

from string import digits

from msls.operators.elementwise import broadcast
from msls.operators.facts import AxesDiffer, Fault, Meeting, Use
from msls.operators.registry import Operation, axes_of, operator, within
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, product, shapes_differ, surely_differ
from msls.values.objects import items_of
from msls.values.plain import Const, as_int, as_str
from msls.values.tensors import Tensor

_TURNED = (("transpose_a", "transpose_x1"), ("transpose_b", "transpose_x2"))
_BATCHES_DIFFER = Text(
    "`{operator}` does not broadcast the batch axes of {left} and {right}, as `matmul` would",
    "`{operator}` 不会像 `matmul` 那样广播 {left} 和 {right} 的 batch 轴",
)
_TERM = Text(
    '`{operator}` names the axes "{term}", but that operand has shape {x}',
    '`{operator}` 指定的轴是 "{term}"，但该操作数的形状是 {x}',
)
_NO_AXES = Text(
    "`{operator}` cannot multiply a tensor of shape {x}, which has no axes",
    "`{operator}` 无法对形状为 {x} 的张量做矩阵乘法，它没有轴",
)


@operator("ops.MatMul", *within("ops Tensor mint", "mm"))
def product_of_matrices(op: Operation) -> Value:
    for position in (0, 1):
        op.require_rank(op.tensor(position, "mat2" if position else "input"), 2)
    return matmul(op)


@operator(*within("ops Tensor mint", "bmm"), "ops.BatchMatMul")
def product_of_batches(op: Operation) -> Value:
    left, right = op.tensor(), op.tensor(1, "mat2")
    if left.shape and right.shape and shapes_differ(left.shape[:-2], right.shape[:-2]):
        pairs = zip(left.shape[-3::-1], right.shape[-3::-1])
        # Batches that cannot be broadcast either are refused by `matmul`.
        if all(1 in pair or not surely_differ(*pair) for pair in pairs):
            op.refuse(Fault.OPERANDS, _BATCHES_DIFFER, only_on_cpu=True, left=left, right=right)
    return matmul(op)


@operator(*within("ops Tensor mint np ms.numpy", "matmul"), "nn.MatMul", *within("ops mint", "mv"))
def matmul(op: Operation) -> Value:
    return multiplied(op, op.tensor(), op.tensor(1, "other", "mat2", "vec"))


def multiplied(op: Operation, left: Tensor, right: Tensor) -> Tensor:
    dtype = left.dtype if left.dtype == right.dtype else None
    if not op.is_like_numpy:
        op.require_dtype(right, Use.FACTOR, left.dtype)
    turned = [op.flag(None, *names) if op.settings else False for names in _TURNED]
    if () in (left.shape, right.shape):
        op.refuse(Fault.OPERANDS, _NO_AXES, x=left if left.shape == () else right)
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


@operator(*within("ops Tensor np ndarray ms.numpy", "dot"))
def dot(op: Operation) -> Value:
    """With more than two axes on the right, it is no matrix product."""
    ranks = [len(op.tensor(n).shape or ()) for n in (0, 1)]
    least = 1 if op.by_numpy else 2
    return matmul(op) if min(ranks) >= least and ranks[1] <= 2 else UNKNOWN


@operator("ops.tensor_dot", *within("np ms.numpy", "tensordot"))
def contracted(op: Operation) -> Value:
    left, right = op.tensor(0, "x1", "a"), op.tensor(1, "x2", "b")
    given, dtype = op.get(2, "axes") or Const(2), left.dtype if left.dtype == right.dtype else None
    if left.shape is None or right.shape is None:
        return left.derived(None, dtype)
    count, pair = as_int(given), items_of(given) or ()
    ours = theirs = None
    if count is not None and 0 <= count <= min(len(left.shape), len(right.shape)):
        ours, theirs = [*range(len(left.shape) - count, len(left.shape))], [*range(count)]
    elif len(pair) == 2:
        ours, theirs = axes_of(pair[0], len(left.shape)), axes_of(pair[1], len(right.shape))
    if ours is None or theirs is None:
        return left.derived(None, dtype)
    # `ops.tensor_dot` also pairs the axes in reverse.
    if len(ours) == len(theirs) == 1:
        op.unify(Meeting.PRODUCT, left, ours[0], right, theirs[0])
    kept = [size for axis, size in enumerate(left.shape) if axis not in ours]
    kept += [size for axis, size in enumerate(right.shape) if axis not in theirs]
    return left.derived(tuple(kept) or None, dtype)


@operator("ops.dense", "ops.Dense", "mint.nn.functional.linear")
def linear(op: Operation) -> Value:
    x, weight = op.tensor(), op.tensor(1, "weight", "w")
    if weight.shape is None or len(weight.shape) != 2:
        return x.derived(None)
    if surely_differ(x.last_size, weight.shape[1]):
        op.emit(AxesDiffer(op, Meeting.PRODUCT, x, -1, weight, 1))
    bias = op.tensor(2, "bias", "b")
    if bias.shape and bias.shape[-1] != 1 and isinstance(weight.shape[0], int):
        op.require_equal(bias, -1, weight.shape[0], None)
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
    spelt = None if operands is None or not op.call.is_complete else _spelt_out(equation, operands)
    if operands is None or spelt is None:
        return op.unknown_tensor()
    terms, output = spelt
    sizes: dict[str, list[Dim]] = {letter: [] for letter in output}
    first_use: dict[str, tuple[Tensor, int]] = {}
    for term, operand in zip(terms, operands):
        x = operand if isinstance(operand, Tensor) else op.unknown_tensor()
        if x.shape is not None and len(x.shape) != len(term):
            op.refuse(Fault.OPERANDS, _TERM, term=term, x=x)
            return op.unknown_tensor()
        for axis, letter in enumerate(term):
            size = x.shape[axis] if x.shape else None
            sizes.setdefault(letter, []).append(size)
            if size not in (None, 1):
                op.unify(Meeting.PRODUCT, *first_use.setdefault(letter, (x, axis)), x, axis)
    dtypes = {operand.dtype if isinstance(operand, Tensor) else None for operand in operands}
    dims = tuple(_stretched(sizes[letter]) for letter in output)
    return op.unknown_tensor().derived(dims, dtypes.pop() if len(dtypes) == 1 else None)


def _spelt_out(equation: str, operands: tuple[Value, ...]) -> tuple[list[str], str] | None:
    """The terms and the output, with digits for the axes that an ellipsis stands for."""
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    terms, widest = inputs.split(","), ""
    if not inputs or len(terms) != len(operands):
        return None
    if not arrow:
        output = "..." + "".join(sorted(c for c in inputs if c.isalpha() and inputs.count(c) == 1))
    for place, (term, operand) in enumerate(zip(terms, operands)):
        if "..." in term:
            if not isinstance(operand, Tensor) or operand.shape is None:
                return None
            hidden = digits[: max(len(operand.shape) - len(term) + 3, 0)][::-1]
            terms[place], widest = term.replace("...", hidden), max(widest, hidden, key=len)
    return terms, output.replace("...", widest)


def _stretched(sizes: list[Dim]) -> Dim:
    wide = [size for size in sizes if size != 1]
    return next((size for size in wide if size is not None), None) if wide or not sizes else 1
