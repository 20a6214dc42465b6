"""Reading, changing and losing track of containers."""

from __future__ import annotations

from collections.abc import Iterable

from msls.interpreter.facts.settings import EntryMissing
from msls.interpreter.python import environment, lost_writes, settings
from msls.interpreter.python.machine import Machine
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import key_of, truth_of
from msls.values.objects import (
    CONTENT,
    OPEN,
    UNKNOWN_ENTRIES,
    Bound,
    DictValue,
    Entries,
    Function,
    Instance,
    ListValue,
    content_of,
)
from msls.values.plain import (
    NONE,
    Array,
    Const,
    Scalar,
    SliceValue,
    TupleValue,
    as_int,
    as_str,
    scalar_kind,
)
from msls.values.sequences import elements, held_dict, python_slice, sequence_item, with_entry
from msls.values.settings import Attributes, holds_settings


def read_item(owner: Value, index: Value) -> Value:
    if (content := content_of(owner)) is not None:
        item = sequence_item(content, index)
        is_list_slice = isinstance(owner, ListValue) and isinstance(index, SliceValue)
        return ListValue(item) if is_list_slice and isinstance(item, TupleValue) else item
    if isinstance(owner, DictValue):
        pair = owner.content.pairs.get(key_of(index))
        return UNKNOWN if pair is None else pair[1]
    if scalar_kind(owner) == "str":
        return _character(owner, index)
    return UNKNOWN.with_marks(owner.marks | index.marks)


def read_entry(machine: Machine, owner: DictValue, key: Value, site: Site) -> Value:
    if pair := owner.content.pairs.get(key_of(key)):
        return pair[1]
    if owner is machine.process.environment:
        return environment.read_variable(machine, key, None, site)
    if (name := as_str(key)) and not owner.content.open:
        machine.emit(EntryMissing(site, owner, name))
        settings.note_missing(machine, owner, name, site)
        if fact := owner.content.missing(name, site):
            machine.emit(fact)
    return UNKNOWN


def set_entries(machine: Machine, owner: DictValue, entries: Entries) -> None:
    if not isinstance(owner, Attributes):
        machine.heap.write(owner, CONTENT, entries)
        return
    instance = owner.owner
    if entries.open and not entries.pairs:
        settings.forget(machine, instance)
    elif entries.open:
        machine.heap.write(instance, OPEN, instance.slots.get(OPEN, NONE))
    for name in [name for name in instance.attributes if (name,) not in entries.pairs]:
        machine.heap.write(instance, name, UNKNOWN if entries.open else None)
    for key, value in entries.pairs.values():
        if attribute := as_str(key):
            machine.heap.write(instance, attribute, value)
            settings.note_entry(machine, instance, key, value)


def remove_entry(machine: Machine, owner: DictValue, index: Value) -> None:
    entries, key = owner.content, key_of(index)
    kept = {name: pair for name, pair in entries.pairs.items() if key not in (name, None)}
    set_entries(machine, owner, Entries(kept, entries.open or key is None))


def _character(owner: Value, index: Value) -> Value:
    place = python_slice(index) if isinstance(index, SliceValue) else as_int(index)
    if isinstance(owner, Const) and isinstance(owner.value, str) and place is not None:
        try:
            return Const(owner.value[place])
        except IndexError:
            return UNKNOWN
    return Scalar("str").with_marks(owner.marks)


def write_item(machine: Machine, owner: Value, index: Value, value: Value) -> None:
    owner = held_dict(owner)
    if isinstance(owner, DictValue):
        set_entries(machine, owner, with_entry(owner.content, index, value))
    elif isinstance(owner, (ListValue, Instance)) and CONTENT in owner.slots:
        items, position = elements(owner).items, as_int(index)
        if items is None or position is None or not -len(items) <= position < len(items):
            forget_content(machine, owner)
            return
        changed = list(items)
        changed[position] = value
        machine.heap.write(owner, CONTENT, TupleValue(tuple(changed)))
    elif isinstance(owner, Array):
        owner.forget_numbers()
    else:
        escape(machine, [value])


def forget_numbers(values: Iterable[Value]) -> None:
    """These arrays may be changed in place."""
    for value in values:
        if isinstance(value, Array):
            value.forget_numbers()


def forget_content(machine: Machine, owner: ListValue | DictValue | Instance) -> None:
    if isinstance(owner, DictValue):
        set_entries(machine, owner, UNKNOWN_ENTRIES)
    else:
        unknown = TupleValue(None, element=UNKNOWN.with_marks(owner.marks))
        machine.heap.write(owner, CONTENT, unknown)


def escape(machine: Machine, values: Iterable[Value]) -> None:
    """Code that is not followed gets these values, and may change whatever they reach."""
    pending = list(values)
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if isinstance(value, Array):
            value.forget_numbers()
        elif isinstance(value, TupleValue):
            pending += value.items or ()
        elif isinstance(value, Function):
            lost_writes.note_unfollowed(machine, value)
        elif isinstance(value, Bound) and isinstance(value.function, Function):
            if value.function.index.attribute_writes:
                pending += value.function, value.receiver
        elif isinstance(value, (ListValue, DictValue, Instance)) and id(value) not in seen:
            seen.add(id(value))
            pending += _escape_object(machine, value)


def _escape_object(machine: Machine, value: ListValue | DictValue | Instance) -> list[Value]:
    reached: list[Value]
    if machine.options.assumes_defaults and holds_settings(held_dict(value)):
        # Such code logs or saves them. What it may fill is what else the holder keeps.
        kept_too = value.attributes.values() if isinstance(value, Instance) else ()
        return [each for each in kept_too if isinstance(each, Instance) or not truth_of(each)]
    if isinstance(value, Instance):
        # What has been assigned since it last escaped is forgotten too.
        if value.slots.get(OPEN) is UNKNOWN and machine.derives_from_known(value):
            return []
        machine.heap.write(value, OPEN, UNKNOWN)
        if (kept := machine.escape_instance(value)) is not None:
            return list(kept)
        reached = list(value.slots.values())
        for name in list(value.slots):
            if isinstance(name, str) or name is CONTENT:
                machine.heap.write(value, name, UNKNOWN)
        return reached
    if isinstance(value, DictValue):
        reached = [item for _, item in value.content.pairs.values()]
    else:
        reached = list(value.content.items or ())
    forget_content(machine, value)
    return reached
