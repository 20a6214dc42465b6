"""Reading, changing and losing track of containers."""

from __future__ import annotations

from collections.abc import Iterable

from msls.interpreter.python.machine import Machine
from msls.values.base import UNKNOWN, Value
from msls.values.constants import key_of
from msls.values.objects import (
    CONTENT,
    OPEN,
    UNKNOWN_ENTRIES,
    DictValue,
    Instance,
    ListValue,
    content_of,
)
from msls.values.plain import (
    Array,
    Const,
    Scalar,
    SliceValue,
    TupleValue,
    as_int,
    scalar_kind,
)
from msls.values.sequences import elements, held_dict, python_slice, sequence_item, with_entry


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
        machine.heap.write(owner, CONTENT, with_entry(owner.content, index, value))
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
    unknown = TupleValue(None, element=UNKNOWN.with_marks(owner.marks))
    machine.heap.write(owner, CONTENT, UNKNOWN_ENTRIES if isinstance(owner, DictValue) else unknown)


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
        elif isinstance(value, (ListValue, DictValue, Instance)) and id(value) not in seen:
            seen.add(id(value))
            pending += _escape_object(machine, value)


def _escape_object(machine: Machine, value: ListValue | DictValue | Instance) -> list[Value]:
    reached: list[Value]
    if isinstance(value, Instance):
        if value.slots.get(OPEN) is UNKNOWN:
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
