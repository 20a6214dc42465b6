"""Operators that make a tensor or an array from a shape or from Python data."""

from __future__ import annotations

from msls.operators.facts import Sized
from msls.operators.registry import Operation, dtype_of, operator, within
from msls.values.base import Value
from msls.values.dimensions import Shape
from msls.values.objects import items_of
from msls.values.plain import Role, Tensor, as_dim, as_int, scalar_kind

_MAX_RANK = 8


def _made(op: Operation, position: int, dtype: str | None) -> Tensor:
    sizes = op.sizes(position, "size", "shape")
    spread = len(op.call.positional) > position + 1 and scalar_kind(op.get(position)) == "int"
    if op.name.endswith(("rand", "randn")) and (spread or op.call.more_positional):
        sizes = op.call.positional if op.call.is_complete else None
    if sizes is not None:
        op.notice(Sized(op.call.site, sizes, op.by_numpy))
    dims = None if sizes is None else [as_dim(size) for size in sizes]
    shape = None if dims is None else tuple(None if d == -1 else d for d in dims)
    role = Role.NUMPY if op.by_numpy else Role.DATA
    return Tensor(shape, dtype, role=role, sized_by=op.call.site_of(position, "size", "shape"))


def _default_float(op: Operation) -> str:
    return "float64" if op.by_numpy else "float32"


@operator(*within("ops mint np ms.numpy", "zeros ones"), *within("ops", "Zeros Ones"), "np.empty")
def filled(op: Operation) -> Value:
    return _made(op, 0, op.dtype(1, _default_float(op)))


@operator(*within("ops mint np.random", "rand randn"), "ops.standard_normal", "np.random.random")
def drawn(op: Operation) -> Value:
    return _made(op, 0, op.dtype(None, _default_float(op)))


@operator("np.random.normal", "np.random.uniform")
def drawn_from_distribution(op: Operation) -> Value:
    return _made(op, 2, "float64")


@operator("np.random.randint")
def drawn_integers(op: Operation) -> Value:
    return _made(op, 2, op.dtype(3, None))


@operator(*within("ops mint np", "full"))
def full(op: Operation) -> Value:
    return _made(op, 0, op.dtype(2, None))


@operator("ops.fill", "ops.Fill")
def fill(op: Operation) -> Value:
    return _made(op, 1, dtype_of(op.get(0, "type")))


@operator("Tensor.new_zeros", "Tensor.new_ones")
def filled_with_own_type(op: Operation) -> Value:
    made = _made(op, 1, op.dtype(None, op.tensor().dtype))
    return made if len(op.call.positional) == 2 else made.derived(None, None)


@operator("common.initializer.initializer")
def initializer(op: Operation) -> Value:
    return _made(op, 1, op.dtype(2, "float32"))


@operator(
    *within("ops mint np", "zeros_like ones_like full_like rand_like randn_like"),
    *within("ops", "ZerosLike OnesLike"),
)
def like(op: Operation) -> Value:
    x = op.tensor()
    role = Role.NUMPY if op.by_numpy else Role.DATA
    typed_by_position = op.by_numpy and len(op.call.positional) > 1
    return Tensor(x.shape, None if typed_by_position else op.dtype(None, x.dtype), role=role)


@operator("np.eye", "ops.eye")
def eye(op: Operation) -> Value:
    rows = op.get(0, "N", "n")
    shape = (as_dim(rows), as_dim(op.get(1, "M", "m") or rows))
    return op.unknown_tensor().derived(shape, op.dtype(3 if op.by_numpy else 2, _default_float(op)))


@operator(*within("ops mint np", "arange"))
def arange(op: Operation) -> Value:
    bounds = op.call.positional
    numbers = [number for number in map(as_int, bounds) if number is not None]
    size = None
    if set(op.call.keywords) <= {"dtype"} and op.call.is_complete:
        if len(bounds) == 1:
            size = as_dim(bounds[0])
        elif len(numbers) == len(bounds) == 2:
            size = max(numbers[1] - numbers[0], 0)
    return op.unknown_tensor().derived((size,), op.dtype(None, None))


def layout_of(data: Value | None, depth: int = 0) -> tuple[Shape, str | None]:
    """The shape of nested Python data, and the kind of its numbers."""
    if (kind := scalar_kind(data)) is not None:
        return (), kind
    items = items_of(data)
    if not items or depth > _MAX_RANK:
        return None, None
    # Two rows say enough of the shape, and keep the cost bounded.
    flat = all(scalar_kind(item) for item in items)
    layouts = [layout_of(item, depth + 1) for item in (items if flat else items[:2])]
    inner = layouts[0][0]
    if inner is None or any(shape != inner for shape, _ in layouts):
        return None, None
    kinds = {kind for _, kind in layouts}
    complete = flat or len(items) <= 2
    kind = "float" if "float" in kinds else kinds.pop() if len(kinds) == 1 and complete else None
    return (len(items), *inner), kind


@operator("np.array", "np.asarray")
def array(op: Operation) -> Value:
    data = op.get(0, "object", "a")
    if op.get(None, "ndmin") is not None:
        return op.unknown_tensor()
    if isinstance(data, Tensor):
        return Tensor(data.shape, op.dtype(1, data.dtype), role=Role.NUMPY)
    shape, kind = layout_of(data)
    natural = {"float": "float64", "int": "int64", "bool": "bool"}.get(kind or "")
    return Tensor(shape, op.dtype(1, natural), role=Role.NUMPY)
