"""Variables: looking them up and binding them."""

from __future__ import annotations

import builtins

from msls.interpreter.python.machine import Machine
from msls.values.base import UNKNOWN, Value
from msls.values.objects import Class, External, Function, Module, Pending, Scope, items_of
from msls.values.plain import as_str

_BUILTINS = {name: External(f"builtins.{name}") for name in vars(builtins)}


def slot(machine: Machine, scope: Scope, name: str) -> Value | None:
    value = scope.slots.get(name)
    if value is None:
        return None
    machine.memo.reads[scope, name] = value
    return value.force() if isinstance(value, Pending) else value


def lookup(machine: Machine, name: str) -> Value:
    scope: Scope | None = machine.frame.scope
    while scope is not None:
        if name in scope.slots:
            value = scope.slots[name]
            if scope is not machine.frame.scope:
                machine.memo.reads[scope, name] = value
            if machine.context.release_guarded and isinstance(value, Function):
                machine.coverage.called_under_guard.add(value.site)
            return value.force() if isinstance(value, Pending) else value
        if isinstance(scope, Module):
            found = star_imported(machine, scope, name, set()) if scope.star_imports else None
            return found or _BUILTINS.get(name, UNKNOWN)
        scope = scope.parent
    return UNKNOWN


def bind(machine: Machine, name: str, value: Value | None) -> None:
    scope = machine.frame.scope
    machine.heap.write(scope.outer_names.get(name, scope), name, value)


def enclosing_function_scope(scope: Scope) -> Scope:
    """The scope that a function defined in `scope` closes over: a class body is skipped."""
    while isinstance(scope, Class) and scope.parent is not None:
        scope = scope.parent
    return scope


def star_imported(machine: Machine, module: Module, name: str, seen: set[Module]) -> Value | None:
    """What `from ... import *` bound to `name`, the latest import first."""
    if module in seen or name.startswith("_"):
        return None
    seen.add(module)
    for pending in reversed(module.star_imports):
        source = pending.force() if isinstance(pending, Pending) else pending
        if isinstance(source, External) and (found := machine.star_member(source.name, name)):
            return found
        if isinstance(source, Module) and _exports(source, name):
            found = slot(machine, source, name) or star_imported(machine, source, name, seen)
            if found is not None:
                return found
    return None


def _exports(module: Module, name: str) -> bool:
    listed = items_of(module.slots.get("__all__"))
    return not listed or any(as_str(item) in (name, None) for item in listed)
