"""Rewrites the user's files as they load, so that a rehearsal sees each statement and loop.

Only bytecode changes. Lines keep their numbers, and MindSpore compiles graphs from the files.
"""

from __future__ import annotations

import ast
import builtins
import os
import re
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from typing import Any, NamedTuple

from ..scopes import FUNCTIONS, last_name

# These may read a function's bytecode, or never run it.
_COMPILING = re.compile(r"jit|ms_function|kernel|hybrid|vectorize|script")
_EXITS = ("exit", "_exit", "quit")


class Statement(NamedTuple):
    """`scope` is the function or module that holds it."""

    path: str
    node: ast.stmt
    scope: ast.AST


class Program:
    """The statements of the files that have loaded. The rewritten code names them by index."""

    def __init__(self, folders: list[str]) -> None:
        self._folders = tuple(os.path.join(folder, "") for folder in folders)
        self.statements: list[Statement] = []
        # The time at which each statement last began.
        self.ran: dict[int, int] = {}
        # The file and first line of each function that became a graph.
        self.compiled: set[tuple[str, int]] = set()
        self.now = 0
        vars(builtins).update(__ran__=self.ran, __now__=0)

    def tick(self) -> int:
        self.now = vars(builtins)["__now__"] = self.now + 1
        return self.now

    def ran_since(self, time: int) -> set[int]:
        return {index for index, last in self.ran.copy().items() if last >= time}

    def owns(self, path: str) -> bool:
        return os.path.abspath(path).startswith(self._folders) and "-packages" not in path

    def follow_imports(self) -> None:
        get_code = SourceFileLoader.get_code

        def get_rewritten_code(loader: Any, name: str) -> Any:
            path = loader.get_filename(name)
            if not self.owns(path):
                return get_code(loader, name)
            return compile(self.rewritten(path), path, "exec", dont_inherit=True)

        SourceFileLoader.get_code = get_rewritten_code  # type: ignore[assignment]

    def rewritten(self, path: str) -> ast.Module:
        with open(path, "rb") as file:
            text = file.read()
        module, original = ast.parse(text, path), ast.parse(text, path)
        self._rewrite(os.path.abspath(path), module, original, original)
        return ast.fix_missing_locations(module)

    def _rewrite(self, path: str, holder: Any, original: Any, scope: ast.AST) -> None:
        """`original` is the twin of `holder` that stays as the user wrote it."""
        for block, twins in zip(blocks_of(holder), blocks_of(original)):
            new = []
            for node, twin in zip(block, twins):
                if _must_stay_first(node):
                    new.append(node)
                    continue
                index = len(self.statements)
                self.statements.append(Statement(path, twin, scope))
                if not isinstance(node, FUNCTIONS):
                    self._rewrite(path, node, twin, scope)
                elif not any(_COMPILING.search(words_of(each)) for each in node.decorator_list):
                    self._rewrite(path, node, twin, twin)
                new += [_code(f"__ran__[{index}] = __now__", node), _hooked(node, index)]
            block[:] = new

    def never_ran(self) -> dict[str, list[list[int]]]:
        """Ranges of lines. Which branches of a graph ran is not known, so none is listed."""
        ran = {
            (each.path, each.node.lineno)
            for each in map(self.statements.__getitem__, self.ran.copy())
        }
        found: dict[str, list[list[int]]] = {}
        follows = None
        for path, node, scope in self.statements:
            if (path, node.lineno) in ran or self._is_compiled(path, scope):
                follows = None
                continue
            ranges = found.setdefault(path, [])
            last = getattr(node, "end_lineno", node.lineno)
            if ranges and node.lineno <= ranges[-1][1]:
                continue
            if follows == path:
                ranges[-1][1] = last
            else:
                ranges.append([node.lineno, last])
            follows = path
        return found

    def _is_compiled(self, path: str, scope: ast.AST) -> bool:
        return isinstance(scope, FUNCTIONS) and any(
            (path, each.lineno) in self.compiled for each in (scope, *scope.decorator_list)
        )


def blocks_of(node: Any) -> Iterator[list[ast.stmt]]:
    yield getattr(node, "body", [])
    for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield part.body
    yield getattr(node, "orelse", [])
    yield getattr(node, "finalbody", [])


def words_of(node: ast.AST) -> str:
    return " ".join(filter(None, map(last_name, ast.walk(node)))).lower()


def _must_stay_first(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return type(node.value).__name__ in ("Constant", "Str")
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _code(text: str, place: ast.AST) -> Any:
    (statement,) = ast.parse(text).body
    for node in ast.walk(statement):
        ast.copy_location(node, place)
        if hasattr(node, "end_lineno"):
            vars(node).update(
                end_lineno=vars(node)["lineno"], end_col_offset=vars(node)["col_offset"]
            )
    return statement


def _hooked(node: ast.stmt, index: int) -> ast.stmt:
    if isinstance(node, ast.Assert):
        waived = _code(f"__rehearsal__.waives({index})", node).value
        node.test = ast.BoolOp(ast.Or(), [node.test, waived])
    elif isinstance(node, ast.If) and not node.orelse and _gives_up(node.body[-1]):
        holds = _code(f"not __rehearsal__.waives({index})", node).value
        node.test = ast.BoolOp(ast.And(), [node.test, holds])
    elif isinstance(node, ast.For) and not _suspends(node):
        call = _code(f"__rehearsal__.each({index})", node).value
        call.args.append(node.iter)
        node.iter = call
    elif isinstance(node, ast.While) and not _suspends(node):
        loop = _code(
            f"for __turn__ in __rehearsal__.turns({index}):\n if not __turn__(): continue", node
        )
        loop.body[0].test.operand.args.append(node.test)
        loop.body += node.body
        loop.orelse = node.orelse
        return loop  # type: ignore[no-any-return]
    return node


def _gives_up(node: ast.stmt) -> bool:
    call = node.value if isinstance(node, ast.Expr) else None
    return isinstance(node, ast.Raise) or (
        isinstance(call, ast.Call) and last_name(call.func) in _EXITS
    )


def _suspends(loop: ast.stmt) -> bool:
    """A generator's loop is cut by the one that draws from it."""
    return any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(loop))
