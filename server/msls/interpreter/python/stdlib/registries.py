"""Modules and their members by name, which is how a script picks the network of its settings."""

from __future__ import annotations

from msls.interpreter.python import modules
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import method, model
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.objects import Instance, Module, Pending
from msls.values.plain import as_str


@model("importlib.import_module")
def _import_module(machine: Machine, call: Call) -> Value:
    """Only for the project's own. Code imports a library this way to see whether it is there."""
    name, folder = as_str(call.get(0, "name")), machine.frame.module.source.path.parent
    is_plain = name is not None and all(map(str.isidentifier, name.split(".")))
    found = modules.module_named(machine, folder, name) if name and is_plain else UNKNOWN
    module = found.force() if isinstance(found, Pending) else found
    return module if isinstance(module, Module) else UNKNOWN


@method(f"{modules.MEMBERS}.__getitem__")
def _member(machine: Machine, members: Instance, call: Call) -> Value:
    module, name = modules.MODULE.of(members), as_str(call.get(0))
    return modules.module_member(machine, module, name) if module and name else UNKNOWN
