"""The classes of `common.initializer`, whose instances can be called."""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method
from msls.interpreter.python import containers
from msls.interpreter.state.layers import CONSTRUCTION, builtin_name
from msls.knowledge.slips import INITIALIZERS
from msls.operators.registry import Construction
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.objects import OPEN, Instance
from msls.values.plain import NONE


@method(*(f"{name}.__init__" for name in INITIALIZERS))
def _init(machine: MindSporeMachine, initializer: Instance, call: Call) -> Value:
    symbol = machine.api.symbol(builtin_name(initializer))
    machine.heap.write(initializer, CONSTRUCTION, Construction(call, symbol))
    machine.heap.write(initializer, OPEN, NONE)
    return NONE


@method(*(f"{name}.__call__" for name in INITIALIZERS))
def _call(machine: MindSporeMachine, initializer: Instance, call: Call) -> Value:
    machine.emit(BuiltinCalled(f"{builtin_name(initializer)}.__call__", call, initializer))
    containers.forget_numbers(call.values)
    return UNKNOWN
