"""Layers that work on features: dense, normalisation and embedding."""

from __future__ import annotations

from msls.knowledge.dtypes import FLOATS, HALF_PRECISION, INDEX_TYPES, INTEGERS
from msls.knowledge.traits import Kind, apis_of
from msls.operators.elementwise import float_only
from msls.operators.facts import Fault, FeaturesFit, Use
from msls.operators.registry import Operation, dims_of, operator, replaced, within
from msls.operators.subscripts import require_positions
from msls.operators.windows import is_channels_first
from msls.text.language import Text
from msls.values.base import Value
from msls.values.dimensions import describe, floor_divide
from msls.values.objects import items_of
from msls.values.plain import Const, TupleValue, as_dim, as_int
from msls.values.tensors import Tensor

_NORMALISED = Text(
    "`{operator}` is built for {given}, but from axis {axis} on {x} has {needed}",
    "`{operator}` 是按 {given} 创建的，但 {x} 从第 {axis} 轴起是 {needed}",
)


@operator(*apis_of(Kind.DENSE))
def dense(op: Operation) -> Value:
    x = op.tensor()
    dtype = op.layer_dtype(x)
    op.require_size(x, -1)
    is_flat = x.derivation is not None and x.shape is not None and len(x.shape) == 2
    if is_flat and x.shape and x.shape[1] == as_int(op.setting(op.traits.takes)) is not None:
        op.emit(FeaturesFit(x))
    return x.with_last(as_dim(op.setting(op.traits.gives)), dtype)


def _with_channels(op: Operation, x: Tensor, *ranks: int) -> Tensor:
    shape = op.require_rank(x, *ranks)
    if shape is None or not is_channels_first(op):
        return x.alike() if x.shape is None or shape else x.derived(None)
    op.require_size(x, 1)
    channels = as_dim(op.setting(op.traits.takes)) if shape[1] is None else shape[1]
    return x.derived((shape[0], channels, *shape[2:]))


@operator(*apis_of(Kind.BATCH_NORM))
def batch_normalisation(op: Operation) -> Value:
    x, rank = op.tensor(), op.traits.spatial_rank
    if not rank:
        return normalisation_of_any_rank(op)
    op.require_dtype(x, Use.LAYER_INPUT, op.dtype(None, "float32"), "float32", *HALF_PRECISION)
    return _with_channels(op, x, *((2, 3) if rank == 1 else (rank + 2,)))


@operator(*apis_of(Kind.INSTANCE_NORM))
def instance_normalisation(op: Operation) -> Value:
    return _with_channels(op, op.tensor(), op.traits.spatial_rank + 2)


@operator(*apis_of(Kind.GROUP_NORM))
def normalisation_of_any_rank(op: Operation) -> Value:
    x = op.tensor()
    op.require_size(x, 1)
    return x.alike(x.dtype if x.dtype == op.dtype(None, "float32") else None)


@operator(*apis_of(Kind.LAYER_NORM))
def layer_normalisation(op: Operation) -> Value:
    x, given = op.tensor(), op.setting(op.traits.takes)
    sizes = items_of(given) or ((given,) if op.by_mint and isinstance(given, Const) else ())
    first = -len(sizes) if op.by_mint else as_int(op.setting("begin_params_axis"))
    for name in () if op.by_mint else ("begin_norm_axis", "begin_params_axis"):
        op.checked_axis(op.setting(name), x)
    if first is not None and first >= 0 and x.shape is not None:
        first -= len(x.shape)
    covered = x.shape[first:] if x.shape and first is not None and first < 0 else ()
    if sizes and x.shape and covered and len(covered) != len(sizes):
        axis, shape = len(x.shape) - len(covered), describe(dims_of(sizes))
        op.refuse(
            Fault.OPERANDS, _NORMALISED, given=shape, axis=axis, x=x, needed=describe(covered)
        )
        return x.alike()
    if first == -len(sizes):
        for axis, size in enumerate(sizes, -len(sizes)):
            op.require_equal(x, axis, as_int(size), op.traits.takes)
    result = x.alike(x.dtype if x.dtype in FLOATS else None)
    is_last_known = first == -1 and len(sizes) == 1 and x.last_size is None
    return result.with_last(as_dim(sizes[0])) if is_last_known else result


@operator("ops.LayerNorm")
def layer_normalisation_with_statistics(op: Operation) -> Value:
    x = op.tensor()
    return TupleValue((x.alike(), x.derived(None, None), x.derived(None, None)))


@operator("nn.BiDense")
def bilinear(op: Operation) -> Value:
    left, right = op.tensor(0, "input1"), op.tensor(1, "input2")
    op.require_size(left, -1, "in1_channels")
    op.require_size(right, -1, "in2_channels")
    return left.with_last(as_dim(op.setting("out_channels")), float_only(left))


@operator(*apis_of(Kind.EMBEDDING))
def embedding(op: Operation) -> Value:
    ids = op.tensor(0, "ids", "input")
    # The layer takes narrower integers too.
    op.require_dtype(ids, Use.INDICES, *INDEX_TYPES, *INTEGERS)
    width, dtype = as_dim(op.setting(op.traits.gives)), op.dtype(None, "float32")
    if ids.literal:
        require_positions(
            op, Tensor((as_dim(op.setting(op.traits.takes)), width), dtype, op.made), 0, ids
        )
    if op.setting("_weight") is not None:
        dtype = None
    return ids.derived(None if ids.shape is None else (*ids.shape, 1), dtype).with_last(width)


@operator("nn.EmbeddingLookup")
def looked_up(op: Operation) -> Value:
    ids, width = op.tensor(0, "indices"), as_dim(op.setting("embedding_size"))
    return ids.derived(ids.shape and (*ids.shape, 1), op.dtype(None, "float32")).with_last(width)


@operator(*within("ops mint.nn.functional", "embedding"))
def embedding_with_weight(op: Operation) -> Value:
    ids, table = op.tensor(), op.tensor(1, "weight")
    return table.derived(None if ids.shape is None else (*ids.shape, 1)).with_last(table.last_size)


@operator(*within("nn mint.nn", "GLU"), *within("ops mint.nn.functional", "glu"))
def gated(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(1, x, -1)
    if x.shape is None or axis is None:
        return x.derived(None)
    op.require_divisible(x, axis, 2)
    return x.derived(replaced(x.shape, axis, floor_divide(x.shape[axis], 2)))
