"""The models of `mindspore.dataset`. They are imported when a program first uses one."""

from __future__ import annotations

from importlib import import_module

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.registry import Model
from msls.knowledge.data_sets import MODULE
from msls.values.base import Site, Value

_MODELLED = (f"{MODULE}.", "mindspore.FileWriter", "PIL.", "cv2.", "skimage.", "io.BytesIO")


def model_of(name: str) -> Model[MindSporeMachine] | None:
    if not name.startswith(_MODELLED) and not name.endswith("ToMR"):
        return None
    found: Model[MindSporeMachine] | None = import_module(f"{__name__}.catalogue").model_of(name)
    return found


def attribute(machine: MindSporeMachine, owner: Value, name: str, site: Site) -> Value:
    """Of a data set, an iterator or a PIL image, or of what may be a sample."""
    found: Value = import_module(f"{__name__}.catalogue").attribute(machine, owner, name, site)
    return found
