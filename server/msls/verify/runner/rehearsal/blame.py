"""Tells a failure that a rehearsal's cuts can explain from one that a full run would have too.

A failure is excused only if it is of a kind that less training causes, and its statement depends
on what the cut code counted, collected, or would have set or saved.
"""

from __future__ import annotations

import ast
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from numbers import Integral
from typing import Any

from ..scopes import last_name
from .dependence import Dependence, is_stored, keys_of, own_nodes, strings_in
from .instrumenting import Program

_SAVING = re.compile(r"(?i)save|dump|write|export|copy|rename|open|to_csv|tofile")
_LISTING = {(name, None) for name in ("glob", "rglob", "listdir", "iterdir", "scandir")}
_FORM = {"shape", "ndim", "dtype", "isinstance", "type"}
_TRAINED = {"Cell", "Model", "Parameter", "Callback", "Metric"}
_CLOSE = re.compile(r"close|almost_equal|approx")
_MISSING = re.compile(r"(?i)no such file|not exist|not found|n't exist|cannot find")
_FILE = re.compile(r"[^\s'\"`,:()\[\]]+\.[A-Za-z]\w*")
_WORD = re.compile(r"[^\W\d_]+")
_TOO_FEW = re.compile(
    r"(?i)empty|zero-size|at least|too few|not enough|shape|dimension|length|size|"
    r"inconsistent|population|only one class|out of (?:range|bounds)|less than"
)
_ORDER = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Blame:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._depends = Dependence(program)
        self._started = time.time()
        self.note_cut = self._depends.note_cut

    def explains_check(self, index: int, frame: Any) -> bool:
        """Whether an `assert`, or an `if` that gives up, is about how far the training got."""
        _, node, scope = self._program.statements[index]
        return self._is_about_progress(vars(node)["test"], scope, frame)

    def explains(self, error: BaseException) -> bool:
        trace, last = error.__traceback__, None
        while trace is not None:
            last = trace if self._program.owns(trace.tb_frame.f_code.co_filename) else last
            trace = trace.tb_next
        if last is None or self._depends.began is None:
            return False
        path = os.path.abspath(last.tb_frame.f_code.co_filename)
        for each in reversed(self._program.statements):
            if each.path == path and each.node.lineno <= last.tb_lineno:
                return self._explains_at(error, each.node, each.scope, last.tb_frame)
        return False

    def _explains_at(self, error: BaseException, node: ast.stmt, scope: Any, frame: Any) -> bool:
        depends, message, nodes = self._depends, str(error), list(own_nodes(node))
        if isinstance(error, FileNotFoundError) or _MISSING.search(message):
            named = [getattr(error, "filename", None), *_FILE.findall(message)]
            named += [_value(each, frame) for each in nodes]
            return any(self._was_not_saved(each, nodes, scope) for each in named)
        if "NoneType" in message or message.endswith("None."):
            empty = [each for each in nodes if _value(each, frame, False) is None]
            return depends.reaches(depends.unset(), empty, scope)
        if isinstance(error, (NameError, AttributeError)):
            quoted = re.findall(r"'(\w+)'", message)[-1:]
            return any([name] == quoted for name, _ in depends.unset())
        if isinstance(error, KeyError) and error.args and isinstance(error.args[0], str):
            skipped = (each for index in depends.skipped() for each in depends.nodes(index))
            stores = (n for each in skipped if is_stored(each) for n in ast.walk(each))
            is_numbered = any(map(str.isdigit, error.args[0])) and self._is_short(nodes, scope)
            return is_numbered or error.args[0] in strings_in(stores)
        if isinstance(error, (IndexError, KeyError)):
            indexed = [each.value for each in nodes if isinstance(each, ast.Subscript)]
            within = [each for part in indexed for each in ast.walk(part)] if indexed else nodes
            return "tuple" not in message and self._is_short(within, scope)
        if isinstance(error, AssertionError) and isinstance(node, ast.Expr):
            return self._is_about_progress(node.value, scope, frame)
        if isinstance(error, (ZeroDivisionError, StopIteration)):
            return depends.reaches(depends.counters() | depends.collected(), nodes, scope)
        is_too_few = isinstance(error, ValueError) and _TOO_FEW.search(message)
        return bool(is_too_few) and self._is_short(nodes, scope)

    def _is_short(self, nodes: Iterable[ast.AST], scope: Any) -> bool:
        """Whether they use a collection, or a folder's listing, that a full run makes longer."""
        listing = _LISTING if any(self._skipped_saves()) else set()
        return self._depends.reaches(self._depends.collected() | listing, nodes, scope)

    def _is_about_progress(self, test: ast.expr, scope: Any, frame: Any) -> bool:
        depends, nodes = self._depends, list(ast.walk(test))
        names = set(map(last_name, nodes))
        calls = [each for each in nodes if isinstance(each, ast.Call)]
        if names & {"exists", "isfile", "is_file"}:
            return any(self._was_not_saved(_value(each, frame), nodes, scope) for each in nodes)
        if names & {"isnan", "isinf", "isfinite"}:
            return False
        if self._is_short(nodes, scope):
            return True
        if names & _FORM:
            return False
        if depends.reaches(depends.counters() | depends.unset(), nodes, scope):
            return True
        for call in calls:
            if _CLOSE.search(last_name(call.func)):
                # Two results of the same weights must agree, however little they were trained.
                return sum(self._is_trained(each, scope, frame) for each in call.args[:2]) == 1
        is_measure = any(last_name(call.func) != "len" for call in calls) or any(
            hasattr(type(value), "__float__") and not isinstance(value, Integral)
            for value in (_value(each, frame) for each in nodes)
        )
        is_ordering = any(isinstance(each, _ORDER) for each in nodes)
        return is_ordering and is_measure and self._is_trained(test, scope, frame)

    def _is_trained(self, value: ast.expr, scope: Any, frame: Any) -> bool:
        """Whether it comes from a network, or was computed since the first cut code began."""
        nodes = list(ast.walk(value))
        bases = {base.__name__ for each in nodes for base in type(_value(each, frame)).__mro__}
        return bool(bases & _TRAINED) or self._depends.reaches(
            self._depends.computed(), nodes, scope
        )

    def _was_not_saved(self, path: object, nodes: list[ast.AST], scope: Any) -> bool:
        """Whether the run wrote it under other numbers, or a skipped line would write it."""
        if not isinstance(path, (str, os.PathLike)) or os.path.exists(path):
            return False
        folder, name = os.path.split(str(path))
        if "." not in name:
            return False
        pattern = re.compile(re.sub(r"\d+", r"\\d+", re.escape(name)))
        with suppress(OSError):
            siblings = (each for each in os.scandir(folder or ".") if pattern.fullmatch(each.name))
            if any(each.stat().st_mtime >= self._started for each in siblings):
                return True
        variables = [n for n in nodes if re.search(r"(?i)._path|file|ckpt", last_name(n))]
        variables += [n for n in nodes if isinstance(n, ast.Name) and n.id == "path"]
        for saving, holder in self._skipped_saves():
            texts = " ".join(self._depends.strings_behind(saving, holder))
            if set(_WORD.findall(name)) <= set(_WORD.findall(texts)):
                return True
            if not strings_in(nodes) and keys_of(saving, holder) & keys_of(variables, scope):
                return True
        return False

    def _skipped_saves(self) -> Iterator[tuple[list[ast.AST], ast.AST]]:
        for index in self._depends.skipped():
            nodes = self._depends.nodes(index)
            if any(isinstance(n, ast.Call) and _SAVING.search(last_name(n.func)) for n in nodes):
                yield nodes, self._program.statements[index].scope


def _value(node: ast.AST, frame: Any, otherwise: Any = None) -> Any:
    """Only what can be evaluated again without effect."""
    calls = {last_name(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
    if isinstance(node, ast.expr) and calls <= {"join", "format", "str", "len", "Path"}:
        with suppress(Exception):
            code = compile(ast.Expression(node), "", "eval")
            return eval(code, {**frame.f_globals, **frame.f_locals})
    return otherwise
