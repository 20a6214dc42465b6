"""Assignments that msls cannot place: to an unknown owner, or by a function that is not followed.

Each may have reached any object that was there at the time, so what such an object had under that
name is no longer trusted.
"""

from __future__ import annotations

from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import DictValue, Function, Instance, ListValue, Object, Scope, clock
from msls.values.plain import Const, Scalar, TupleValue

_DATA = (Const, Scalar, TupleValue, ListValue, DictValue)
# Stand for a name that is not known. A layer is replaced by a layer, and a setting by a setting.
_ANY_OBJECT, _ANY_DATA = "*object", "*data"
_VIEWS = ("items", "keys", "values", "get", "copy")


def _sort_of(value: Value) -> str:
    return _ANY_OBJECT if isinstance(value, Instance) else _ANY_DATA


def note(machine: Machine, name: str | None, value: Value) -> None:
    machine.lost_writes[name or _sort_of(value)] = next(clock)


def note_assigned(machine: Machine, owner: Instance, name: str) -> None:
    """It is trusted again."""
    machine.lost_writes[owner, name] = next(clock)


def may_have_replaced(machine: Machine, owner: Instance, name: str, value: Value) -> bool:
    times = machine.lost_writes
    latest = max(times.get(name, -1), times.get(_sort_of(value), -1))
    is_stale = latest > owner.born and latest > times.get((owner, name), -1)
    return is_stale and isinstance(value, (Instance, *_DATA))


def forget_alike(machine: Machine, owner: Object, value: Value) -> None:
    """`owner` got `value` under a name that is not known. Those that `__init__` builds are new."""
    makers = (frame for frame in machine.frames if frame.receiver is owner)
    if any(frame.function and frame.function.name == "__init__" for frame in makers):
        return
    kinds = Instance if isinstance(value, Instance) else _DATA
    for name, held in owner.attributes.items():
        if isinstance(held, kinds) and not name.startswith("__"):
            machine.heap.write(owner, name, UNKNOWN)


def note_unfollowed(machine: Machine, function: Function) -> None:
    """It may run at any time. What it does to its own receiver is left to `escape`."""
    index = function.index
    for name, writes in index.attribute_writes.items():
        if not (function.owner and all(index.is_on_first_parameter(w.target) for w in writes)):
            note(machine, name, UNKNOWN)
    for name in index.outer_names & index.bindings.keys():
        home: Scope | None = function.closure
        while home is not None and name not in home.slots:
            home = home.parent
        if home is not None:
            machine.heap.write(home, name, UNKNOWN)


def may_be_written(machine: Machine, table: Site) -> bool:
    """Of the dict that holds an object's attributes. Most uses only look into it, or log it."""
    function = machine.frame.function
    scope = function.index if function else table.source.index.top
    use = scope.parent_of(table.node)
    if isinstance(use, tree.Subscript):
        return use in targets_of(scope.statement_of(use))
    if isinstance(use, tree.Attribute):
        return use.name not in _VIEWS
    return isinstance(use, tree.Assign)
