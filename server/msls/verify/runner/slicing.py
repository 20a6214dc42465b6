"""Picks the top-level statements of a file that one Cell needs."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_CONFIGURING = frozenset({"set_context", "set_device", "environ"})


class _Statement:
    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.is_definition = isinstance(node, _DEFINITIONS)
        self.reads = set(_reads(node))
        own = list(_outside_definitions(node))
        self.binds = set(_binds(own))
        self.imports = set(_binds(n for n in own if isinstance(n, _IMPORTS)))
        # `table[key] = value` and `config.name = value`.
        self.assigns_into = {
            _root(n)
            for n in own
            if isinstance(n, (ast.Attribute, ast.Subscript)) and isinstance(n.ctx, ast.Store)
        }
        # `table.update(...)`, and `prepare(table)`.
        calls = [n.value for n in own if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
        self.calls_on = {_root(call.func) for call in calls}
        words = {getattr(n, "attr", None) or getattr(n, "id", None) for n in own}
        is_loop = any(isinstance(n, (ast.For, ast.While)) for n in own)
        self.configures = bool(words & _CONFIGURING) and not is_loop
        self.is_loop = is_loop
        self.globals_written = {
            name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names
        }


def statements_for(module: ast.Module, name: str, call: str) -> list[tuple[ast.stmt, bool]]:
    """In order, each with whether `call` needs it. The others are run for what they register."""
    statements = [_Statement(node) for node in _flattened(module.body)]
    usable = _not_using(statements, name)
    imported = {each for statement in statements for each in statement.imports}
    defined = {each for s in statements if s.is_definition for each in s.binds}
    needed = set(_reads(ast.parse(call)))
    kept: set[int] = set()

    def is_wanted(number: int, statement: _Statement) -> bool:
        if statement.binds & needed or statement.configures:
            return True
        if statement.assigns_into & (needed | imported):
            return True
        if any(s.binds & statement.calls_on and s.globals_written & needed for s in statements):
            return True
        if statement.calls_on & (needed - imported - defined):
            return True
        # Such as compiling a kernel, or extending `sys.path`, above the definitions.
        prepares = bool(statement.calls_on & imported) and not statement.reads & defined
        return prepares and not statement.is_loop and number < last_definition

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
        if number in kept or statement.is_definition or isinstance(statement.node, _IMPORTS)
    ]


def only_defines(module: ast.Module) -> bool:
    """Whether the file has a Cell, and its top level uses none of its definitions."""
    statements = [_Statement(node) for node in module.body]
    defined = {name for s in statements if s.is_definition for name in s.binds}
    has_cell = any(isinstance(n, _FUNCTIONS) and n.name == "construct" for n in ast.walk(module))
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
        if isinstance(node, ast.If) and set(_reads(node.test)) == {"__name__"}:
            yield from node.body
        else:
            yield node


def _outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    scoped = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
    if not isinstance(node, scoped):
        for child in ast.iter_child_nodes(node):
            yield from _outside_definitions(child)


def _binds(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, _DEFINITIONS):
            yield node.name
        elif isinstance(node, _IMPORTS):
            yield from ((each.asname or each.name).partition(".")[0] for each in node.names)


def _reads(node: ast.AST) -> Iterator[str]:
    """The global names that a node may read."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, _FUNCTIONS):
        own = [n for statement in node.body for n in _outside_definitions(statement)]
        local = {n.arg for n in ast.walk(node.args) if isinstance(n, ast.arg)} | set(_binds(own))
        local -= {name for n in own if isinstance(n, ast.Global) for name in n.names}
        for child in ast.iter_child_nodes(node):
            yield from (n for n in _reads(child) if n not in local or child not in node.body)
    else:
        local = set(_binds(n for g in getattr(node, "generators", ()) for n in ast.walk(g.target)))
        if isinstance(node, ast.Lambda):
            local = {argument.arg for argument in node.args.args}
        for child in ast.iter_child_nodes(node):
            yield from (name for name in _reads(child) if name not in local)


def _root(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
