"""Layers that work on features: dense, normalisation and embedding."""

from __future__ import annotations

from msls.knowledge.dtypes import FLOATS, HALF_PRECISION
from msls.operators.facts import Use
from msls.operators.indexing import INDEX_TYPES
from msls.operators.registry import Operation, operator, replaced, within
from msls.operators.windows import is_channels_first, spatial_rank
from msls.values.base import Value
from msls.values.dimensions import floor_divide
from msls.values.objects import items_of
from msls.values.plain import Const, as_dim, as_int
from msls.values.tensors import Tensor


@operator("nn.Dense", "nn.Linear", "mint.nn.Linear")
def dense(op: Operation) -> Value:
    x, dtype = op.tensor(), op.dtype(None, "float32")
    op.require_dtype(x, Use.LAYER_INPUT, dtype)
    op.require_size(x, -1, "in_channels", "in_features")
    return x.with_last(as_dim(op.setting("out_channels", "out_features")), dtype)


def _with_channels(op: Operation, x: Tensor, *ranks: int) -> Tensor:
    shape = op.require_rank(x, *ranks)
    if shape is None or not is_channels_first(op):
        return x.alike() if x.shape is None or shape else x.derived(None)
    op.require_size(x, 1, "num_features", "num_channels")
    channels = as_dim(op.setting("num_features")) if shape[1] is None else shape[1]
    return x.derived((shape[0], channels, *shape[2:]))


@operator(*within("nn mint.nn", "BatchNorm1d BatchNorm2d BatchNorm3d"))
def batch_normalisation(op: Operation) -> Value:
    x, rank = op.tensor(), spatial_rank(op)
    op.require_dtype(x, Use.LAYER_INPUT, op.dtype(None, "float32"), "float32", *HALF_PRECISION)
    return _with_channels(op, x, *((2, 3) if rank == 1 else (rank + 2,)))


@operator(*within("nn", "InstanceNorm1d InstanceNorm2d InstanceNorm3d"))
def instance_normalisation(op: Operation) -> Value:
    return _with_channels(op, op.tensor(), spatial_rank(op) + 2)


@operator(*within("nn mint.nn", "GroupNorm SyncBatchNorm"))
def group_normalisation(op: Operation) -> Value:
    x = op.tensor()
    op.require_size(x, 1, "num_channels", "num_features")
    return x.alike(x.dtype if x.dtype == op.dtype(None, "float32") else None)


@operator(*within("nn mint.nn", "LayerNorm"))
def layer_normalisation(op: Operation) -> Value:
    x, given = op.tensor(), op.setting("normalized_shape")
    sizes = items_of(given) or ((given,) if op.by_mint and isinstance(given, Const) else ())
    first = -len(sizes) if op.by_mint else as_int(op.setting("begin_params_axis"))
    if first is not None and first >= 0 and x.shape is not None:
        first -= len(x.shape)
    if first == -len(sizes):
        for axis, size in enumerate(sizes, -len(sizes)):
            op.require_equal(x, axis, as_int(size), "normalized_shape")
    result = x.alike(x.dtype if x.dtype in FLOATS else None)
    is_last_known = first == -1 and len(sizes) == 1 and x.last_size is None
    return result.with_last(as_dim(sizes[0])) if is_last_known else result


@operator("nn.Embedding", "mint.nn.Embedding")
def embedding(op: Operation) -> Value:
    ids = op.tensor(0, "ids", "input")
    op.require_dtype(ids, Use.INDICES, *INDEX_TYPES)
    width, dtype = as_dim(op.setting("embedding_size", "embedding_dim")), op.dtype(None, "float32")
    if op.setting("_weight") is not None:
        dtype = None
    return ids.derived(None if ids.shape is None else (*ids.shape, 1), dtype).with_last(width)


@operator(*within("nn mint.nn", "GLU"), *within("ops mint.nn.functional", "glu"))
def gated(op: Operation) -> Value:
    x = op.tensor()
    axis = op.axis(1, x, -1)
    if x.shape is None or axis is None:
        return x.derived(None)
    return x.derived(replaced(x.shape, axis, floor_divide(x.shape[axis], 2)))
