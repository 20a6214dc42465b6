"""Which assignment a read of a local variable comes from."""

from __future__ import annotations

from collections.abc import Iterator

from msls.syntax import tree
from msls.syntax.bindings import targets_of


def reaching_binding(function: tree.FunctionDef, name: str, offset: int) -> tree.Node | None:
    """The target or parameter that `name` at `offset` surely has its value from."""
    path = [node for statement in function.body for node in _around(statement, offset)]
    if not path or not isinstance(path[-1], tree.Name):
        return None
    if any(isinstance(n, (tree.Comprehension, tree.Lambda, tree.FunctionDef)) for n in path):
        return None
    found: tree.Node | None = next((p for p in function.parameters if p.name == name), None)
    return _last_binding(function.body, name, offset, found)


def _around(node: tree.Node, offset: int) -> Iterator[tree.Node]:
    if node.start <= offset < node.end:
        yield node
        for child in tree.children(node):
            yield from _around(child, offset)


def _own_targets(statement: tree.Node, name: str) -> list[tree.Expr]:
    return [t for t in targets_of(statement) if isinstance(t, tree.Name) and t.id == name]


def _binds(statement: tree.Stmt, name: str) -> bool:
    return any(_own_targets(node, name) for node in tree.walk_statements(statement))


def _last_binding(
    block: tree.Block, name: str, offset: int, found: tree.Node | None
) -> tree.Node | None:
    for statement in block:
        is_simple = isinstance(statement, (tree.Assign, tree.AugmentedAssign))
        if offset >= statement.end:
            if _binds(statement, name):
                found = _own_targets(statement, name)[-1] if is_simple else None
            continue
        if isinstance(statement, tree.If):
            is_else = bool(statement.otherwise) and offset >= statement.otherwise[0].start
            return _last_binding(
                statement.otherwise if is_else else statement.body, name, offset, found
            )
        if offset < statement.start or is_simple or not _binds(statement, name):
            return found
        # An earlier round of a loop may have assigned it.
        body = statement.body if isinstance(statement, (tree.For, tree.While)) else ()
        in_body = body and body[0].start <= offset < body[-1].end
        return _last_binding(body, name, offset, None) if in_body else None
    return found
