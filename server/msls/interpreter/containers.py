"""Reading, changing and losing track of containers."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, repeat
from typing import TYPE_CHECKING

from msls.knowledge.api import CELL
from msls.operators.indexing import python_slice, subscript
from msls.operators.numbers import element_of
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS, key_of
from msls.values.join import join_all
from msls.values.objects import (
    CONTENT,
    OPEN,
    UNKNOWN_ENTRIES,
    DictValue,
    Entries,
    Instance,
    ListValue,
    content_of,
    items_of,
)
from msls.values.plain import (
    Const,
    Lazy,
    Scalar,
    SliceValue,
    Tensor,
    TupleValue,
    as_int,
    as_str,
    marked,
    scalar_kind,
)

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

TRAINING = "training"
# Of a SequentialCell that was made from an OrderedDict.
CHILD_NAMES = "<child names>"


def elements(value: Value) -> TupleValue:
    """What a loop over `value` sees."""
    value = held_dict(value)
    if (content := content_of(value)) is not None:
        return content
    if isinstance(value, Lazy):
        return value.content
    if isinstance(value, DictValue) and not value.content.open:
        return TupleValue(tuple(key for key, _ in value.content.pairs.values()))
    if isinstance(value, Instance) and isinstance(cells := value.slots.get(CONTENT), TupleValue):
        return cells
    if isinstance(value, Const) and isinstance(value.value, str) and len(value.value) < MAX_ITEMS:
        return TupleValue(tuple(map(Const, value.value)))
    if isinstance(value, Tensor) and value.shape:
        if value.numbers is not None:
            return TupleValue(tuple(element_of(value, number) for number in value.numbers))
        return TupleValue(None, element=marked(value.derived(value.shape[1:]), value.marks))
    return TupleValue(None, element=UNKNOWN.with_marks(value.marks))


def any_element(content: TupleValue) -> Value:
    return content.element if content.items is None else UNKNOWN.with_marks(content.marks)


def concatenated(left: TupleValue, right: TupleValue) -> TupleValue:
    if left.items is None and right.items is not None:
        return TupleValue(None, element=join_all((left.element, *right.items)))
    if left.items is None or right.items is None or len(left.items + right.items) > MAX_ITEMS:
        return TupleValue(None, element=UNKNOWN.with_marks(left.marks | right.marks))
    return TupleValue(left.items + right.items)


def sequence_item(content: TupleValue, index: Value) -> Value:
    """An element or, for a slice, a tuple."""
    if isinstance(index, SliceValue):
        part = python_slice(index)
        if content.items is None or part is None:
            return TupleValue(None, element=any_element(content))
        return TupleValue(content.items[part])
    position = as_int(index)
    if content.items is not None and position is not None:
        return (
            content.items[position]
            if -len(content.items) <= position < len(content.items)
            else UNKNOWN
        )
    return (
        any_element(content) if scalar_kind(index) == "int" else UNKNOWN.with_marks(content.marks)
    )


def read_item(owner: Value, index: Value) -> Value:
    if (content := content_of(owner)) is not None:
        item = sequence_item(content, index)
        is_list_slice = isinstance(owner, ListValue) and isinstance(index, SliceValue)
        return ListValue(item) if is_list_slice and isinstance(item, TupleValue) else item
    if isinstance(owner, DictValue):
        pair = owner.content.pairs.get(key_of(index))
        return UNKNOWN if pair is None else pair[1]
    if isinstance(owner, Tensor):
        part = subscript(owner, index)
        if isinstance(part, Tensor) and owner.derivation is not None:
            part.derivation = owner.derivation._replace(inputs=(owner,), operator="", surprise=None)
        return marked(part, owner.marks)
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


def held_dict(owner: Value) -> Value:
    """The dict inside a CellDict or an instance of a subclass of dict; else `owner` itself."""
    held = owner.slots.get(CONTENT) if isinstance(owner, Instance) else None
    return held if isinstance(held, DictValue) else owner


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
    elif isinstance(owner, Tensor):
        forget_numbers([owner])
    else:
        escape(machine, [value])


def forget_numbers(values: Iterable[Value]) -> None:
    """These arrays may be changed in place."""
    for value in values:
        if isinstance(value, Tensor) and value.numbers is not None:
            value.numbers = None
            value.note_change()


def with_entry(entries: Entries, key: Value, value: Value) -> Entries:
    python_key = key_of(key)
    if python_key is None or len(entries.pairs) > MAX_ITEMS:
        return UNKNOWN_ENTRIES
    return Entries({**entries.pairs, python_key: (key, value)}, entries.open)


def merged(left: Entries, right: Value) -> Entries:
    if not isinstance(right, DictValue):
        return UNKNOWN_ENTRIES
    # Keys that are not known may override any that are.
    kept = {} if right.content.open else left.pairs
    return Entries({**kept, **right.content.pairs}, left.open or right.content.open)


def forget_content(machine: Machine, owner: ListValue | DictValue | Instance) -> None:
    unknown = TupleValue(None, element=UNKNOWN.with_marks(owner.marks))
    machine.heap.write(owner, CONTENT, UNKNOWN_ENTRIES if isinstance(owner, DictValue) else unknown)


def escape(machine: Machine, values: Iterable[Value]) -> None:
    """Code that is not followed gets these values, and may change whatever they reach.

    A Cell keeps its attributes: such code loads its weights or sets its phase, but seldom more.
    """
    pending = list(values)
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        forget_numbers([value])
        if isinstance(value, TupleValue):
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
        if value.is_a(CELL):
            machine.heap.write(value, TRAINING, UNKNOWN)
            return list(child_cells(value))
        reached = list(value.slots.values())
        for name in list(value.slots):
            if name.isidentifier() or name == CONTENT:
                machine.heap.write(value, name, UNKNOWN)
        return reached
    if isinstance(value, DictValue):
        reached = [item for _, item in value.content.pairs.values()]
    else:
        reached = list(value.content.items or ())
    forget_content(machine, value)
    return reached


def cells_within(*cells: Instance) -> set[Instance]:
    """These Cells, and their children at any depth."""
    pending, found = list(cells), set(cells)
    while pending:
        children = [child for child in child_cells(pending.pop()) if child not in found]
        found.update(children)
        pending += children
    return found


def child_cells(cell: Instance) -> list[Instance]:
    return [child for _, child in named_children(cell)]


def named_children(cell: Instance) -> list[tuple[str, Instance]]:
    """The Cells that `cell` registers, under the names that MindSpore gives them."""
    held = cell.slots.get(CONTENT)
    members: list[tuple[str, Value]]
    if isinstance(held, DictValue):
        members = [(str(as_str(key)), item) for key, item in held.content.pairs.values()]
    else:
        names = [as_str(name) for name in items_of(cell.slots.get(CHILD_NAMES)) or ()]
        items = elements(cell).items or ()
        members = [
            (name or str(n), item)
            for n, (item, name) in enumerate(zip(items, chain(names, repeat(None))))
        ]
    members += [(name, value) for name, value in cell.slots.items() if not name.startswith("<")]
    return [(n, child) for n, child in members if isinstance(child, Instance) and child.is_a(CELL)]
