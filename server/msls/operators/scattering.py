"""Writing into tensors: scatters, assignments and methods that work in place."""

from __future__ import annotations

from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.effects import Behaviour
from msls.knowledge.tensor_behaviours import RAISES_SINCE_2_5
from msls.operators.elementwise import broadcast
from msls.operators.facts import Fault, Use
from msls.operators.indexing import indices_of, require_same_rank
from msls.operators.registry import Operation, dims_of, operator, within
from msls.operators.subscripts import outgrows, require_positions
from msls.text.language import Text
from msls.values.base import Value
from msls.values.dimensions import Shape, describe, product, shapes_differ
from msls.values.tensors import Tensor

_UPDATES = Text(
    "`{operator}` needs updates of shape {needed} for indices {indices} into {x}, but gets {given}",
    "`{operator}` 用索引 {indices} 写入 {x} 时，更新值的形状应为 {needed}，却得到 {given}",
)
_TOO_DEEP = Text(
    "each index in {indices} names {depth} axes, but {x} has {rank}",
    "{indices} 中的每个索引指定了 {depth} 个轴，但 {x} 只有 {rank} 个",
)
_ASSIGNED = Text(
    "`{operator}` cannot give a variable of shape {x} a value of shape {value}",
    "`{operator}` 不能把形状为 {value} 的值赋给形状为 {x} 的变量",
)
_IN_PLACE = (
    "zero_ fill_ normal_ uniform_ bernoulli_ exponential_ random_ fill_diagonal_ masked_fill_ "
    "floor_ clamp_ log_ exp_ scatter_ scatter_add_ index_add_ "
    "index_copy_ index_put_"
)


def _addressed(op: Operation, x: Tensor, indices: Tensor, behaviour: Behaviour) -> Shape:
    """What is selected by indices whose last axis holds coordinates."""
    depth = indices.last_size
    if x.shape is None or not indices.shape or not isinstance(depth, int):
        return None
    if depth > len(x.shape):
        op.refuse(Fault.OPERANDS, _TOO_DEEP, indices=indices, depth=depth, x=x, rank=len(x.shape))
        return None
    for axis in range(depth):
        require_positions(op, x, axis, indices, behaviour, slice(axis, None, depth))
    return (*indices.shape[:-1], *x.shape[depth:])


def _require_updates(
    op: Operation, x: Tensor, indices: Tensor, updates: Tensor, needed: Shape
) -> None:
    if needed and updates.shape and shapes_differ(updates.shape, needed):
        op.refuse(
            Fault.OPERANDS, _UPDATES, needed=describe(needed), indices=indices, x=x, given=updates
        )


@operator("ops.gather_nd", "ops.GatherNd")
def gather_by_coordinates(op: Operation) -> Value:
    x = op.tensor()
    return x.derived(_addressed(op, x, indices_of(op, 1), ALWAYS_RAISES))


@operator("ops.scatter_nd", "ops.ScatterNd")
def scatter_into_zeros(op: Operation) -> Value:
    indices, updates, sizes = indices_of(op, 0), op.tensor(1, "updates"), op.sizes(2, "shape")
    made = updates.derived(None if sizes is None else dims_of(sizes))
    _require_updates(op, made, indices, updates, _addressed(op, made, indices, RAISES_SINCE_2_5))
    return made


@operator(
    *within("ops", "ScatterNdUpdate ScatterNdAdd ScatterNdSub scatter_nd_add scatter_nd_sub"),
    *within("ops", "ScatterNdMax ScatterNdMin ScatterNdMul ScatterNdDiv scatter_nd_max"),
    *within("ops", "scatter_nd_min scatter_nd_mul scatter_nd_div"),
    *within("ops", "TensorScatterUpdate TensorScatterAdd TensorScatterSub TensorScatterMax"),
    *within("ops", "TensorScatterMin TensorScatterMul TensorScatterDiv scatter_nd_update"),
    *within("ops", "tensor_scatter_add tensor_scatter_sub tensor_scatter_max tensor_scatter_min"),
    *within("ops", "tensor_scatter_mul tensor_scatter_div tensor_scatter_update"),
)
def scatter_by_coordinates(op: Operation) -> Value:
    x, indices = op.tensor(), indices_of(op, 1)
    needed = _addressed(op, x, indices, ALWAYS_RAISES)
    _require_updates(op, x, indices, op.tensor(2, "updates"), needed)
    return x.alike()


@operator(
    *within("ops", "ScatterUpdate ScatterAdd ScatterSub ScatterMax ScatterMin ScatterMul"),
    *within("ops", "scatter_update scatter_add scatter_max scatter_min scatter_mul"),
)
def scatter_rows(op: Operation) -> Value:
    x, indices = op.tensor(), indices_of(op, 1)
    if x.shape and indices.shape is not None:
        require_positions(op, x, 0, indices, ALWAYS_RAISES)
        _require_updates(op, x, indices, op.tensor(2, "updates"), indices.shape + x.shape[1:])
    return x.alike()


@operator(*within("ops Tensor mint", "scatter"))
def scatter_along_an_axis(op: Operation) -> Value:
    x = op.tensor()
    op.axis(1, x, None)
    require_same_rank(op, x, indices_of(op, 2))
    return x.alike()


@operator("ops.tensor_scatter_elements")
def scatter_elements(op: Operation) -> Value:
    x = op.tensor()
    op.axis(3, x, 0)
    require_same_rank(op, x, indices_of(op, 1))
    return x.alike()


@operator(*within("ops Tensor", "masked_scatter"))
def scatter_by_mask(op: Operation) -> Value:
    x, mask = op.tensor(), op.tensor(1, "mask")
    op.require_dtype(mask, Use.MASK, "bool")
    broadcast(op, x, mask)
    return x.alike()


@operator(
    *within("ops Tensor", "index_fill index_add"),
    *within("Tensor", "fill fill_diagonal index_put"),
    "ops.IndexAdd",
)
def overwritten(op: Operation) -> Value:
    return op.tensor().alike()


@operator(*within("ops", "assign assign_add assign_sub Assign AssignAdd AssignSub"))
def assign(op: Operation) -> Value:
    x, value = op.tensor(0, "variable"), op.tensor(1, "value")
    x.forget_numbers()
    if x.shape is None or value.shape is None:
        return x.alike()
    # Devices differ on whether one number may have another rank.
    if shapes_differ(x.shape, value.shape) and (product(x.shape), product(value.shape)) != (1, 1):
        op.refuse(Fault.ASSIGNED, _ASSIGNED, x=x, value=value)
    return x.alike()


@operator(*within("Tensor", _IN_PLACE))
def in_place(op: Operation) -> Value:
    x = op.tensor()
    x.forget_numbers()
    return x


@operator(*within("Tensor", "copy_ add_ sub_ mul_ div_"))
def in_place_with_another(op: Operation) -> Value:
    x, value = op.tensor(), op.tensor(1, "src", "other")
    if x.shape and value.shape and outgrows(value.shape, x.shape):
        op.refuse(Fault.ASSIGNED, _ASSIGNED, x=x, value=value)
    return in_place(op)


@operator("Tensor.init_data")
def initialised(op: Operation) -> Value:
    x = op.tensor()
    return x if len(op.call.values) == 1 else x.derived(None)
