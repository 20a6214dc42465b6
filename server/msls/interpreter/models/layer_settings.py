"""The settings that a convolution keeps as attributes, from which subclasses work out a padding."""

from __future__ import annotations

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import attribute
from msls.interpreter.state.layers import settings_of
from msls.values.base import UNKNOWN, Value
from msls.values.objects import Instance
from msls.values.plain import TupleValue, scalar_kind

_LAYERS = ("mindspore.nn.Conv2d", "mindspore.nn.Conv2dTranspose")


@attribute(*(f"{layer}.{name}" for layer in _LAYERS for name in ("padding", "group")))
def _as_given(_: MindSporeMachine, layer: Instance, name: str) -> Value:
    return (settings_of(layer) or {}).get(name, UNKNOWN)


@attribute(*(f"{layer}.{n}" for layer in _LAYERS for n in ("kernel_size", "stride", "dilation")))
def _as_a_pair(machine: MindSporeMachine, layer: Instance, name: str) -> Value:
    given = _as_given(machine, layer, name)
    if scalar_kind(given) == "int":
        return TupleValue((given, given))
    return given if isinstance(given, TupleValue) else UNKNOWN
