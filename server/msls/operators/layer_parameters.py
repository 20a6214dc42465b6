"""The Parameters of each built-in layer, in the order and under the names that it gives them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from msls.knowledge.traits import Kind, Library, Traits, traits_of
from msls.operators.weights import has_bias, weight_shapes
from msls.values.base import UNKNOWN, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Shape, multiply
from msls.values.plain import FALSE, NONE, TRUE, Const, as_dim, as_int, as_str, is_none

Settings = Mapping[str, Value]

# They hold Parameters or other Cells that are not described here. No other layer holds any.
_UNDESCRIBED = frozenset(
    "AdaSumByDeltaWeightWrapCell AdaSumByGradWrapCell BiDense Conv2dBnAct Conv2dThor DenseBnAct "
    "DenseThor DynamicLossScaleUpdateCell EmbeddingExt EmbeddingLookup EmbeddingLookupThor "
    "EmbeddingThor ForwardValueAndGrad GradAccumulationCell GraphCell LayerNormExt "
    "MicroBatchInterleaved MultiFieldEmbeddingLookup PReLUExt ParameterUpdate PipelineCell "
    "PipelineGradReducer TimeDistributed TrainOneStepCell TrainOneStepWithLossScaleCell "
    "Transformer TransformerDecoder TransformerDecoderLayer TransformerEncoder "
    "TransformerEncoderLayer VirtualDatasetCellTriple WithGradCell".split()
)
_HOMES = ("mindspore.nn", "mindspore.mint.nn")
_MAX_RECURRENT_LAYERS = 32


class LayerParameter(NamedTuple):
    """`first_name` is its name until a parent renames it, where that is not its `path`."""

    path: str
    shape: Shape
    requires_grad: bool | None = True
    first_name: str = ""
    dtype: str = ""


def layer_parameters(api: str, settings: Settings) -> list[LayerParameter] | None:
    """None if they are not known."""
    home, _, name = api.rpartition(".")
    if home not in _HOMES or name in _UNDESCRIBED or "params" in settings:
        return None
    layer = traits_of(api)
    if layer.gates:
        return _of_recurrence(layer, settings)
    if layer.kind is Kind.ATTENTION:
        return _of_attention(layer, settings)
    if layer.kind is Kind.PRELU:
        slopes = (as_dim(settings.get(layer.takes)),)
        is_mint = layer.library is Library.MINT
        return [
            LayerParameter("weight", slopes) if is_mint else LayerParameter("w", slopes, True, "a")
        ]
    if not layer.weights:
        return []
    shapes = weight_shapes(layer, settings)
    if layer.kind in (Kind.BATCH_NORM, Kind.INSTANCE_NORM):
        return _with_statistics(layer, settings, shapes[layer.weights[0]])
    learns, biased = truth_of(settings.get(layer.affine, TRUE)), has_bias(layer, settings)
    activation = settings.get("activation", NONE)
    if biased is None or not (is_none(activation) or as_str(activation) not in (None, "prelu")):
        return None
    if layer.kind is Kind.LAYER_NORM and not learns:
        return None if learns is None else []
    found = [LayerParameter(path, shape, learns) for path, shape in shapes.items()]
    if layer.spatial_rank == 1 and layer.library is not Library.MINT and (shape := found[0].shape):
        # It is computed as a convolution of a picture that has one row.
        found[0] = found[0]._replace(shape=(*shape[:2], 1, *shape[2:]))
    return found if biased else found[:1]


def _with_statistics(
    layer: Traits, settings: Settings, shape: Shape
) -> list[LayerParameter] | None:
    learns = truth_of(settings.get(layer.affine, TRUE))
    affine = [LayerParameter(path, shape, learns) for path in layer.weights]
    if layer.library is Library.MINT:
        tracks = truth_of(settings.get("track_running_stats", TRUE))
        if learns is None or tracks is None:
            return None
        statistics = [
            LayerParameter("running_mean", shape, False),
            LayerParameter("running_var", shape, False),
            LayerParameter("num_batches_tracked", (), False, dtype="int64"),
        ]
        return affine * learns + statistics * tracks
    found = [
        LayerParameter("moving_mean", shape, False, "mean"),
        LayerParameter("moving_variance", shape, False, "variance"),
        *affine,
    ]
    if layer.kind is Kind.BATCH_NORM and layer.spatial_rank == 3:
        return [each._replace(path=f"bn2d.{each.path}", first_name="") for each in found]
    return found


def _of_recurrence(layer: Traits, settings: Settings) -> list[LayerParameter] | None:
    depth = as_int(settings.get("num_layers", Const(1)))
    both_ways, biased = truth_of(settings.get("bidirectional", FALSE)), has_bias(layer, settings)
    if depth is None or depth > _MAX_RECURRENT_LAYERS or both_ways is None or biased is None:
        return None
    taken, hidden = as_dim(settings.get(layer.takes)), as_dim(settings.get(layer.gives))
    rows, ways = multiply(hidden, layer.gates), ("", "_reverse")[: 1 + both_ways]
    widths = {
        f"_l{level}{way}" if layer.kind is Kind.RECURRENT else "": (
            multiply(hidden, len(ways)) if level else taken
        )
        for level in range(depth)
        for way in ways
    }
    return [
        *(LayerParameter(f"weight_ih{end}", (rows, width)) for end, width in widths.items()),
        *(LayerParameter(f"weight_hh{end}", (rows, hidden)) for end in widths),
        *(
            LayerParameter(f"bias_{part}{end}", (rows,))
            for part in ("ih", "hh")
            for end in widths
            if biased
        ),
    ]


def _of_attention(layer: Traits, settings: Settings) -> list[LayerParameter] | None:
    width, biased = as_dim(settings.get(layer.takes)), has_bias(layer, settings)
    sources = (settings.get(name, UNKNOWN) for name in ("kdim", "vdim"))
    is_packed = all(is_none(source) for source in sources)
    if biased is None or not is_packed or truth_of(settings.get("add_bias_kv", FALSE)) is not False:
        return None
    found = [
        LayerParameter("in_proj_weight", (multiply(width, 3), width)),
        LayerParameter("in_proj_bias", (multiply(width, 3),)),
        LayerParameter("out_proj.weight", (width, width)),
        LayerParameter("out_proj.bias", (width,)),
    ]
    return found if biased else found[::2]
