"""The names that one module of MindSpore binds, as JSON that can be cached."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from typing import Any

from msls.knowledge.api.source.definitions import class_entry, dotted, function_entry, literal

# `names` maps a name to its binding: ["from", module, name], ["module", module],
# ["alias", dotted name], ["defined", entry] or ["value"]. `stars` are the modules of its star
# imports. `all` is its `__all__`, where "x.*" stands for that of `x`; "?" if it is not followed.
Scan = dict[str, Any]

_BINDS_UNSEEN = re.compile(r"globals\(\)(?:\[.*\]\s*=[^=]|\.update)|setattr\(\s*sys\.modules")
_UNREADABLE: Scan = {"names": {}, "stars": [], "all": ["?"], "open": True}


def scan(text: bytes, package: str) -> Scan:
    """`package` is what the module's relative imports start from."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _UNREADABLE
    names: dict[str, list[Any]] = {}
    stars: list[str] = []
    exported: list[str] | None = None
    for statement, is_conditional in _statements(module.body, False):
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            stars.append(_absolute(statement, package))
            continue
        for name, binding in _bindings(statement, package):
            names[name] = ["value"] if is_conditional and name in names else binding
        if (change := _change_to_all(statement)) is not None:
            exported = change if isinstance(statement, ast.Assign) else (exported or []) + change
    source = text.decode("utf-8", "replace")
    for rebound in re.findall(r"(?m)^[ \t]+global[ \t]+([\w, ]+)", source):
        names.update({name: ["value"] for name in re.findall(r"\w+", rebound)})
    is_open = "__getattr__" in names or bool(_BINDS_UNSEEN.search(source))
    return {"names": names, "stars": stars, "all": exported, "open": is_open}


def _statements(block: list[Any], is_conditional: bool) -> Iterator[tuple[ast.AST, bool]]:
    for statement in block:
        yield statement, is_conditional
        if not isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            for part in ("body", "handlers", "orelse", "finalbody"):
                yield from _statements(getattr(statement, part, []), True)


def _absolute(statement: ast.ImportFrom, package: str) -> str:
    parts = package.split(".")
    base = parts[: len(parts) - statement.level + 1] if statement.level else []
    return ".".join([*base, *filter(None, [statement.module])])


def _bindings(statement: ast.AST, package: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(statement, ast.ImportFrom):
        for alias in statement.names:
            yield alias.asname or alias.name, ["from", _absolute(statement, package), alias.name]
    elif isinstance(statement, ast.Import):
        for alias in statement.names:
            module = alias.name if alias.asname else alias.name.partition(".")[0]
            yield alias.asname or module, ["module", module]
    elif isinstance(statement, ast.FunctionDef):
        yield statement.name, ["defined", function_entry(statement, is_method=False)]
    elif isinstance(statement, ast.ClassDef):
        yield statement.name, ["defined", class_entry(statement)]
    elif isinstance(statement, ast.AsyncFunctionDef):
        yield statement.name, ["value"]
    else:
        meaning = dotted(statement.value) if isinstance(statement, ast.Assign) else None
        targets = [*getattr(statement, "targets", ()), getattr(statement, "target", None)]
        targets += [item.optional_vars for item in getattr(statement, "items", ())]
        for target in filter(None, targets):
            for node in ast.walk(target):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield node.id, ["alias", meaning] if meaning and node is target else ["value"]


def _change_to_all(statement: ast.AST) -> list[str] | None:
    """What a statement puts into `__all__`. A name that it removes is left in."""
    if isinstance(statement, (ast.Assign, ast.AugAssign)):
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        return _listed(statement.value) if dotted(target) == "__all__" else None
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and call.args:
        if dotted(call.func) == "__all__.extend":
            return _listed(call.args[0])
        if dotted(call.func) == "__all__.append":
            return _listed(ast.List([call.args[0]], ast.Load()))
    return None


def _listed(node: ast.expr) -> list[str]:
    if isinstance(node, ast.BinOp):
        return _listed(node.left) + _listed(node.right)
    owner, _, attribute = (dotted(node) or "").rpartition(".")
    if owner and attribute == "__all__":
        return [f"{owner}.*"]
    names = literal(node)
    return list(map(str, names)) if isinstance(names, (list, tuple)) else ["?"]
