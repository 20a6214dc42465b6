"""How a model says which external functions, methods and attributes it stands for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from msls.interpreter.python.machine import Machine
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.objects import Instance

SomeMachine = TypeVar("SomeMachine", bound=Machine)
Model = Callable[[SomeMachine, Call], Value]
MethodModel = Callable[[SomeMachine, Instance, Call], Value]
AttributeModel = Callable[[SomeMachine, Instance, str], Value]


class Registry(Generic[SomeMachine]):
    def __init__(self) -> None:
        self.functions: dict[str, Model[SomeMachine]] = {}
        self.attributes: dict[str, AttributeModel[SomeMachine]] = {}

    def function(self, *names: str) -> Callable[[Model[SomeMachine]], Model[SomeMachine]]:
        def register(function: Model[SomeMachine]) -> Model[SomeMachine]:
            self.functions.update(dict.fromkeys(names, function))
            return function

        return register

    def method(self, *names: str) -> Callable[[MethodModel[SomeMachine]], MethodModel[SomeMachine]]:
        """A model that gets its receiver apart from the other arguments."""

        def register(function: MethodModel[SomeMachine]) -> MethodModel[SomeMachine]:
            @self.function(*names)
            def on_instance(machine: SomeMachine, call: Call) -> Value:
                receiver = call.get(0)
                if not isinstance(receiver, Instance):
                    return machine.call(UNKNOWN, call)
                return function(machine, receiver, call.without_first())

            return function

        return register

    def attribute(
        self, *names: str
    ) -> Callable[[AttributeModel[SomeMachine]], AttributeModel[SomeMachine]]:
        def register(function: AttributeModel[SomeMachine]) -> AttributeModel[SomeMachine]:
            self.attributes.update(dict.fromkeys(names, function))
            return function

        return register


STDLIB: Registry[Machine] = Registry()
model = STDLIB.function
method = STDLIB.method
