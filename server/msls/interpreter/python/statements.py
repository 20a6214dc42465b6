"""Executes each kind of statement. Each says whether control can reach the next one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msls.interpreter.facts.context import Returned
from msls.interpreter.python import (
    arithmetic,
    containers,
    control,
    definitions,
    expressions,
    loops,
    modules,
    names,
    targets,
)
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.values.base import UNKNOWN, Unknown, Value
from msls.values.objects import CONTENT, OPEN, DictValue, Instance, ListValue, Scope
from msls.values.plain import NONE, Array, marked
from msls.values.sequences import concatenated, elements, held_dict


def _evaluate(machine: Machine, node: tree.Evaluate) -> bool:
    machine.evaluate(node.value)
    return True


def _assign(machine: Machine, node: tree.Assign) -> bool:
    if node.value is not None:
        value = machine.evaluate(node.value)
        for target in node.targets:
            targets.assign(machine, target, value)
    return True


def _augmented_assign(machine: Machine, node: tree.AugmentedAssign) -> bool:
    old, operand = machine.evaluate(node.target), machine.evaluate(node.value)
    if isinstance(old, ListValue) and node.operator == "+":
        content = concatenated(old.content, elements(operand))
        machine.heap.write(old, CONTENT, content)
    elif isinstance(old, (ListValue, DictValue)) or (
        isinstance(old, Instance) and CONTENT in old.slots
    ):
        containers.forget_content(machine, old)
    else:
        value = arithmetic.binary(machine, node.operator, old, operand, machine.site(node))
        if isinstance(old, Array) and isinstance(value, Unknown):
            value = marked(old.updated_in_place(), value.marks)
        targets.assign(machine, node.target, value)
    return True


def _return(machine: Machine, node: tree.Return) -> bool:
    frame = machine.frame
    if node.value is None:
        frame.returns.append(Returned(None, NONE))
    else:
        frame.returns.append(Returned(machine.site(node.value), machine.evaluate(node.value)))
    if frame.forks and frame.exit is not None:
        frame.exit.arrive()
    else:
        frame.returned_directly = True
    return False


def _assert(machine: Machine, node: tree.Assert) -> bool:
    expressions.truth(machine, node.test)
    return not (isinstance(node.test, tree.Constant) and not node.test.value)


def _delete(machine: Machine, node: tree.Delete) -> bool:
    for target in node.target.items if isinstance(node.target, tree.Display) else [node.target]:
        if isinstance(target, tree.Name):
            names.bind(machine, target.id, UNKNOWN)
        elif isinstance(target, (tree.Attribute, tree.Subscript)):
            owner = machine.evaluate(target.value)
            if isinstance(owner, Instance) and isinstance(target, tree.Attribute):
                machine.heap.write(owner, target.name, None)
            elif isinstance(held := held_dict(owner), DictValue) and type(target) is tree.Subscript:
                key = machine.evaluate(target.index)
                containers.read_entry(machine, held, key, machine.site(target))
                containers.remove_entry(machine, held, key)
            elif isinstance(owner, (ListValue, DictValue, Instance)) and CONTENT in owner.slots:
                containers.forget_content(machine, owner)
    return True


def _keyword(machine: Machine, node: tree.Keyword) -> bool:
    frame = machine.frame
    if node.word in ("break", "continue"):
        for loop in frame.loops[-1:]:
            (loop.exits if node.word == "break" else loop.repeats).arrive()
        return False
    for name in node.names:
        owner: Scope | None = frame.module if node.word == "global" else frame.scope.parent
        while owner is not None and owner.parent is not None and name not in owner.slots:
            owner = owner.parent
        frame.scope.outer_names[name] = owner or frame.module
    return True


def _broken(machine: Machine, node: tree.Broken) -> bool:
    """Forget whatever the statement may have done, so that no finding rests on its absence."""

    def resolve(dotted: str) -> Value:
        first, *rest = dotted.split(".")
        value = names.lookup(machine, first)
        for name in rest:
            value = machine.attribute(value, name, machine.site(node))
        return value

    containers.escape(machine, map(resolve, node.changes))
    for dotted in node.binds:
        parent, _, name = dotted.rpartition(".")
        if not parent:
            names.bind(machine, name, UNKNOWN)
        elif isinstance(owner := resolve(parent), Instance):
            machine.heap.write(owner, name, UNKNOWN)
    machine.frame.scope.slots[OPEN] = UNKNOWN
    if node.returns:
        machine.frame.returns.append(Returned(None, UNKNOWN))
    return True


EXECUTORS: dict[type[tree.Stmt], Callable[[Machine, Any], bool]] = {
    tree.Evaluate: _evaluate,
    tree.Assign: _assign,
    tree.AugmentedAssign: _augmented_assign,
    tree.Return: _return,
    tree.Raise: lambda _machine, _node: False,
    tree.Assert: _assert,
    tree.Delete: _delete,
    tree.Keyword: _keyword,
    tree.Broken: _broken,
    tree.Import: modules.execute_import,
    tree.ImportFrom: modules.execute_import_from,
    tree.If: control.execute_if,
    tree.While: loops.execute_while,
    tree.For: loops.execute_for,
    tree.With: control.execute_with,
    tree.Try: control.execute_try,
    tree.Match: control.execute_match,
    tree.FunctionDef: definitions.execute_definition,
    tree.ClassDef: definitions.execute_definition,
    tree.Deferred: definitions.execute_deferred,
}
