"""The models of MindSpore and NumPy, together with those of Python's own library."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache

from msls.interpreter import models
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python import stdlib
from msls.interpreter.python.registry import STDLIB, Model, Registry

_MODELS: Registry[MindSporeMachine] = Registry()
model = _MODELS.function
method = _MODELS.method
attribute = _MODELS.attribute


@cache
def all_models() -> Registry[MindSporeMachine]:
    for package in (stdlib, models):
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(".hooks"):
                importlib.import_module(module.name)
    _MODELS.functions.update(STDLIB.functions)
    _MODELS.attributes.update(STDLIB.attributes)
    return _MODELS


def model_of(name: str) -> Model[MindSporeMachine] | None:
    """A name registered as `*.owner.member` is found in whichever MindSpore module it lives."""
    functions = all_models().functions
    if name in functions or not name.startswith("mindspore."):
        return functions.get(name)
    return functions.get(".".join(["*", *name.split(".")[-2:]]))
