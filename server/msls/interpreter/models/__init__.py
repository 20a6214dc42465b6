"""What the functions and classes of Python and MindSpore do, beyond shapes."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.objects import Instance

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

Model = Callable[["Machine", Call], Value]
MethodModel = Callable[["Machine", Instance, Call], Value]
AttributeModel = Callable[["Machine", Instance, str], Value]


class Models:
    def __init__(self) -> None:
        self.functions: dict[str, Model] = {}
        self.attributes: dict[str, AttributeModel] = {}
        self.find = lru_cache(maxsize=4096)(self._find)

    def _find(self, name: str) -> Model | None:
        """A name registered as `*.owner.member` is found in whichever MindSpore module it lives."""
        if name in self.functions or not name.startswith("mindspore."):
            return self.functions.get(name)
        return self.functions.get(".".join(["*", *name.split(".")[-2:]]))


_models = Models()


def model(*names: str) -> Callable[[Model], Model]:
    def register(function: Model) -> Model:
        _models.functions.update(dict.fromkeys(names, function))
        return function

    return register


def method(*names: str) -> Callable[[MethodModel], MethodModel]:
    """A model that gets its receiver apart from the other arguments."""

    def register(function: MethodModel) -> MethodModel:
        @model(*names)
        def on_instance(machine: Machine, call: Call) -> Value:
            receiver = call.get(0)
            if not isinstance(receiver, Instance):
                return machine.call(UNKNOWN, call)
            return function(machine, receiver, call.without_first())

        return function

    return register


def attribute(*names: str) -> Callable[[AttributeModel], AttributeModel]:
    def register(function: AttributeModel) -> AttributeModel:
        _models.attributes.update(dict.fromkeys(names, function))
        return function

    return register


@cache
def load() -> Models:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _models
