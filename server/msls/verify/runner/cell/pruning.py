"""Cuts a script or a function down to the statements that one call in it depends on."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..scopes import DEFINITIONS, IMPORTS, bound_by, last_name, outside_definitions, read_by
from .effects import Change, Effects

_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OF_THE_PROCESS = re.compile(r"\b(?:environ|sys\.path|chdir|set_context)\b")


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def holds(node: ast.AST, inner: ast.AST) -> bool:
    return any(each is inner for each in ast.walk(node))


def _blocks(node: ast.AST) -> dict[str, list[Any]]:
    found = () if isinstance(node, DEFINITIONS) else _BLOCKS
    return {name: getattr(node, name) for name in found if hasattr(node, name)}


def _header(node: ast.AST) -> list[ast.AST]:
    """A compound statement without its blocks; any other, whole."""
    if not _blocks(node):
        return [node]
    inner = [each for block in _blocks(node).values() for each in block]
    return [child for child in ast.iter_child_nodes(node) if child not in inner]


def _bound(node: ast.AST) -> set[str]:
    return set(bound_by(n for part in _header(node) for n in outside_definitions(part)))


class Needs:
    """What the call depends on in any frame: global names, and words that may name a member."""

    def __init__(self, effects: Effects, words: set[str]) -> None:
        self.effects = effects
        self.words = words
        self.globals: set[str] = set()
        # Of a function that is itself pruned, only what is left counts.
        self.pruned: set[ast.AST] = set()


class Pruner:
    """`local` are the names of a function's own. `module` is the file that holds `body`."""

    def __init__(self, needs: Needs, module: ast.Module, local: set[str]) -> None:
        self._needs = needs
        self._local = local
        self._definitions = {n.name: n for n in module.body if isinstance(n, DEFINITIONS)}
        self._imported = set(bound_by(n for n in module.body if isinstance(n, ast.ImportFrom)))
        self._modules = set(bound_by(n for n in ast.walk(module) if isinstance(n, ast.Import)))
        self._kept: set[ast.AST] = set()
        self._members_of_self: set[str] = set()
        self.names = needs.globals - local

    def way_to(self, body: list[ast.stmt], call: ast.Call) -> list[ast.stmt]:
        """What precedes `call`. Branches that hold it are taken, whatever their conditions."""
        way: list[ast.stmt] = []
        node: Any = next(each for each in body if holds(each, call))
        while True:
            way += [each for each in body[: body.index(node)] if isinstance(each, ast.stmt)]
            block = [b for b in _blocks(node).values() if any(holds(each, call) for each in b)]
            if not block:
                return way
            way += _entering(node)
            body = block[0]
            node = next(each for each in body if holds(each, call))

    def prune(self, way: list[ast.stmt], goal: ast.expr) -> list[ast.stmt]:
        self._need(goal)
        size = -1
        while size < len(self._kept):
            size = len(self._kept)
            for statement in way:
                self._visit(statement)
        self._needs.globals |= self.names - self._local
        return self._rebuilt(way)

    def _need(self, node: ast.AST) -> None:
        if node in self._needs.pruned:
            decorators = getattr(node, "decorator_list", [])
            for part in (*decorators, *ast.iter_child_nodes(getattr(node, "args", node))):
                self._need(part)
            return
        words = words_in(ast.unparse(node))
        self._needs.words |= words
        self._need_members(node)
        for name in set(read_by(node)) - self.names:
            self.names.add(name)
            if name in self._definitions and name not in self._local:
                self._need(self._definitions[name])

    def _need_members(self, node: ast.AST) -> None:
        if "self" not in read_by(node):
            return
        pending = [node]
        while pending:
            for each in ast.walk(pending.pop()):
                is_own = isinstance(each, ast.Attribute) and last_name(each.value) == "self"
                name = last_name(each)
                if is_own and name not in self._members_of_self:
                    self._members_of_self.add(name)
                    pending += self._needs.effects.definitions(name)

    def _visit(self, node: ast.AST) -> bool:
        inner = [self._visit(each) for block in _blocks(node).values() for each in block]
        if node not in self._kept and (any(inner) or self._is_wanted(node)):
            self._kept.add(node)
            for part in _header(node):
                self._need(part)
        return node in self._kept

    def _is_wanted(self, node: ast.AST) -> bool:
        if _bound(node) & self.names:
            return True
        if _blocks(node) or isinstance(node, (*DEFINITIONS, *IMPORTS, ast.Return)):
            return False
        if (
            isinstance(node, ast.Expr)
            and last_name(getattr(node.value, "func", node)) == "__init__"
        ):
            return "self" in self.names
        return is_setting(node) or any(map(self._matters, self._needs.effects.of(node)))

    def _matters(self, change: Change) -> bool:
        root, member = change
        if root == "self":
            return root in self.names and member in (None, *self._members_of_self)
        if member is None:
            return root in self.names and root not in self._modules
        # The Cell's own file may import the same object.
        is_shared = root in self._imported and root not in self._local
        return (root in self.names or is_shared) and member in self._needs.words

    def _rebuilt(self, block: Iterable[Any]) -> list[Any]:
        found = []
        for node in block:
            is_clause = not isinstance(node, ast.stmt)
            # Imports and definitions may register something.
            stays = isinstance(node, (*DEFINITIONS, *IMPORTS, ast.Break, ast.Continue))
            if node in self._kept or is_clause or stays or _only_imports(node):
                twin = copy.copy(node) if _blocks(node) else node
                for name, inner in _blocks(node).items():
                    filler = [ast.Pass()] if inner and isinstance(inner[0], ast.stmt) else []
                    setattr(twin, name, self._rebuilt(inner) or filler)
                found.append(twin)
        return found


def is_setting(node: ast.AST) -> bool:
    """Whether it sets something of the whole process."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        parts: list[ast.expr] = [node.value.func]
    else:
        parts = getattr(node, "targets", [])
    return any(_OF_THE_PROCESS.search(ast.unparse(part)) for part in parts)


def _only_imports(node: ast.AST) -> bool:
    return isinstance(node, ast.Try) and all(isinstance(each, IMPORTS) for each in node.body)


def _entering(node: ast.AST) -> Iterator[ast.stmt]:
    """What binds the names of a loop or a `with` for its first pass."""
    bindings: list[tuple[ast.expr, str, ast.expr]] = []
    if isinstance(node, ast.For):
        bindings = [(node.target, "next(iter({}))", node.iter)]
    elif isinstance(node, ast.With):
        items = [(item.optional_vars, item.context_expr) for item in node.items]
        bindings = [(name, "({}).__enter__()", value) for name, value in items if name]
    for target, form, value in bindings:
        yield parsed_at(f"{ast.unparse(target)} = {form.format(ast.unparse(value))}", node)


def goal_of(scope: ast.AST, call: ast.Call) -> ast.expr:
    """The call, or the comprehension whose variables it may read."""
    around = (n for n in ast.walk(scope) if isinstance(n, _COMPREHENSIONS) and holds(n, call))
    found = next(around, call)
    return (
        ast.ListComp(found.elt, found.generators) if isinstance(found, ast.GeneratorExp) else found
    )


def parsed_at(source: str, place: ast.AST) -> Any:
    statement = ast.parse(source).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
