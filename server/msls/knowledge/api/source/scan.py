"""The names that one module of MindSpore binds, as JSON that can be cached."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from msls.knowledge.api.source.definitions import (
    assigned,
    class_entry,
    function_entry,
    literal,
    plain_assignment,
    positional,
)
from msls.knowledge.api.symbols import Entry
from msls.syntax import tree
from msls.syntax.parser import ParsedModule

# `names` maps a name to its binding: ["from", module, name], ["module", module],
# ["alias", dotted name], ["defined", offset] or ["value"]. `stars` are the modules of its star
# imports. `all` is its `__all__`, where "x.*" stands for that of `x`; "?" if it is not followed.
Scan = dict[str, Any]

_BINDS_UNSEEN = re.compile(r"globals\(\)(?:\[.*\]\s*=[^=]|\.update)|setattr\(\s*sys\.modules")
_UNREADABLE: Scan = {"names": {}, "stars": [], "all": ["?"], "open": True}


def scan(module: ParsedModule, package: str) -> Scan:
    """`package` is what relative imports start from. Functions and classes are not parsed."""
    names: dict[str, list[Any]] = {}
    stars: list[str] = []
    exported: list[str] | None = None
    for statement, is_conditional in _statements(module):
        if isinstance(statement, tree.Broken):
            return _UNREADABLE
        if isinstance(statement, tree.ImportFrom) and statement.aliases[0].name == "*":
            stars.append(_absolute(statement, package))
            continue
        for name, binding in _bindings(statement, package):
            names[name] = ["value"] if is_conditional and name in names else binding
        if (change := _change_to_all(statement)) is not None:
            exported = change if isinstance(statement, tree.Assign) else (exported or []) + change
    for rebound in re.findall(r"(?m)^[ \t]+global[ \t]+([\w, ]+)", module.text):
        names.update({name: ["value"] for name in re.findall(r"\w+", rebound)})
    is_open = "__getattr__" in names or bool(_BINDS_UNSEEN.search(module.text))
    return {"names": names, "stars": stars, "all": exported, "open": is_open}


def entry_at(module: ParsedModule, offset: int) -> Entry:
    """Of the definition that a scan found at `offset`. Empty if nothing can be said of it."""
    found = next((s for s, _ in _statements(module) if s.start == offset), None)
    node = tree.loaded(found) if isinstance(found, tree.Stmt) else None
    if node is None or any(isinstance(each, tree.Broken) for each in tree.walk(node)):
        return {}
    if isinstance(node, tree.FunctionDef) and not module.text.startswith("async", node.start):
        return function_entry(node, is_method=False)
    return class_entry(node) if isinstance(node, tree.ClassDef) else {}


def _statements(module: ParsedModule) -> Iterator[tuple[tree.Node, bool]]:
    """Each with whether it is conditional."""
    for top in module.body:
        for statement in tree.walk_statements(top):
            yield statement, statement is not top


def _absolute(statement: tree.ImportFrom, package: str) -> str:
    parts, module = package.split("."), statement.module.lstrip(".")
    level = len(statement.module) - len(module)
    base = parts[: len(parts) - level + 1] if level else []
    return ".".join([*base, *filter(None, [module])])


def _bindings(statement: tree.Node, package: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(statement, tree.ImportFrom):
        for alias in statement.aliases:
            yield alias.rename or alias.name, ["from", _absolute(statement, package), alias.name]
    elif isinstance(statement, tree.Import):
        for alias in statement.aliases:
            module = alias.name if alias.rename else alias.name.partition(".")[0]
            yield alias.rename or module, ["module", module]
    elif isinstance(statement, tree.Deferred):
        yield statement.name, ["defined", statement.start]
    elif isinstance(statement, (tree.FunctionDef, tree.ClassDef)):
        yield statement.name.id, ["defined", statement.start]
    else:
        meaning = (pair := plain_assignment(statement)) and tree.dotted_name(pair[1])
        whole = getattr(statement, "targets", ())
        for holder in statement.items if isinstance(statement, tree.With) else (statement,):
            for node in assigned(holder):
                if isinstance(node, tree.Name):
                    yield node.id, ["alias", meaning] if meaning and node in whole else ["value"]


def _change_to_all(statement: tree.Node) -> list[str] | None:
    """What a statement puts into `__all__`. A name that it removes is left in."""
    if isinstance(statement, tree.AugmentedAssign):
        return _listed(statement.value) if tree.dotted_name(statement.target) == "__all__" else None
    if pair := plain_assignment(statement):
        return _listed(pair[1]) if tree.dotted_name(pair[0]) == "__all__" else None
    call = statement.value if isinstance(statement, tree.Evaluate) else None
    if isinstance(call, tree.Call) and (given := positional(call.arguments)):
        if tree.dotted_name(call.function) == "__all__.extend":
            return _listed(given[0])
        if tree.dotted_name(call.function) == "__all__.append":
            return [name if isinstance(name := literal(given[0]), str) else "?"]
    return None


def _listed(node: tree.Node) -> list[str]:
    if isinstance(node, tree.Binary):
        return _listed(node.left) + _listed(node.right)
    owner, _, attribute = (tree.dotted_name(node) or "").rpartition(".")
    if owner and attribute == "__all__":
        return [f"{owner}.*"]
    names = literal(node)
    return list(map(str, names)) if isinstance(names, (list, tuple)) else ["?"]
