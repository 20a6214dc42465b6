"""The holders of a network's configuration: dataclasses and named tuples."""

from __future__ import annotations

from functools import partial

from msls.interpreter.facts.settings import KeyRefused
from msls.interpreter.python import attributes, names
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import model
from msls.interpreter.python.stdlib.functions import make_dict
from msls.syntax import tree
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Value
from msls.values.constants import NotConstantError, to_python
from msls.values.objects import CONTENT, Class, External, Instance, Object, is_fully_known, items_of
from msls.values.plain import NONE, Const, TupleValue, as_str
from msls.values.settings import FIELDS, declaration


@model("collections.namedtuple")
def _named_tuple(_: Machine, definition: Call) -> Value:
    try:
        listed = to_python(definition.get(1, "field_names") or UNKNOWN)
    except NotConstantError:
        return UNKNOWN
    fields = listed.replace(",", " ").split() if isinstance(listed, str) else listed
    if not isinstance(fields, (list, tuple)):
        return UNKNOWN

    def make(call: Call) -> Value:
        record = Instance((External("builtins.tuple"),), call.site)
        values = {str(name): call.get(n, str(name)) or UNKNOWN for n, name in enumerate(fields)}
        record.slots.update(values.items())
        record.slots[CONTENT] = TupleValue(tuple(values.values()))
        return record

    return Native(make)


@model("dataclasses.field")
def _field(machine: Machine, call: Call) -> Value:
    factory = call.get(None, "default_factory")
    return (
        machine.call(factory, Call(call.site)) if factory else call.get(None, "default") or UNKNOWN
    )


@model("dataclasses.dataclass")
def _dataclass(machine: Machine, call: Call) -> Value:
    definition = call.get(0)
    if not isinstance(definition, Class):
        return Native(partial(_dataclass, machine)) if definition is None else UNKNOWN
    if "__init__" not in definition.slots:
        definition.slots["__init__"] = Native(partial(_fill_fields, machine, definition), UNKNOWN)
    return definition


def _fill_fields(machine: Machine, definition: Class, call: Call) -> Value:
    instance = call.get(0)
    mro = (definition, *definition.mro)
    if not isinstance(instance, Instance) or not is_fully_known(mro):
        return machine.call(UNKNOWN, call)
    fields = {
        target.id: names.slot(machine, base, target.id)
        for base in reversed(mro)
        if isinstance(base, Class)
        for statement in base.node.body
        if isinstance(statement, tree.Assign) and statement.annotation
        for target in statement.targets
        if isinstance(target, tree.Name)
    }
    for name, value in call.keywords.items():
        if name not in fields and (key := declaration(Const(name), value)):
            unset = tuple(each for each in fields if each not in call.keywords)
            machine.emit(KeyRefused(call.site, name, key, definition.name, unset))
    machine.heap.write(instance, FIELDS, TupleValue(tuple(map(Const, fields))))
    for position, (name, default) in enumerate(fields.items(), 1):
        machine.heap.write(instance, name, call.get(position, name) or default or UNKNOWN)
    if finish := attributes.method_of(machine, instance, "__post_init__"):
        machine.call(finish, Call(call.site))
    return NONE


def _fields_of(record: Value | None) -> dict[str, Value] | None:
    listed = items_of(FIELDS.of(record)) if isinstance(record, Instance) else None
    if listed is None or not isinstance(record, Instance):
        return None
    return {name: record.slots.get(name, UNKNOWN) for each in listed if (name := as_str(each))}


@model("dataclasses.replace")
def _replace(machine: Machine, call: Call) -> Value:
    record = call.get(0)
    if (fields := _fields_of(record)) is None or not isinstance(record, Instance):
        return UNKNOWN
    if not call.is_complete:
        fields = {}
    return machine.call(record.mro[0], call.replacing((), {**fields, **call.keywords}))


@model("dataclasses.asdict")
def _as_dict(machine: Machine, call: Call) -> Value:
    if (fields := _fields_of(call.get(0))) is None or len(call.values) > 1:
        return UNKNOWN
    # What is nested is copied and converted.
    plain = {name: UNKNOWN if isinstance(v, Object) else v for name, v in fields.items()}
    return make_dict(machine, Call(call.site, (), plain))
