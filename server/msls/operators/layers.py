"""Built-in layers with weights or windows."""

from __future__ import annotations

from msls.operators.registry import Operation, operator, within
from msls.values import dimensions
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim
from msls.values.objects import items_of
from msls.values.plain import Const, as_dim, as_int, as_str

_NORMALISATIONS = "BatchNorm1d BatchNorm2d BatchNorm3d GroupNorm LayerNorm InstanceNorm2d"
_AFFINE = ("weight", "bias")

# The attributes of a built-in layer that are Parameters, where the layer has them at all.
LAYER_WEIGHTS = {
    **dict.fromkeys(within("mindspore.nn", "Dense Linear Conv1d Conv2d Conv3d"), _AFFINE),
    **dict.fromkeys(within("mindspore.nn", "Conv1dTranspose Conv2dTranspose"), _AFFINE),
    **dict.fromkeys(within("mindspore.nn", _NORMALISATIONS), ("gamma", "beta")),
    "mindspore.nn.Embedding": ("embedding_table",),
}


@operator("nn.Dense", "nn.Linear", "mint.nn.Linear")
def dense(op: Operation) -> Value:
    x = op.tensor()
    features = as_dim(op.get(None, "out_channels", "out_features"))
    return x.derived((*x.shape[:-1], features) if x.shape else None)


@operator(*within("nn", _NORMALISATIONS))
def normalisation(op: Operation) -> Value:
    x = op.tensor()
    return x.derived(x.shape)


@operator("nn.Embedding")
def embedding(op: Operation) -> Value:
    ids = op.tensor(0, "ids")
    width = as_dim(op.get(None, "embedding_size"))
    return ids.derived(None if ids.shape is None else (*ids.shape, width), op.dtype(None, None))


def _per_axis(value: Value | None, count: int) -> list[int | None]:
    items = items_of(value)
    if items is None:
        return [as_int(value)] * count
    return [as_int(item) for item in items] if len(items) == count else [None] * count


def _windows(op: Operation, sizes: tuple[Dim, ...]) -> list[Dim]:
    """How many windows fit along each spatial axis."""
    rank = len(sizes)
    mode = (as_str(op.get(None, "pad_mode")) or "").lower()
    kernels = _per_axis(op.get(None, "kernel_size"), rank)
    strides = _per_axis(op.get(None, "stride", "strides"), rank)
    dilations = _per_axis(op.get(None, "dilation") or Const(1), rank)
    padding = as_int(op.get(None, "padding")) if mode == "pad" else 0
    counts: list[Dim] = []
    for size, kernel, stride, dilation in zip(sizes, kernels, strides, dilations):
        if not stride or mode not in ("same", "valid", "pad") or op.flag(None, "ceil_mode"):
            counts.append(None)
        elif mode == "same":
            counts.append(dimensions.floor_divide(dimensions.add(size, stride - 1), stride))
        elif kernel is None or dilation is None or padding is None:
            counts.append(None)
        else:
            room = dimensions.add(size, 2 * padding - dilation * (kernel - 1) - 1)
            count = dimensions.add(dimensions.floor_divide(room, stride), 1)
            counts.append(None if isinstance(count, int) and count < 1 else count)
    return counts


def _is_channels_first(op: Operation) -> bool:
    return (as_str(op.get(None, "data_format") or Const("NC")) or "").startswith("NC")


@operator(*within("nn", "Conv1d Conv2d Conv3d"))
def convolution(op: Operation) -> Value:
    x = op.tensor()
    if x.shape is None or len(x.shape) != int(op.name[-2]) + 2 or not _is_channels_first(op):
        return x.derived(None)
    channels = as_dim(op.get(None, "out_channels"))
    return x.derived((x.shape[0], channels, *_windows(op, x.shape[2:])))


@operator(*within("nn", "MaxPool1d MaxPool2d AvgPool1d AvgPool2d"))
def pooling(op: Operation) -> Value:
    x = op.tensor()
    if op.flag(None, "return_indices") is not False:
        return UNKNOWN
    if x.shape is None or len(x.shape) != int(op.name[-2]) + 2 or not _is_channels_first(op):
        return x.derived(None)
    return x.derived((*x.shape[:2], *_windows(op, x.shape[2:])))


@operator("nn.AdaptiveAvgPool2d", "ops.adaptive_avg_pool2d", "ops.AdaptiveAvgPool2D")
def adaptive_pooling(op: Operation) -> Value:
    x = op.tensor()
    sizes = _per_axis(op.get(1, "output_size"), 2)
    return x.derived((*x.shape[:-2], *sizes) if x.shape else None)


@operator(*within("nn", "MSELoss L1Loss CrossEntropyLoss BCELoss BCEWithLogitsLoss NLLLoss"))
def loss(op: Operation) -> Value:
    reduced = as_str(op.get(None, "reduction")) in ("mean", "sum")
    return op.tensor(0, "logits").derived(() if reduced else None, None)
