"""Assignment to names, attributes, items and patterns of them."""

from __future__ import annotations

from functools import lru_cache

from msls.interpreter.facts.python import (
    AttributeAssigned,
    GlobalRebound,
    Unpacked,
    VariableAssigned,
)
from msls.interpreter.facts.sequences import CountsDiffer
from msls.interpreter.python import attributes, containers, misuse, names
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.objects import CONTENT, DictValue, Instance, ListValue, Module
from msls.values.plain import Array, TupleValue
from msls.values.sequences import any_element, elements


def assign(machine: Machine, target: tree.Expr, value: Value) -> None:
    if isinstance(target, tree.Name):
        frame, name = machine.frame, target.id
        home = frame.scope.outer_names.get(name, frame.scope)
        if type(home) is Module and name in home.slots:
            machine.emit(GlobalRebound(machine.site(target), home.slots[name], value))
        machine.heap.write(home, name, value)
        if (
            VariableAssigned in machine.watched
            and frame.function
            and _assigns(frame.running, target)
        ):
            machine.emit(VariableAssigned(machine.site(target), value))
    elif isinstance(target, tree.Attribute):
        owner = machine.evaluate(target.value)
        attributes.write_attribute(machine, owner, target.name, value, machine.site(target))
    elif isinstance(target, tree.Subscript):
        _assign_item(machine, target, value)
    elif isinstance(target, tree.Display):
        _unpack(machine, target, value)


def _assigns(statement: tree.Node | None, target: tree.Name) -> bool:
    """False for the variable of a loop or a comprehension."""
    if isinstance(statement, tree.Assign):
        return target.end <= statement.targets[-1].end
    return isinstance(statement, tree.AugmentedAssign) and statement.target is target


def _assign_item(machine: Machine, target: tree.Subscript, value: Value) -> None:
    site = machine.site(target)
    holder = target.value
    if isinstance(holder, tree.Attribute):
        parent = machine.evaluate(holder.value)
        owner = machine.attribute(parent, holder.name, machine.site(holder))
        if machine.context.may_be_compiled and isinstance(parent, Instance):
            machine.emit(AttributeAssigned(site, parent, holder.name, owner, value, by_item=True))
    else:
        owner = machine.evaluate(holder)
    index = machine.evaluate(target.index)
    if isinstance(owner, Instance) and CONTENT not in owner.slots:
        if method := attributes.method_of(machine, owner, "__setitem__"):
            machine.call(method, Call(site, [index, value]))
        else:
            containers.escape(machine, [owner, value])
    elif isinstance(owner, Array):
        machine.write_array_item(owner, index, value, site)
    else:
        containers.write_item(machine, owner, index, value)
        if isinstance(owner, Instance):
            machine.note_item_written(owner, value)


def _unpack(machine: Machine, target: tree.Display, value: Value) -> None:
    if isinstance(value, TupleValue) and type(value) is not TupleValue:
        machine.emit(Unpacked(machine.site(target), value))
    elif isinstance(value, (ListValue, DictValue)) and value.content.is_watched:
        machine.emit(Unpacked(machine.site(target), value.content))
    content = elements(value)
    parts = list(target.items)
    star = next((n for n, part in enumerate(parts) if isinstance(part, tree.Starred)), None)
    items = content.items
    values: list[Value]
    if items is not None and star is None and len(items) == len(parts):
        values = list(items)
    elif items is not None and star is not None and len(items) >= len(parts) - 1:
        end = len(items) - (len(parts) - star - 1)
        values = [*items[:star], ListValue(TupleValue(items[star:end])), *items[end:]]
    else:
        if items is not None and star is None and not isinstance(value, Array):
            misuse.check_unpacking(machine, content, len(parts), machine.site(target))
        count = value.length if isinstance(value, Array) else None if items is None else len(items)
        needed = len(parts) - (star is not None)
        values = [any_element(content)] * len(parts)
        if isinstance(count, int) and (count < needed or (count > needed and star is None)):
            machine.emit(CountsDiffer(machine.site(target), value, count, needed))
            values = [UNKNOWN.with_marks(value.marks)] * len(parts)
        if star is not None:
            values[star] = ListValue(TupleValue(None, element=values[star]))
    for part, item in zip(parts, values):
        assign(machine, part.value if isinstance(part, tree.Starred) else part, item)


def forget_assigned(machine: Machine, block: tree.Block) -> None:
    """Make the variables that `block` assigns Unknown, as at the top of a loop that repeats."""
    scope = machine.frame.scope
    for name in _assigned_in(block):
        if name in scope.slots:
            names.bind(machine, name, UNKNOWN.with_marks(scope.slots[name].marks))


@lru_cache(maxsize=256)
def _assigned_in(block: tree.Block) -> list[str]:
    nodes = (node for statement in block for node in tree.walk_statements(statement))
    return [each.id for node in nodes for each in targets_of(node) if isinstance(each, tree.Name)]
