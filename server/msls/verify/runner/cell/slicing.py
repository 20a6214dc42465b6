"""Picks the top-level statements of a file that one Cell needs."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ..scopes import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    bound_by,
    last_name,
    outside_definitions,
    read_by,
    root_of,
)
from .effects import Effects

_CONFIGURING = frozenset({"set_context", "set_device", "environ"})
_CLUSTER = frozenset(
    {"get_rank", "get_local_rank", "get_group_size", "get_world_size", "create_group"}
    | {"set_auto_parallel_context"}
)


class _Statement:
    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.is_definition = isinstance(node, DEFINITIONS)
        self.reads = set(read_by(node))
        own = list(outside_definitions(node))
        self.binds = set(bound_by(own))
        self.imports = set(bound_by(n for n in own if isinstance(n, IMPORTS)))
        # `table[key] = value` and `config.name = value`.
        self.assigns_into = {
            root_of(n)
            for n in own
            if isinstance(n, (ast.Attribute, ast.Subscript)) and isinstance(n.ctx, ast.Store)
        }
        # `table.update(...)`, and `prepare(table)`.
        calls = [n.value for n in own if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
        self.calls_on = {root_of(call.func) for call in calls}
        words = set(map(last_name, own))
        self.is_loop = any(isinstance(n, (ast.For, ast.While)) for n in own)
        self.configures = bool(words & _CONFIGURING) and not self.is_loop
        self.uses_cluster = bool(words & _CLUSTER)
        self.globals_written = {
            name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names
        }


def statements_for(
    module: ast.Module, name: str, call: str, effects: Effects
) -> list[tuple[ast.stmt, bool]]:
    """In order, each with whether `call` needs it. The others are run for what they register."""
    statements = [_Statement(node) for node in _flattened(module.body)]
    usable = _not_using(statements, name)
    imported = {each for statement in statements for each in statement.imports}
    defined = {each for s in statements if s.is_definition for each in s.binds}
    needed = set(read_by(ast.parse(call)))
    given = needed - defined
    kept: set[int] = set()

    def is_wanted(number: int, statement: _Statement) -> bool:
        if statement.binds & needed:
            return True
        if statement.configures and not statement.uses_cluster:
            return True
        if statement.assigns_into & (needed | imported):
            return True
        if any(s.binds & statement.calls_on and s.globals_written & needed for s in statements):
            return True
        if statement.calls_on & (needed - imported - defined):
            return True
        if any(change.root in given for change in effects.of(statement.node)):
            return True
        # Such as compiling a kernel, or extending `sys.path`, above the definitions.
        prepares = bool(statement.calls_on & imported) and not statement.reads & defined
        is_aside = statement.is_loop or statement.uses_cluster
        return prepares and not is_aside and number < last_definition

    last_definition = max((n for n, s in enumerate(statements) if name in s.binds), default=0)
    while True:
        more = {n for n in usable - kept if is_wanted(n, statements[n])}
        if not more:
            break
        kept |= more
        needed.update(*(statements[n].reads for n in more))
    return [
        (statement.node, number in kept or "*" in statement.imports)
        for number, statement in enumerate(statements)
        if number in kept or statement.is_definition or isinstance(statement.node, IMPORTS)
    ]


def only_defines(module: ast.Module) -> bool:
    """Whether the file has a Cell, and its top level uses none of its definitions."""
    statements = [_Statement(node) for node in module.body]
    defined = {name for s in statements if s.is_definition for name in s.binds}
    has_cell = any(isinstance(n, FUNCTIONS) and n.name == "construct" for n in ast.walk(module))
    return has_cell and not any(s.reads & defined for s in statements if not s.is_definition)


def _not_using(statements: list[_Statement], name: str) -> set[int]:
    """The statements that neither make the Cell nor work with one that was made."""
    derived = {name}
    while True:
        users = [s for s in statements if s.reads & derived]
        grown = derived.union(*(s.binds - s.imports for s in users if name not in s.binds))
        if grown == derived:
            break
        derived = grown
    return {
        number
        for number, s in enumerate(statements)
        if s.is_definition or name in s.binds | s.assigns_into or not s.reads & derived
    }


def _flattened(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """What a `__main__` guard holds may set the globals that the Cell reads."""
    for node in body:
        if isinstance(node, ast.If) and set(read_by(node.test)) == {"__name__"}:
            yield from node.body
        else:
            yield node
