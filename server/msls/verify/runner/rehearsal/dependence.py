"""Which names in the user's code depend on what a rehearsal cut.

It follows names through the statements that ran, in any order, so it errs towards dependence.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from ..scopes import FUNCTIONS, last_name
from .instrumenting import Program, blocks_of

_GROWING = ("append", "extend", "add", "update", "insert", "setdefault", "appendleft", "put")

# A name and its function. An attribute, a global or a function is known by its name alone.
Key = Any


class Dependence:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._statements = program.statements
        # The statements that ran in a loop or a call that was cut, and when the first began.
        self._cut: set[int] = set()
        self.began: int | None = None

    def note_cut(self, since: int) -> None:
        self._cut |= self._program.ran_since(since)
        self.began = min(since, self.began or since)

    def nodes(self, index: int) -> list[ast.AST]:
        return list(own_nodes(self._statements[index].node))

    def skipped(self) -> set[int]:
        """What never ran in the cut code: its branches, and the functions that those call."""
        cut = [self._statements[index] for index in self._cut]
        blocks = (
            each.node for each in cut if not isinstance(each.node, (*FUNCTIONS, ast.ClassDef))
        )
        inside = {id(node) for block in blocks for node in ast.walk(block)}
        # An early `return`, as in a callback, skips the rest of its function.
        left = {id(each.scope) for each in cut if isinstance(each.node, ast.Return)}
        idle = {i: each for i, each in enumerate(self._statements) if i not in self._program.ran}
        found = {i for i, each in idle.items() if id(each.node) in inside or id(each.scope) in left}
        called = {
            last_name(n.func) for i in found for n in self.nodes(i) if isinstance(n, ast.Call)
        }
        return found | {i for i, each in idle.items() if getattr(each.scope, "name", "") in called}

    def unset(self) -> set[Key]:
        """What a skipped statement would have set."""
        return {key for index in self.skipped() for key in self._stored(index)}

    def collected(self) -> set[Key]:
        """The collections that the cut code fills."""
        return {key for node, scope in self._own_work() for key in keys_of(_filled(node), scope)}

    def counters(self) -> set[Key]:
        return {key for node, scope in self._own_work() for key in keys_of(_counted(node), scope)}

    def computed(self) -> set[Key]:
        """What has been set, to more than a constant, since the first cut code began."""
        late = self._program.ran_since(self.began or 0)
        return {
            key
            for index in late
            if any(isinstance(n, ast.Name) and not is_stored(n) for n in self.nodes(index))
            for key in self._stored(index)
        }

    def _own_work(self) -> Iterator[tuple[ast.stmt, ast.AST]]:
        """What a network sums up lasts only for one call."""
        for index in self._cut | self.skipped():
            _, node, scope = self._statements[index]
            if getattr(scope, "name", "") not in ("construct", "__init__", "__getitem__"):
                yield node, scope

    def strings_behind(self, nodes: list[ast.AST], scope: Any) -> set[str]:
        """Those in the nodes, and those that are assigned to their names."""
        used = keys_of(nodes, scope)
        setting = (i for i in range(len(self._statements)) if self._stored(i) & used)
        return strings_in(nodes).union(*(strings_in(self.nodes(index)) for index in setting))

    def reaches(self, keys: set[Key], nodes: Iterable[ast.AST], scope: Any) -> bool:
        """Whether the nodes use any of `keys`, or what was computed from them."""
        flows = list(self._flows())
        size = -1
        while size != len(keys):
            size = len(keys)
            keys = keys.union(*(made for used, made in flows if not used.isdisjoint(keys)))
        return not keys.isdisjoint(keys_of(nodes, scope))

    def _flows(self) -> Iterator[tuple[set[Key], set[Key]]]:
        """From what is read to what is set, through assignments, results and arguments."""
        functions: dict[str, list[Any]] = {}
        for _, node, _ in self._statements:
            if isinstance(node, FUNCTIONS):
                functions.setdefault(node.name, []).append(node)
        for index in self._program.ran_since(self.began or 0):
            nodes, scope = self.nodes(index), self._statements[index].scope
            yield keys_of((n for n in nodes if not is_stored(n)), scope), self._stored(index)
            for call in (each for each in nodes if isinstance(each, ast.Call)):
                named = [(each.arg, each.value) for each in call.keywords]
                for function in functions.get(last_name(call.func), ()):
                    names = [each.arg for each in function.args.args if each.arg != "self"]
                    for name, value in (*zip(names, call.args), *named):
                        yield keys_of(ast.walk(value), scope), {(name, id(function))}

    def _stored(self, index: int) -> set[Key]:
        _, node, scope = self._statements[index]
        if isinstance(node, ast.Return):
            return {(getattr(scope, "name", ""), None)}
        return keys_of(map(_without_index, filter(is_stored, own_nodes(node))), scope)


def keys_of(nodes: Iterable[ast.AST], scope: Any) -> set[Key]:
    return {
        (name, id(scope) if isinstance(node, ast.Name) and name in _locals_of(scope) else None)
        for node, name in ((each, last_name(each)) for each in nodes)
        if name
    }


def own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """Without the statements inside it."""
    inner = {id(each) for block in blocks_of(statement) for each in block}
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        yield node
        pending += (each for each in ast.iter_child_nodes(node) if id(each) not in inner)


def is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def strings_in(nodes: Iterable[ast.AST]) -> set[str]:
    values = (vars(node).get("value", vars(node).get("s")) for node in nodes)
    return {value for value in values if isinstance(value, str)}


def _filled(node: ast.stmt) -> Iterator[ast.AST]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        method = node.value.func
        if isinstance(method, ast.Attribute) and method.attr in _GROWING:
            yield _without_index(method.value)
    elif isinstance(node, ast.AugAssign) and isinstance(node.value, (ast.List, ast.ListComp)):
        yield _without_index(node.target)
    elif isinstance(node, ast.Assign):
        yield from (_without_index(n) for n in node.targets if isinstance(n, ast.Subscript))
        calls = (n for n in ast.walk(node.value) if isinstance(n, ast.Call))
        joins = ("cat", "concat", "concatenate", "append", "vstack", "hstack")
        joined = {last_name(n) for c in calls if last_name(c.func) in joins for n in ast.walk(c)}
        yield from (each for each in node.targets if last_name(each) in joined - {""})


def _counted(node: ast.stmt) -> Iterator[ast.AST]:
    if isinstance(node, ast.AugAssign):
        yield _without_index(node.target)
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
        yield from (each for each in node.targets if last_name(each) == last_name(node.value.left))
    elif isinstance(node, ast.For):
        names = set(map(last_name, ast.walk(node.iter)))
        if "enumerate" in names:
            yield from getattr(node.target, "elts", [])[:1]
        elif names & {"range", "trange"}:
            yield node.target


def _locals_of(scope: Any) -> set[str]:
    if not isinstance(scope, FUNCTIONS):
        return set()
    if "locals" not in vars(scope):
        nodes = list(ast.walk(scope))
        names = {each.arg for each in nodes if isinstance(each, ast.arg)}
        names |= {each.id for each in nodes if isinstance(each, ast.Name) and is_stored(each)}
        shared = (each.names for each in nodes if isinstance(each, ast.Global))
        vars(scope)["locals"] = names.difference(*shared)
    return vars(scope)["locals"]  # type: ignore[no-any-return]


def _without_index(node: ast.AST) -> ast.AST:
    return _without_index(node.value) if isinstance(node, ast.Subscript) else node
