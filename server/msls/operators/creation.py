"""Operators that make a tensor or an array from a shape or a range."""

from __future__ import annotations

import math
from collections.abc import Iterable

from msls.knowledge.dtypes import FLOATS
from msls.knowledge.traits import Library
from msls.operators.facts import Fault, Sized
from msls.operators.from_data import DTYPE_OF_PYTHON, NARROW_DTYPE_OF_PYTHON
from msls.operators.numbers import MAX_NUMBERS
from msls.operators.registry import Operation, dims_of, dtype_of, operator, within
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import (
    Dim,
    ceil_divide,
    product,
    shapes_differ,
    subtract,
)
from msls.values.objects import ListValue, items_of
from msls.values.plain import Const, Lazy, Scalar, TupleValue, as_dim, as_int, as_str, scalar_kind
from msls.values.tensors import Role, Tensor, as_number

_OTHER_SHAPE = Text(
    "`{operator}` is given a tensor of shape {x}, but asked for the shape {shape}",
    "传给 `{operator}` 的张量形状是 {x}，但要求的形状是 {shape}",
)


def _made(op: Operation, position: int, dtype: str | None) -> Tensor:
    return _of_sizes(op, op.sizes(position, "size", "shape"), position, dtype)


def _of_sizes(
    op: Operation, sizes: tuple[Value, ...] | None, position: int, dtype: str | None
) -> Tensor:
    op.require_from(0, sizes)
    if sizes is not None:
        op.emit(Sized(op.call.site, sizes, op.by_numpy))
    shape = None if sizes is None else dims_of(sizes)
    role = Role.NUMPY if op.by_numpy else Role.DATA
    return Tensor(shape, dtype, role=role, sized_by=op.call.site_of(position, "size", "shape"))


def _default_float(op: Operation) -> str:
    return "float64" if op.by_numpy else "float32"


@operator(
    *within("ops mint np ms.numpy", "zeros ones"),
    *within("ops", "Zeros Ones"),
    *within("np mint ms.numpy", "empty"),
)
def filled(op: Operation) -> Value:
    dtype = op.dtype(1, _default_float(op))
    if dtype is None and len(op.call.positional) > 1 and scalar_kind(op.get(0)) == "int":
        # What follows may be more sizes, as in PyTorch, and then the call raises.
        return _of_sizes(op, None, 0, None)
    return _made(op, 0, dtype)


@operator(*within("ops", "standard_normal StandardNormal UniformReal"))
def drawn(op: Operation) -> Value:
    return _made(op, 0, op.dtype(None, _default_float(op)))


@operator(*within("ops mint np.random ms.numpy", "rand randn"))
def drawn_size_by_size(op: Operation) -> Value:
    call = op.call
    if op.by_numpy and not call.values and call.is_complete:
        return Scalar("float")
    if call.more_positional or len(call.positional) > 1:
        sizes = op.integers(call.positional) if call.is_complete else None
        return _of_sizes(op, sizes, 0, op.dtype(None, _default_float(op)))
    return drawn(op)


@operator("np.random.random", "np.random.standard_normal")
def drawn_floats(op: Operation) -> Value:
    """A Generator's methods of these names also take a dtype."""
    if op.get(0, "size") is None:
        return Scalar("float") if op.call.is_complete else UNKNOWN
    return _made(op, 0, op.dtype(1, "float64"))


@operator("np.random.normal", "np.random.uniform")
def drawn_from_distribution(op: Operation) -> Value:
    if op.get(2, "size") is not None:
        return _made(op, 2, "float64")
    return Scalar("float") if all(map(scalar_kind, op.call.values)) else UNKNOWN


@operator("np.random.randint")
def drawn_integers(op: Operation) -> Value:
    if op.get(2, "size") is None:
        return Scalar("int")
    # NumPy 1 draws int32 on Windows, which MindSpore's servers do not run.
    return _made(op, 2, op.dtype(3, "int64"))


@operator("ops.randint", "mint.randint")
def drawn_integer_tensor(op: Operation) -> Value:
    return _made(op, 2, op.dtype(None, "int64"))


@operator("ops.uniform", "ops.normal", "ops.UniformInt")
def drawn_between(op: Operation) -> Value:
    """The shape is broadcast with those of the bounds."""
    bounds = op.get(1, "minval", "mean"), op.get(2, "maxval", "stddev")
    made = _made(op, 0, op.dtype(4, "int32" if op.construction else "float32"))
    are_numbers = all(scalar_kind(b) or (isinstance(b, Tensor) and b.shape == ()) for b in bounds)
    return made if are_numbers else made.derived(None)


@operator(*within("ops mint", "multinomial"))
def drawn_classes(op: Operation) -> Value:
    return op.tensor().with_last(as_dim(op.get(1, "num_samples")), None)


@operator("ops.tuple_to_array", "ops.TupleToArray")
def of_a_tuple(op: Operation) -> Value:
    items = items_of(op.get(0, "input_x"))
    kinds = set(map(scalar_kind, items or ()))
    if not items or len(kinds) > 1:
        return Tensor((None,), None)
    return Tensor((len(items),), {"int": "int32", "float": "float32"}.get(kinds.pop() or ""))


@operator("ops.scalar_to_tensor", "ops.ScalarToTensor")
def of_a_number(op: Operation) -> Value:
    return Tensor((), op.dtype(1, "float32"))


@operator(*within("ops mint np ms.numpy", "full"))
def full(op: Operation) -> Value:
    kind = scalar_kind(op.get(1, "fill_value"))
    natural = {
        Library.NUMPY: "float64" if kind == "float" else DTYPE_OF_PYTHON.get(kind or ""),
        Library.MINDSPORE_NUMPY: NARROW_DTYPE_OF_PYTHON.get(kind or ""),
        Library.MINDSPORE: "int64" if kind == "int" else None,
    }.get(op.traits.library)
    return _of_sizes(op, op.sizes(0, "size", "shape", then_value=True), 0, op.dtype(2, natural))


@operator("ops.FillV2")
def filled_with_a_tensor(op: Operation) -> Value:
    return _made(op, 0, op.tensor(1, "value").dtype)


@operator(*within("ops mint", "randperm"), "np.random.permutation")
def shuffled(op: Operation) -> Value:
    given = op.get(0, "n", "x")
    if isinstance(given, Tensor) and op.by_numpy:
        return Tensor(given.shape or None, given.dtype, role=Role.NUMPY)
    is_count = scalar_kind(given) == "int"
    return (
        _vector(op, dims_of([given or UNKNOWN])[0], op.dtype(3, "int64"), None)
        if is_count
        else UNKNOWN
    )


@operator("np.random.choice")
def chosen(op: Operation) -> Value:
    is_count = scalar_kind(op.get(0, "a")) == "int"
    return _made(op, 1, "int64") if is_count and op.get(1, "size") is not None else UNKNOWN


@operator(*within("np ms.numpy", "identity"))
def identity_matrix(op: Operation) -> Value:
    return op.unknown_tensor().derived(
        dims_of([op.get(0, "n") or UNKNOWN] * 2), op.dtype(1, _default_float(op))
    )


@operator("ops.fill", "ops.Fill")
def fill(op: Operation) -> Value:
    return _made(op, 1, dtype_of(op.get(0, "type")))


@operator("Tensor.new_zeros", "Tensor.new_ones")
def filled_with_own_type(op: Operation) -> Value:
    made = _made(op, 1, op.dtype(None, op.tensor().dtype))
    return made if len(op.call.positional) == 2 else made.derived(None, None)


@operator("common.initializer.initializer")
def initializer(op: Operation) -> Value:
    given = op.get(0, "init")
    if isinstance(given, Tensor):
        sizes = items_of(op.get(1, "shape"))
        if sizes and given.shape and shapes_differ(given.shape, dims_of(sizes)):
            op.refuse(Fault.OPERANDS, _OTHER_SHAPE, x=given, shape=op.get(1, "shape"))
        return given.alike()
    return _made(op, 1, op.dtype(2, "float32"))


@operator(
    *within("ops mint np", "zeros_like ones_like full_like rand_like randn_like empty_like"),
    *within("ms.numpy", "zeros_like ones_like full_like empty_like"),
    *within("ops", "ZerosLike OnesLike"),
)
def like(op: Operation) -> Value:
    x = op.tensor()
    role = Role.NUMPY if op.by_numpy else Role.DATA
    typed_by_position = op.is_like_numpy and len(op.call.positional) > 1
    if op.is_like_numpy and op.get(None, "shape") is not None:
        return op.unknown_tensor()
    return Tensor(x.shape, None if typed_by_position else op.dtype(None, x.dtype), role=role)


@operator(*within("np ms.numpy ops mint", "eye"), "ops.Eye")
def eye(op: Operation) -> Value:
    rows = op.get(0, "N", "n")
    shape = (as_dim(rows), as_dim(op.get(1, "M", "m") or rows))
    return op.unknown_tensor().derived(
        shape, op.dtype(3 if op.is_like_numpy else 2, _default_float(op))
    )


def _vector(op: Operation, size: Dim, dtype: str | None, numbers: Iterable[float] | None) -> Tensor:
    made = op.unknown_tensor().derived((size,), dtype)
    if numbers is not None and isinstance(size, int) and size <= MAX_NUMBERS:
        made.numbers = tuple(numbers)
    return made


def _steps_between(bounds: tuple[Value, ...]) -> Dim:
    """Only where rounding cannot tip the count: whole numbers, halves and the like."""
    numbers = [number for number in map(as_number, bounds) if number is not None]
    if len(numbers) < len(bounds) or not all(abs(n) < 2**16 and n * 256 % 1 == 0 for n in numbers):
        return None
    start, stop, step = (0, *numbers, 1) if len(numbers) == 1 else (*numbers, 1)[:3]
    return max(math.ceil((stop - start) / step), 0) if step else None


@operator(*within("ops mint np ms.numpy", "arange"))
def arange(op: Operation) -> Value:
    bounds, named = op.call.positional, dict(op.call.keywords)
    for names in (("start",), ("end", "stop"), ("step",))[len(bounds) :]:
        if (name := next((each for each in names if each in named), None)) is None:
            break
        bounds += (named.pop(name),)
    kinds = {scalar_kind(bound) for bound in bounds}
    if not (0 < len(bounds) < 4 and set(named) <= {"dtype"} and op.call.is_complete):
        return _vector(op, None, op.dtype(None, None) if len(bounds) < 4 else None, None)
    natural = _default_float(op) if "float" in kinds else "int64" if kinds == {"int"} else None
    is_narrow = natural == "int64" and op.traits.library is Library.MINDSPORE_NUMPY
    dtype = op.dtype(None, "int32" if is_narrow else natural)
    start, stop, step = (
        (0, *map(as_dim, bounds), 1) if len(bounds) == 1 else (*map(as_dim, bounds), 1)[:3]
    )
    if "float" in kinds:
        return _vector(op, _steps_between(bounds), dtype, None)
    if not isinstance(step, int) or step == 0:
        return _vector(op, None, dtype, None)
    if isinstance(start, int) and isinstance(stop, int):
        numbers = range(start, stop, step) if op.by_numpy and dtype == "int64" else None
        return _vector(op, max(-((start - stop) // step), 0), dtype, numbers)
    return _vector(op, ceil_divide(subtract(stop, start), step) if step > 0 else None, dtype, None)


@operator("ops.range", "ops.Range")
def range_of_tensors(op: Operation) -> Value:
    bounds = [op.get(n, name) for n, name in enumerate(("start", "end", "step"))]
    start, stop, step = (
        bound.literal[0] if isinstance(bound, Tensor) and bound.literal else as_int(bound)
        for bound in bounds
    )
    size = (
        max(-((start - stop) // step), 0)
        if start is not None and stop is not None and step
        else None
    )
    dtype = "int64" if scalar_kind(bounds[0]) == "int" else op.tensor(0, "start").dtype
    return Tensor((size,), op.by_release((2, 7), dtype, "int64") if dtype == "int32" else dtype)


@operator(*within("ops mint np ms.numpy", "linspace"), "ops.LinSpace")
def linspace(op: Operation) -> Value:
    if len(op.call.positional) > 3 or not set(op.call.keywords) <= {"num", "steps", "dtype"}:
        return UNKNOWN
    size = dims_of([op.get(2, "num", "steps") or Const(50)])[0]
    start, stop = as_number(op.get(0)), as_number(op.get(1))
    dtype, numbers = op.dtype(None, "float64" if op.by_numpy else op.tensor(0, "start").dtype), None
    if isinstance(size, int) and start is not None and stop is not None:
        dtype = op.dtype(None, _default_float(op))
        numbers = (start + n * (stop - start) / max(size - 1, 1) for n in range(size))
    return _vector(op, size, dtype, numbers if dtype in FLOATS else None)


@operator(*within("ops mint np ms.numpy", "meshgrid"), "ops.Meshgrid")
def meshgrid(op: Operation) -> Value:
    given = items_of(op.get(0)) or () if op.construction else op.call.positional
    vectors = [value for value in given if isinstance(value, Tensor)]
    order = as_str(op.get(None, "indexing") or Const("ij" if op.by_mint else "xy"))
    is_plain = op.call.is_complete and set(op.call.keywords) <= {"indexing"} and order
    if not is_plain or len(vectors) < max(len(given), 2):
        return UNKNOWN
    sizes = [product(vector.shape) if vector.shape else None for vector in vectors]
    if order == "xy":
        sizes[:2] = sizes[1::-1]
    grids = TupleValue(tuple(vector.derived(tuple(sizes)) for vector in vectors))
    # NumPy 2 gives a tuple, but code for NumPy 1 may change the list.
    if op.by_numpy:
        return ListValue(grids)
    return Lazy(grids, "iterator") if op.is_like_numpy else grids
