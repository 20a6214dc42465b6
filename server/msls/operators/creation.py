"""Operators that make a tensor or an array from a shape or from Python data."""

from __future__ import annotations

from collections.abc import Iterable

from msls.knowledge.dtypes import FLOATS
from msls.knowledge.traits import Library
from msls.operators.facts import Sized
from msls.operators.numbers import MAX_NUMBERS, vector_of
from msls.operators.registry import Operation, dims_of, dtype_of, operator, within
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, Shape, ceil_divide, product, subtract
from msls.values.objects import items_of
from msls.values.plain import Const, Lazy, Scalar, TupleValue, as_dim, as_str, scalar_kind
from msls.values.tensors import Role, Tensor, as_number

_MAX_RANK = 8
_MAX_ELEMENTS = 1024


def _made(op: Operation, position: int, dtype: str | None) -> Tensor:
    return _of_sizes(op, op.sizes(position, "size", "shape"), position, dtype)


def _of_sizes(
    op: Operation, sizes: tuple[Value, ...] | None, position: int, dtype: str | None
) -> Tensor:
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
    *within("np mint", "empty"),
)
def filled(op: Operation) -> Value:
    return _made(op, 0, op.dtype(1, _default_float(op)))


@operator(*within("ops", "standard_normal StandardNormal UniformReal"))
def drawn(op: Operation) -> Value:
    return _made(op, 0, op.dtype(None, _default_float(op)))


@operator(*within("ops mint np.random", "rand randn"))
def drawn_size_by_size(op: Operation) -> Value:
    call = op.call
    if op.by_numpy and not call.values and call.is_complete:
        return Scalar("float")
    if call.more_positional or (len(call.positional) > 1 and scalar_kind(op.get(0)) == "int"):
        sizes = call.positional if call.is_complete else None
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
    return UNKNOWN if op.get(2, "size") is None else _made(op, 2, "float64")


@operator("np.random.randint")
def drawn_integers(op: Operation) -> Value:
    if op.get(2, "size") is None:
        return Scalar("int")
    # NumPy 1 draws int32 on Windows, which MindSpore's servers do not run.
    return _made(op, 2, op.dtype(3, "int64"))


@operator("ops.randint", "mint.randint")
def drawn_integer_tensor(op: Operation) -> Value:
    return _made(op, 2, op.dtype(None, None))


@operator(*within("ops mint np", "full"))
def full(op: Operation) -> Value:
    return _of_sizes(op, op.sizes(0, "size", "shape", then_value=True), 0, op.dtype(2, None))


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
        return given.alike()
    return _made(op, 1, op.dtype(2, "float32"))


@operator(
    *within("ops mint np", "zeros_like ones_like full_like rand_like randn_like empty_like"),
    *within("ops", "ZerosLike OnesLike"),
)
def like(op: Operation) -> Value:
    x = op.tensor()
    role = Role.NUMPY if op.by_numpy else Role.DATA
    typed_by_position = op.by_numpy and len(op.call.positional) > 1
    return Tensor(x.shape, None if typed_by_position else op.dtype(None, x.dtype), role=role)


@operator(*within("np ops mint", "eye"), "ops.Eye")
def eye(op: Operation) -> Value:
    rows = op.get(0, "N", "n")
    shape = (as_dim(rows), as_dim(op.get(1, "M", "m") or rows))
    return op.unknown_tensor().derived(shape, op.dtype(3 if op.by_numpy else 2, _default_float(op)))


def _vector(op: Operation, size: Dim, dtype: str | None, numbers: Iterable[float] | None) -> Tensor:
    made = op.unknown_tensor().derived((size,), dtype)
    if numbers is not None and isinstance(size, int) and size <= MAX_NUMBERS:
        made.numbers = tuple(numbers)
    return made


@operator(*within("ops mint np ms.numpy", "arange"))
def arange(op: Operation) -> Value:
    bounds = op.call.positional
    kinds = {scalar_kind(bound) for bound in bounds}
    if not (0 < len(bounds) < 4 and set(op.call.keywords) <= {"dtype"} and op.call.is_complete):
        return _vector(op, None, op.dtype(None, None) if len(bounds) < 4 else None, None)
    natural = _default_float(op) if "float" in kinds else "int64" if kinds == {"int"} else None
    dtype = op.dtype(None, None if op.traits.library is Library.MINDSPORE_NUMPY else natural)
    start, stop, step = (
        (0, *map(as_dim, bounds), 1) if len(bounds) == 1 else (*map(as_dim, bounds), 1)[:3]
    )
    if not isinstance(step, int) or step == 0:
        return _vector(op, None, dtype, None)
    if isinstance(start, int) and isinstance(stop, int):
        numbers = range(start, stop, step) if op.by_numpy and dtype == "int64" else None
        return _vector(op, max(-((start - stop) // step), 0), dtype, numbers)
    return _vector(op, ceil_divide(subtract(stop, start), step) if step > 0 else None, dtype, None)


@operator(*within("ops mint np ms.numpy", "linspace"))
def linspace(op: Operation) -> Value:
    if len(op.call.positional) > 3 or not set(op.call.keywords) <= {"num", "steps", "dtype"}:
        return UNKNOWN
    size = dims_of([op.get(2, "num", "steps") or Const(50)])[0]
    start, stop = as_number(op.get(0)), as_number(op.get(1))
    dtype, numbers = op.dtype(None, "float64" if op.by_numpy else None), None
    if isinstance(size, int) and start is not None and stop is not None:
        dtype = op.dtype(None, _default_float(op))
        numbers = (start + n * (stop - start) / max(size - 1, 1) for n in range(size))
    return _vector(op, size, dtype, numbers if dtype in FLOATS else None)


@operator(*within("ops mint np", "meshgrid"))
def meshgrid(op: Operation) -> Value:
    vectors = [value for value in op.call.positional if isinstance(value, Tensor)]
    order = as_str(op.get(None, "indexing") or Const("ij" if op.by_mint else "xy"))
    is_plain = op.call.is_complete and set(op.call.keywords) <= {"indexing"} and order
    if not is_plain or len(vectors) < max(len(op.call.positional), 2):
        return UNKNOWN
    sizes = [product(vector.shape) if vector.shape else None for vector in vectors]
    if order == "xy":
        sizes[:2] = sizes[1::-1]
    grids = TupleValue(tuple(vector.derived(tuple(sizes)) for vector in vectors))
    # It is a list in NumPy 1 and a tuple in NumPy 2.
    return Lazy(grids, "iterator") if op.by_numpy else grids


def layout_of(data: Value | None) -> tuple[Shape, str | None]:
    """The shape of nested Python data, and the kind of its numbers."""
    level: list[Value | None] = [data]
    shape: list[Dim] = []
    is_whole = True
    while not all(map(scalar_kind, level)):
        rows = [items_of(row) or () for row in level]
        if len(set(map(len, rows))) > 1 or not rows[0] or len(shape) == _MAX_RANK:
            return None, None
        shape.append(len(rows[0]))
        # The first rows say enough of the shape, and keep the cost bounded.
        kept = rows[: max(_MAX_ELEMENTS // len(rows[0]), 1)]
        is_whole &= len(kept) == len(rows)
        level = [item for row in kept for item in row]
    kinds = set(map(scalar_kind, level))
    kind = "float" if "float" in kinds else kinds.pop() if len(kinds) == 1 and is_whole else None
    return tuple(shape), kind


@operator("np.array", "np.asarray")
def array(op: Operation) -> Value:
    data = op.get(0, "object", "a")
    if op.get(None, "ndmin") is not None:
        return op.unknown_tensor()
    if isinstance(data, Tensor):
        return Tensor(data.shape, op.dtype(1, data.dtype), role=Role.NUMPY)
    shape, kind = layout_of(data)
    natural = {"float": "float64", "int": "int64", "bool": "bool"}.get(kind or "")
    made = Tensor(shape, op.dtype(1, natural), role=Role.NUMPY)
    if shape and len(shape) == 1 and made.dtype == natural:
        made.numbers = vector_of(items_of(data) or ())
    return made
