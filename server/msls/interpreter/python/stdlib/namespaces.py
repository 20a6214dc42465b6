"""What holds settings by name: namespaces, EasyDict, subclasses of dict, and `vars`."""

from __future__ import annotations

from functools import partial

from msls.interpreter.python import containers, settings
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import method, model
from msls.interpreter.python.stdlib.functions import updated
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import (
    CONTENT,
    OPEN,
    DictValue,
    Entries,
    External,
    Instance,
    ListValue,
    items_of,
)
from msls.values.plain import NONE, Const, TupleValue, as_str
from msls.values.sequences import held_dict
from msls.values.settings import DECLARED, ITEMS_ARE_ATTRIBUTES, Key, declaration

_MAX_NESTING = 6
_NAMESPACE = (External("types.SimpleNamespace"),)
_EASY_DICTS = ("easydict.EasyDict", "addict.Dict")


def key_at(site: Site) -> Site:
    return site.at(Key(site.node.start, site.node.end))


def namespace(declared: Site, kind: tuple[Value, ...] = _NAMESPACE) -> Instance:
    holder = Instance(kind, declared)
    holder.slots[DECLARED] = Const(None, key_at(declared))
    return holder


def _filled(machine: Machine, holder: Instance, entries: Entries, depth: int = 0) -> Instance:
    for key, value in entries.pairs.values():
        if name := as_str(key):
            holder.slots[name] = settings.settled(
                machine, name, _converted(machine, holder, value, depth)
            )
    if declared := next(filter(None, (declaration(*p) for p in entries.pairs.values())), None):
        holder.slots[DECLARED] = Const(None, declared)
    if entries.open:
        holder.slots.update({DECLARED: UNKNOWN, OPEN: UNKNOWN})
    return holder


def _easy_dict(kind: Value, site: Site) -> Instance:
    holder = namespace(site, (kind, External("builtins.dict")))
    holder.slots[ITEMS_ARE_ATTRIBUTES] = NONE
    return holder


def _converted(machine: Machine, holder: Instance, value: Value, depth: int = 0) -> Value:
    """An EasyDict makes EasyDicts of the dicts that it is given, also of those in a list."""
    if ITEMS_ARE_ATTRIBUTES not in holder.slots or holder.origin is None:
        return value
    if isinstance(value, DictValue):
        # Each holder of a shared dict gets a copy, so a short program can ask for billions.
        machine.budget.steps -= len(value.content.pairs)
        if machine.budget.steps < 0:
            return UNKNOWN
        inner = _easy_dict(holder.mro[0], value.origin or holder.origin)
        return (
            _filled(machine, inner, value.content, depth + 1) if depth < _MAX_NESTING else UNKNOWN
        )
    items = items_of(value) or ()
    if not any(isinstance(item, DictValue) for item in items):
        return value
    parts = (_converted(machine, holder, i, depth) if type(i) is DictValue else i for i in items)
    content = TupleValue(tuple(parts), value.origin)
    return ListValue(content, value.origin) if isinstance(value, ListValue) else content


@model("types.SimpleNamespace", "argparse.Namespace")
def _make_namespace(machine: Machine, call: Call) -> Value:
    if not settings.assumes_defaults(machine):
        return machine.call(UNKNOWN, call)
    return _filled(machine, namespace(call.site), updated(Entries({}), call))


def _make_easy_dict(name: str, machine: Machine, call: Call) -> Value:
    if not settings.assumes_defaults(machine):
        return machine.call(UNKNOWN, call)
    # addict answers every name, with an empty dict.
    machine.coverage.lost_keys |= name.startswith("addict.")
    return _filled(machine, _easy_dict(External(name), call.site), updated(Entries({}), call))


def _set_member(machine: Machine, holder: Instance, call: Call) -> Value:
    key, value = call.get(0) or UNKNOWN, _converted(machine, holder, call.get(1) or UNKNOWN)
    value = settings.settled(machine, as_str(key) or "", value)
    containers.write_item(machine, holder, key, value)
    return NONE


def _update_members(machine: Machine, holder: Instance, call: Call) -> Value:
    entries = updated(Entries({}), call)
    if entries.open:
        settings.forget(machine, holder)
    for pair in entries.pairs.values():
        _set_member(machine, holder, Call(call.site, pair))
    return NONE


for _name in _EASY_DICTS:
    model(_name)(partial(_make_easy_dict, _name))
    method(f"{_name}.__setattr__", f"{_name}.__setitem__")(_set_member)
method("easydict.EasyDict.update")(_update_members)


@method("builtins.dict.__init__")
def _init_dict(machine: Machine, instance: Instance, call: Call) -> Value:
    """A subclass is followed only where it may hold settings; libraries do too much in theirs."""
    if not machine.options.assumes_defaults:
        machine.call(UNKNOWN, call)
        machine.heap.write(instance, OPEN, NONE)
    elif isinstance(own := held_dict(instance), DictValue):
        containers.set_entries(machine, own, updated(own.content, call))
    else:
        machine.heap.write(instance, CONTENT, DictValue(updated(Entries({}), call)))
    return NONE


@model("builtins.dict.__getitem__")
def _get_item(machine: Machine, call: Call) -> Value:
    owner = held_dict(call.get(0) or UNKNOWN)
    if not isinstance(owner, DictValue):
        return UNKNOWN
    return containers.read_entry(machine, owner, call.get(1) or UNKNOWN, call.site)


@model("builtins.dict.__setitem__")
def _set_item(machine: Machine, call: Call) -> Value:
    owner, key, value = (call.get(position) or UNKNOWN for position in range(3))
    containers.write_item(machine, owner, key, value)
    return NONE


@model("builtins.vars")
def _vars(machine: Machine, call: Call) -> Value:
    owner = call.get(0)
    found = machine.attribute(owner, "__dict__", call.site) if isinstance(owner, Instance) else None
    return found if isinstance(found, DictValue) else machine.call(UNKNOWN, call)
