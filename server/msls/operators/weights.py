"""The Parameters that built-in layers make for themselves."""

from __future__ import annotations

from collections.abc import Mapping

from msls.knowledge.traits import NORMALISATIONS, Kind, Traits
from msls.operators.registry import dims_of, per_axis
from msls.values.base import UNKNOWN, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Dim, Shape, add, floor_divide, multiply
from msls.values.objects import items_of
from msls.values.plain import FALSE, TRUE, Const, as_dim, as_int, is_none

Settings = Mapping[str, Value]


def _size(settings: Settings, name: str) -> Dim:
    return as_dim(settings.get(name))


def has_bias(layer: Traits, settings: Settings) -> bool | None:
    return truth_of(settings.get(layer.bias, TRUE))


def weight_shapes(layer: Traits, settings: Settings) -> dict[str, Shape]:
    """By attribute, for a layer that has `weights`."""
    taken, given = _size(settings, layer.takes), _size(settings, layer.gives)
    if layer.kind in NORMALISATIONS:
        sizes = settings.get(layer.takes, UNKNOWN)
        listed = items_of(sizes) or (
            (sizes,) if taken or layer.kind is not Kind.LAYER_NORM else None
        )
        return dict.fromkeys(layer.weights, None if listed is None else dims_of(listed))
    first, second = (
        (taken, given) if layer.is_transposed or layer.kind is Kind.EMBEDDING else (given, taken)
    )
    kernel: list[int | None] = []
    if layer.kind is Kind.CONVOLUTION:
        second = floor_divide(second, _size(settings, layer.parts))
        kernel = per_axis(settings.get("kernel_size"), layer.spatial_rank)
    return dict(zip(layer.weights, [(first, second, *kernel), (given,)]))


def trainable_shapes(layer: Traits, settings: Settings) -> list[Shape] | None:
    """The shapes of what a built-in layer learns; None if its record does not say."""
    if layer.gates:
        return _recurrent_shapes(layer, settings)
    if layer.kind is Kind.PRELU:
        return [(_size(settings, layer.takes),)]
    if layer.kind is Kind.ATTENTION:
        return _attention_shapes(layer, settings)
    if layer.kind in (Kind.TRANSFORMER_LAYER, Kind.TRANSFORMER_STACK):
        return [None]
    if not layer.weights:
        return None
    is_affine, biased = truth_of(settings.get(layer.affine, TRUE)), has_bias(layer, settings)
    if is_affine is None or biased is None:
        return [None]
    shapes = list(weight_shapes(layer, settings).values()) if is_affine else []
    return shapes if biased else shapes[:1]


def _recurrent_shapes(layer: Traits, settings: Settings) -> list[Shape]:
    hidden, depth = _size(settings, layer.gives), as_int(settings.get("num_layers", Const(1)))
    both_ways, biased = truth_of(settings.get("bidirectional", FALSE)), has_bias(layer, settings)
    if depth is None or depth < 1 or both_ways is None or biased is None:
        return [None]
    ways = 1 + both_ways
    inputs = add(_size(settings, layer.takes), multiply(hidden, ways * (depth - 1)))
    columns = add(inputs, multiply(add(hidden, 2 * biased), depth))
    return [(ways * layer.gates, hidden, columns)]


def _attention_shapes(layer: Traits, settings: Settings) -> list[Shape]:
    width, biased = _size(settings, layer.takes), has_bias(layer, settings)
    if biased is None or truth_of(settings.get("add_bias_kv", FALSE)) is not False:
        return [None]
    sources = [settings.get(name, UNKNOWN) for name in ("kdim", "vdim")]
    inputs = [width, width, *(width if is_none(source) else as_dim(source) for source in sources)]
    return [(width, add(size, int(biased))) for size in inputs]
