"""What a statement may change in objects that exist already, by itself or through what it calls."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from ..scopes import FUNCTIONS, last_name, locals_of, outside_definitions, root_of

_MAX_DEPTH = 3
# Scripts hang their logger on their configuration.
_ONLY_REPORTING = frozenset({"debug", "info", "warning", "error", "write", "save", "dump", "print"})


class Change(NamedTuple):
    """`config.width = 2` changes the member `width` of `config`. No member means any."""

    root: str
    member: str | None = None


class Effects:
    """`texts` are the project's files. A call is taken to reach every function of its name."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self._definitions: dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]] = {}
        self._changes: dict[tuple[ast.AST, int], set[Change]] = {}

    def definitions(self, name: str) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
        if name not in self._definitions:
            found = self._definitions[name] = []
            for text in self.texts.values():
                if name and re.search(rf"\bdef\s+{name}\b", text):
                    with suppress(SyntaxError, ValueError):
                        nodes = ast.walk(ast.parse(text))
                        found += [n for n in nodes if isinstance(n, FUNCTIONS) and n.name == name]
        return self._definitions[name]

    def of(self, statement: ast.AST, depth: int = 0) -> set[Change]:
        if (statement, depth) not in self._changes:
            self._changes[statement, depth] = set(self._find(statement, depth))
        return self._changes[statement, depth]

    def _find(self, statement: ast.AST, depth: int) -> Iterator[Change]:
        for node in outside_definitions(statement):
            if isinstance(node, (ast.Attribute, ast.Subscript)):
                if not isinstance(node.ctx, ast.Load):
                    yield Change(root_of(node), _member(node))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                yield from _of_bare_call(node.value)
            elif isinstance(node, ast.Call) and depth < _MAX_DEPTH:
                for function in self.definitions(last_name(node.func)):
                    yield from self._through(node, function, depth + 1)

    def _through(
        self, call: ast.Call, function: ast.FunctionDef | ast.AsyncFunctionDef, depth: int
    ) -> Iterator[Change]:
        given, local = dict(arguments_by_name(call, function)), locals_of(function)
        for statement in function.body:
            for node in outside_definitions(statement):
                if isinstance(node, ast.Global):
                    yield from map(Change, node.names)
            for root, member in self.of(statement, depth):
                if root in given:
                    yield Change(root_of(given[root]), member)
                elif root not in local and member:
                    yield Change(root, member)


def _member(node: ast.Attribute | ast.Subscript) -> str | None:
    key = node.attr if isinstance(node, ast.Attribute) else getattr(node.slice, "value", None)
    return key if isinstance(key, str) and key.isidentifier() else None


def _of_bare_call(call: ast.Call) -> Iterable[Change]:
    """A call whose result is dropped is there for what it changes."""
    if last_name(call.func) == "setattr" and call.args:
        return [Change(root_of(call.args[0]))]
    if not isinstance(call.func, ast.Attribute) or call.func.attr in _ONLY_REPORTING:
        return []
    owner = call.func.value
    if isinstance(owner, ast.Call) and last_name(owner.func) == "vars" and owner.args:
        owner = owner.args[0]
    is_member = isinstance(owner, ast.Attribute) and owner.attr != "__dict__"
    return [Change(root_of(owner), last_name(owner) if is_member else None)]


def arguments_by_name(
    call: ast.Call, function: ast.FunctionDef | ast.AsyncFunctionDef
) -> Iterator[tuple[str, ast.expr]]:
    """The arguments that surely go to a named parameter."""
    names = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    is_passed_self = bool(call.args) and last_name(call.args[0]) == "self"
    if names[:1] in (["self"], ["cls"]) and not is_passed_self:
        names = names[1:]
    for name, argument in zip(names, call.args):
        if isinstance(argument, ast.Starred):
            break
        yield name, argument
    named = {*names, *(each.arg for each in function.args.kwonlyargs)}
    yield from ((each.arg, each.value) for each in call.keywords if each.arg and each.arg in named)
