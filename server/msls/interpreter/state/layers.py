"""What a built-in layer or Primitive was made with."""

from __future__ import annotations

from collections.abc import Mapping

from msls.interpreter.state.cells import CASTS
from msls.operators.registry import Construction
from msls.operators.weights import LAYER_WEIGHTS, weight_shapes
from msls.values.base import UNKNOWN, Unknown, Value
from msls.values.join import join
from msls.values.objects import External, Instance, State
from msls.values.plain import DType
from msls.values.tensors import Tensor

CONSTRUCTION = State(Construction)

_SIZE_SETTINGS = frozenset(
    "in_channels out_channels in_features out_features kernel_size num_features num_channels "
    "normalized_shape vocab_size num_embeddings embedding_size embedding_dim".split()
)


def settings_of(instance: Instance) -> Mapping[str, Value] | None:
    made = construction_of(instance)
    return made.settings if made else None


def construction_of(instance: Value | None) -> Construction | None:
    return CONSTRUCTION.of(instance) if isinstance(instance, Instance) else None


def builtin_name(instance: Instance) -> str:
    for base in instance.mro:
        if isinstance(base, External):
            return base.name
    return ""


def current_settings(instance: Instance) -> dict[str, Value] | None:
    """The settings, less what may have changed since: by assignment, or with a new weight."""
    given, name = settings_of(instance), builtin_name(instance)
    if given is None:
        return None
    settings = dict(given)
    for key in settings.keys() & instance.slots.keys() - {"bias"}:
        settings[key] = join(settings[key], instance.slots[key])
    initial = (settings.get(key) for key in ("weight_init", "embedding_table"))
    if CASTS in instance.slots or any(isinstance(v, (Tensor, Unknown)) for v in initial):
        settings["dtype"] = UNKNOWN
    for key in LAYER_WEIGHTS.get(name, ())[:1]:
        weight = instance.slots.get(key)
        if weight is None:
            continue
        settings["dtype"] = DType(weight.dtype) if isinstance(weight, Tensor) else UNKNOWN
        if not isinstance(weight, Tensor) or weight.shape != weight_shapes(name, settings)[key]:
            settings.update(dict.fromkeys(_SIZE_SETTINGS & settings.keys(), UNKNOWN))
    return settings
