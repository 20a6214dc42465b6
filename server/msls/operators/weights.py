"""The Parameters that built-in layers make for themselves."""

from __future__ import annotations

import re
from collections.abc import Mapping

from msls.operators.registry import dims_of, per_axis, within
from msls.values.base import UNKNOWN, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Dim, Shape, add, floor_divide, multiply
from msls.values.objects import items_of
from msls.values.plain import FALSE, TRUE, Const, as_dim, as_int, is_none

_AFFINE = ("weight", "bias")
_CONVOLUTIONS = (
    "Conv1d Conv2d Conv3d Conv1dTranspose Conv2dTranspose Conv3dTranspose ConvTranspose1d "
    "ConvTranspose2d"
)
_NORMALISATIONS = (
    "BatchNorm1d BatchNorm2d BatchNorm3d SyncBatchNorm GroupNorm LayerNorm InstanceNorm1d "
    "InstanceNorm2d InstanceNorm3d"
)
GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}

# The attributes of a built-in layer that are Parameters, where the layer has them at all.
LAYER_WEIGHTS = {
    **dict.fromkeys(
        within("mindspore.nn mindspore.mint.nn", f"Dense Linear {_CONVOLUTIONS}"), _AFFINE
    ),
    **dict.fromkeys(within("mindspore.nn", _NORMALISATIONS), ("gamma", "beta")),
    **dict.fromkeys(within("mindspore.mint.nn", _NORMALISATIONS), _AFFINE),
    "mindspore.nn.Embedding": ("embedding_table",),
    "mindspore.mint.nn.Embedding": ("weight",),
}

Settings = Mapping[str, Value]


def _first(settings: Settings, *names: str, default: Value = UNKNOWN) -> Value:
    return next((settings[name] for name in names if name in settings), default)


def _size(settings: Settings, *names: str) -> Dim:
    return as_dim(_first(settings, *names))


def has_bias(settings: Settings) -> bool | None:
    return truth_of(_first(settings, "has_bias", "bias", default=TRUE))


def weight_shapes(layer: str, settings: Settings) -> dict[str, Shape]:
    """By attribute, for a layer in `LAYER_WEIGHTS`."""
    kind, names = layer.rpartition(".")[2], LAYER_WEIGHTS[layer]
    taken = _size(settings, "in_channels", "in_features")
    given = _size(settings, "out_channels", "out_features")
    if kind == "Embedding":
        rows = _size(settings, "vocab_size", "num_embeddings")
        return {names[0]: (rows, _size(settings, "embedding_size", "embedding_dim"))}
    if "Norm" in kind:
        sizes = _first(settings, "normalized_shape", "num_features", "num_channels")
        listed = items_of(sizes) or ((sizes,) if as_dim(sizes) or kind != "LayerNorm" else None)
        return dict.fromkeys(names, None if listed is None else dims_of(listed))
    if "Conv" not in kind:
        return {"weight": (given, taken), "bias": (given,)}
    kernel = per_axis(settings.get("kernel_size"), int(re.findall(r"\d", kind)[0]))
    first, second = (taken, given) if "Transpose" in kind else (given, taken)
    return {
        "weight": (first, floor_divide(second, _size(settings, "group", "groups")), *kernel),
        "bias": (given,),
    }


def trainable_shapes(layer: str, settings: Settings) -> list[Shape] | None:
    """The shapes of what a built-in layer learns; None if it is of no kind that is listed here."""
    kind = layer.rpartition(".")[2]
    if kind.removesuffix("Cell") in GATES:
        return _recurrent_shapes(GATES[kind.removesuffix("Cell")], settings)
    if kind == "PReLU":
        return [(_size(settings, "channel", "num_parameters"),)]
    if kind == "MultiheadAttention":
        return _attention_shapes(settings)
    if layer not in LAYER_WEIGHTS:
        return None
    is_affine = truth_of(_first(settings, "affine", "elementwise_affine", default=TRUE))
    if is_affine is None or has_bias(settings) is None:
        return [None]
    shapes = weight_shapes(layer, settings) if is_affine else {}
    return [shape for name, shape in shapes.items() if name != "bias" or has_bias(settings)]


def _recurrent_shapes(gates: int, settings: Settings) -> list[Shape]:
    hidden, depth = _size(settings, "hidden_size"), as_int(settings.get("num_layers", Const(1)))
    both_ways, biased = truth_of(settings.get("bidirectional", FALSE)), has_bias(settings)
    if depth is None or depth < 1 or both_ways is None or biased is None:
        return [None]
    ways = 1 + both_ways
    inputs = add(_size(settings, "input_size"), multiply(hidden, ways * (depth - 1)))
    columns = add(inputs, multiply(add(hidden, 2 * biased), depth))
    return [(ways * gates, hidden, columns)]


def _attention_shapes(settings: Settings) -> list[Shape]:
    width, biased = _size(settings, "embed_dim"), has_bias(settings)
    if biased is None or truth_of(settings.get("add_bias_kv", FALSE)) is not False:
        return [None]
    sources = [_first(settings, name) for name in ("kdim", "vdim")]
    inputs = [width, width, *(width if is_none(source) else as_dim(source) for source in sources)]
    return [(width, add(size, int(biased))) for size in inputs]
