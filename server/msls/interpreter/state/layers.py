"""What a built-in layer or Primitive was made with."""

from __future__ import annotations

from collections.abc import Mapping

from msls.interpreter.state.cells import CASTS
from msls.knowledge.tensor_behaviours import READ_ONLY_WHEN_MADE
from msls.knowledge.traits import Kind, Traits
from msls.operators.registry import Construction, Settings
from msls.operators.weights import weight_shapes
from msls.values.base import UNKNOWN, Unknown, Value
from msls.values.join import join
from msls.values.objects import External, Instance, State
from msls.values.plain import DType
from msls.values.tensors import Tensor

CONSTRUCTION = State(Construction)
# What `set_dtype` has made of a layer's weights, or of one Parameter.
WEIGHT_DTYPE = State(Value)

# The attribute of this name is a Parameter, and the setting a flag.
_SET_APART = {"bias"}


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


def cast_dtype(instance: Instance, layer: Traits) -> DType | None:
    """What `to_float` has made of the output, for the layers where that was run."""
    cast = instance.slots.get(CASTS)
    is_plain = layer.kind in (Kind.DENSE, Kind.CONVOLUTION, Kind.EMBEDDING) and layer.weights
    return cast if is_plain and isinstance(cast, DType) else None


def current_settings(instance: Instance, layer: Traits) -> Settings | None:
    """The settings, less what may have changed since: by assignment, or with a new weight."""
    made, slots = CONSTRUCTION.of(instance), instance.slots
    if made is None:
        return None
    settings = made.settings
    assigned = (settings.keys() & slots.keys()) - _SET_APART
    if assigned:
        assigned -= READ_ONLY_WHEN_MADE.get(builtin_name(instance), set())
    if CASTS in slots and (cast := cast_dtype(instance, layer)):
        settings = Settings({**settings, "dtype": cast})
    elif CASTS in slots or isinstance(settings.get(layer.initial), (Tensor, Unknown)):
        settings = made.settings_of_any_dtype
    elif WEIGHT_DTYPE in slots:
        settings = Settings({**settings, "dtype": slots[WEIGHT_DTYPE]})
    weight = slots.get(layer.weights[0]) if layer.weights else None
    if weight is None and not assigned:
        return settings
    settings = Settings(settings)
    for key in assigned:
        settings[key] = join(settings[key], slots[key])
    if weight is not None:
        if CASTS not in slots:
            settings["dtype"] = DType(weight.dtype) if isinstance(weight, Tensor) else UNKNOWN
        expected = weight_shapes(layer, settings)[layer.weights[0]]
        if not isinstance(weight, Tensor) or weight.shape != expected:
            sizes = settings.keys() & (layer.takes, layer.gives, "kernel_size")
            settings.update(dict.fromkeys(sizes, UNKNOWN))
    return settings
