"""The names that a piece of code reads and binds."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


def outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    scoped = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
    if not isinstance(node, scoped):
        for child in ast.iter_child_nodes(node):
            yield from outside_definitions(child)


def bound_by(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, DEFINITIONS):
            yield node.name
        elif isinstance(node, IMPORTS):
            yield from ((each.asname or each.name).partition(".")[0] for each in node.names)


def read_by(node: ast.AST) -> Iterator[str]:
    """The global names that a node may read."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, FUNCTIONS):
        local = locals_of(node)
        for child in ast.iter_child_nodes(node):
            yield from (n for n in read_by(child) if n not in local or child not in node.body)
    else:
        local = set(
            bound_by(n for g in getattr(node, "generators", ()) for n in ast.walk(g.target))
        )
        if isinstance(node, ast.Lambda):
            local = {argument.arg for argument in node.args.args}
        for child in ast.iter_child_nodes(node):
            yield from (name for name in read_by(child) if name not in local)


def root_of(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def parameters_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    return {n.arg for n in ast.walk(function.args) if isinstance(n, ast.arg)}


def locals_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    own = [n for statement in function.body for n in outside_definitions(statement)]
    declared = {name for n in own if isinstance(n, ast.Global) for name in n.names}
    return (parameters_of(function) | set(bound_by(own))) - declared


def last_name(node: ast.AST) -> str:
    """`b` of `a.b`, and `a` of `a`."""
    return getattr(node, "attr", None) or getattr(node, "id", "")
