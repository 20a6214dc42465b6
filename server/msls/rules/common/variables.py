"""What a name or a chain of attributes holds now. Nothing is evaluated to find out."""

from __future__ import annotations

import builtins

from msls.knowledge.api import Api
from msls.syntax import tree
from msls.values.base import UNKNOWN, Value
from msls.values.objects import External, Function, Object, Pending, Scope


def home_of(name: str, scope: Scope) -> Scope | None:
    """The scope whose variable it is, as seen from `scope`."""
    home: Scope | None = scope
    while home is not None and name not in home.slots:
        home = home.parent
    return home


def held_by(node: tree.Node, scope: Scope) -> Value:
    """Unknown for any other expression, and for what an object only inherits."""
    value: Value | None = None
    if isinstance(node, tree.Name):
        if (home := home_of(node.id, scope)) is not None:
            value = home.slots[node.id]
        elif node.id in vars(builtins):
            value = External(f"builtins.{node.id}")
    elif isinstance(node, tree.Attribute):
        owner = held_by(node.value, scope)
        value = owner.slots.get(node.name) if isinstance(owner, Object) else None
    if isinstance(value, Pending):
        value = next(iter(value.held), None)
    return value or UNKNOWN


def external_name(node: tree.Node, scope: Scope, api: Api) -> str | None:
    """The canonical name of what is written like `nn.CellList`, if it is from outside."""
    if isinstance(value := held_by(node, scope), External):
        return value.name
    if isinstance(node, tree.Attribute) and (owner := external_name(node.value, scope, api)):
        return api.member(owner, node.name)
    return None


def globals_read(function: Function, scope: Scope) -> dict[str, list[tree.Name]]:
    """Where a function that runs in `scope` reads each variable of its module."""
    module, index = function.module, function.index
    return {
        name: reads
        for name, reads in index.references.items()
        if name in module.slots and not index.is_local(name) and home_of(name, scope) is module
    }
