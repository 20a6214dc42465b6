"""Tells a failure that a rehearsal's cuts can explain from one that a full run would have too.

A failure is excused only if it is of a kind that less training causes, and its statement depends
on what the cut code counted, collected, or would have set or saved.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from numbers import Integral
from typing import Any

from .instrumenting import FUNCTIONS, Program, blocks_of, name_of

_GROWING = ("append", "extend", "add", "update", "insert", "setdefault", "appendleft", "put")
_SAVING = re.compile(r"(?i)save|dump|write|export|copy|rename|open|to_csv|tofile")
_FORM = ("shape", "ndim", "dtype", "isinstance", "type")
_CLOSE = re.compile(r"close|almost_equal|approx")
_MISSING = re.compile(r"(?i)no such file|not exist|not found|n't exist|cannot find")
_FILE = re.compile(r"[^\s'\"`,:()\[\]]+\.[A-Za-z]\w*")
_TOO_FEW = re.compile(
    r"(?i)empty|zero-size|at least|too few|not enough|shape|dimension|length|size|"
    r"inconsistent|population|only one class|out of (?:range|bounds)|less than"
)
_ORDER = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)

# A name and its scope. An attribute or a function is known by its name alone.
Key = Any


class Blame:
    def __init__(self, program: Program) -> None:
        self._program = program
        # The statements that ran in a loop or a call that was cut.
        self._cut: set[int] = set()
        self._began: int | None = None

    def note_cut(self, since: int) -> None:
        self._cut |= self._program.ran_since(since)
        self._began = min(since, self._began or since)

    def explains_check(self, index: int, frame: Any) -> bool:
        """Whether an `assert`, or an `if` that gives up, is about how far the training got."""
        _, node, scope = self._program.statements[index]
        test: ast.expr = getattr(node, "test")  # noqa: B009
        return self._is_about_progress(test, scope, frame)

    def explains(self, error: BaseException) -> bool:
        if self._began is None:
            return False
        trace, places = error.__traceback__, []
        while trace is not None:
            if self._program.owns(trace.tb_frame.f_code.co_filename):
                places.append(trace)
            trace = trace.tb_next
        for trace in places[-1:]:
            path = os.path.abspath(trace.tb_frame.f_code.co_filename)
            for each in reversed(self._program.statements):
                if each.path == path and each.node.lineno <= trace.tb_lineno:
                    return self._explains_at(error, each.node, each.scope, trace.tb_frame)
        return False

    def _explains_at(self, error: BaseException, node: ast.stmt, scope: Any, frame: Any) -> bool:
        message, nodes = str(error), list(_own_nodes(node))
        quoted = re.findall(r"'(\w+)'", message)
        if isinstance(error, FileNotFoundError) or _MISSING.search(message):
            named = [getattr(error, "filename", None), *_FILE.findall(message)]
            named += [_value(each, frame) for each in nodes if isinstance(each, ast.expr)]
            paths = [os.fspath(each) for each in named if isinstance(each, (str, os.PathLike))]
            return any(self._was_not_saved(path, nodes, scope) for path in paths)
        if "NoneType" in message or message.endswith("None."):
            unset = self._spread(self._unset())
            empty = (each for each in nodes if _value(each, frame, False) is None)
            return not unset.isdisjoint(self._keys(empty, scope))
        if isinstance(error, (NameError, AttributeError)):
            return bool(quoted) and any(key[0] == quoted[-1] for key in self._unset())
        if isinstance(error, KeyError) and error.args and isinstance(error.args[0], str):
            skipped = (n for index in self._skipped() for n in self._nodes(index))
            stores = (n for n in skipped if isinstance(n, ast.Subscript) and _is_stored(n))
            numbered = re.search(r"\d", error.args[0]) and self._is_counted(nodes, scope)
            return bool(numbered) or any(error.args[0] in _strings(ast.walk(n)) for n in stores)
        if isinstance(error, (IndexError, KeyError)):
            indexed = [each.value for each in nodes if isinstance(each, ast.Subscript)]
            parts = [each for each in indexed if name_of(each) != "shape"]
            within = [each for part in parts for each in ast.walk(part)] if indexed else nodes
            return "tuple" not in message and self._is_counted(within, scope)
        if isinstance(error, AssertionError) and isinstance(node, ast.Expr):
            return self._is_about_progress(node.value, scope, frame)
        is_too_few = isinstance(error, ValueError) and _TOO_FEW.search(message)
        if isinstance(error, (ZeroDivisionError, StopIteration)) or is_too_few:
            return self._is_counted(nodes, scope, counters=not is_too_few)
        return False

    def _is_about_progress(self, test: ast.expr, scope: Any, frame: Any) -> bool:
        nodes = list(ast.walk(test))
        calls = [each for each in nodes if isinstance(each, ast.Call)]
        for call in calls:
            if name_of(call.func) in ("exists", "isfile", "is_file"):
                path = _value(
                    call.args[0] if call.args else getattr(call.func, "value", call), frame
                )
                return isinstance(path, (str, os.PathLike)) and self._was_not_saved(
                    os.fspath(path), nodes, scope
                )
        if any(name_of(each) in ("isnan", "isinf", "isfinite") for each in nodes):
            return False
        if self._is_counted(nodes, scope):
            return True
        if any(isinstance(each, (ast.Is, ast.IsNot)) for each in nodes):
            return not self._spread(self._unset()).isdisjoint(self._keys(nodes, scope))
        if any(name_of(each) in _FORM for each in nodes):
            return False
        for call in calls:
            if _CLOSE.search(name_of(call.func)):
                # Two results of the same weights must agree, however little they were trained.
                return sum(self._is_late(each, scope, frame) for each in call.args[:2]) == 1
        is_ordering = any(isinstance(each, _ORDER) for each in nodes)
        values = [_value(each, frame) for each in nodes if isinstance(each, ast.expr)]
        is_measure = any(name_of(call.func) != "len" for call in calls) or any(
            hasattr(type(each), "__float__") and not isinstance(each, Integral) for each in values
        )
        return is_ordering and is_measure and self._is_late(test, scope, frame)

    def _is_late(self, value: ast.expr, scope: Any, frame: Any) -> bool:
        """Whether it comes from a network, or was computed since the first cut code began."""
        nodes = list(ast.walk(value))
        for each in nodes:
            bases = {base.__name__ for base in type(_value(each, frame)).__mro__}
            if bases & {"Cell", "Model", "Parameter", "Callback", "Metric"}:
                return True
        late = self._program.ran_since(self._began or 0)
        computed = (
            i
            for i in late
            if any(
                isinstance(n, (ast.Call, ast.Name)) and not _is_stored(n) for n in self._nodes(i)
            )
        )
        keys = {key for index in computed for key in self._stored(index)}
        return not self._spread(keys | self._unset()).isdisjoint(self._keys(nodes, scope))

    def _is_counted(self, nodes: Iterable[ast.AST], scope: Any, counters: bool = True) -> bool:
        """Whether they use a collection that the cut code fills, or one of its counters."""
        keys: set[Key] = set()
        for index in self._cut | self._skipped():
            _, node, holder = self._program.statements[index]
            filled: list[ast.AST] = []
            for each in _own_nodes(node):
                if isinstance(each, ast.Call) and name_of(each.func) in _GROWING:
                    filled.append(getattr(each.func, "value", each))
                elif isinstance(each, ast.Subscript) and _is_stored(each):
                    filled.append(each.value)
            if isinstance(node, ast.AugAssign) and (counters or isinstance(node.value, ast.List)):
                filled.append(node.target)
            elif isinstance(node, ast.For) and counters and index in self._cut:
                is_range = any(name_of(each).endswith("range") for each in ast.walk(node.iter))
                filled += (
                    [node.target]
                    if is_range
                    else getattr(node.target, "elts", [])[:1]
                    * ("enumerate" in map(name_of, ast.walk(node.iter)))
                )
            keys |= self._keys(map(_without_index, filled), holder)
        return not self._spread(keys).isdisjoint(self._keys(nodes, scope))

    def _was_not_saved(self, path: str, nodes: list[ast.AST], scope: Any) -> bool:
        """Whether it has a sibling with other numbers, or a skipped line would write it."""
        folder, name = os.path.split(path)
        if "." not in name or os.path.exists(path):
            return False
        with suppress(OSError):
            pattern = re.sub(r"\d+", r"\\d+", re.escape(name))
            if any(re.fullmatch(pattern, each) for each in os.listdir(folder or ".")):
                return True
        words = set(re.findall(r"[^\W\d_]+", name))
        for index in self._skipped():
            saving = self._nodes(index)
            if any(isinstance(n, ast.Call) and _SAVING.search(name_of(n.func)) for n in saving):
                texts = self._texts_behind(saving, self._program.statements[index].scope)
                if words <= set(re.findall(r"[^\W\d_]+", " ".join(texts))):
                    return True
                shared = self._keys(saving, self._program.statements[index].scope)
                if any(
                    re.search(r"(?i)path|file|ckpt", name_of(each)) and not _strings(nodes)
                    for each in nodes
                    if name_of(each) != "path" and shared & self._keys([each], scope)
                ):
                    return True
        return False

    def _texts_behind(self, nodes: list[ast.AST], scope: Any) -> set[str]:
        texts, used = _strings(nodes), self._keys(nodes, scope)
        for index in range(len(self._program.statements)):
            if self._stored(index) & used:
                texts |= _strings(self._nodes(index))
        return texts

    def _skipped(self) -> set[int]:
        """What never ran in the cut code: its branches, and the functions that those call."""
        statements, ran = self._program.statements, self._program.ran
        inside = {
            id(n)
            for i in self._cut
            if not isinstance(statements[i].node, (*FUNCTIONS, ast.ClassDef))
            for n in ast.walk(statements[i].node)
        }
        scopes = {
            id(statements[i].scope) for i in self._cut if isinstance(statements[i].scope, FUNCTIONS)
        }
        idle = [i for i in range(len(statements)) if i not in ran]
        found = {i for i in idle if id(statements[i].node) in inside}
        called = {name_of(n.func) for i in found for n in self._nodes(i) if isinstance(n, ast.Call)}
        # An early `return` in a callback skips the rest of it.
        returning = scopes & {
            id(statements[i].scope) for i in self._cut if isinstance(statements[i].node, ast.Return)
        }
        return found | {
            i
            for i in idle
            if getattr(statements[i].scope, "name", None) in called
            or id(statements[i].scope) in returning
        }

    def _unset(self) -> set[Key]:
        return {key for index in self._skipped() for key in self._stored(index)}

    def _nodes(self, index: int) -> list[ast.AST]:
        return list(_own_nodes(self._program.statements[index].node))

    def _stored(self, index: int) -> set[Key]:
        _, node, scope = self._program.statements[index]
        if isinstance(node, ast.Return):
            return {(getattr(scope, "name", ""), None)}
        return self._keys(map(_without_index, filter(_is_stored, _own_nodes(node))), scope)

    def _keys(self, nodes: Iterable[ast.AST], scope: Any) -> set[Key]:
        keys: set[Key] = set()
        for node in nodes:
            if isinstance(node, ast.Name):
                keys.add((node.id, id(scope) if node.id in _locals_of(scope) else None))
            elif isinstance(node, ast.Attribute):
                keys.add((node.attr, None))
        return keys

    def _spread(self, keys: set[Key]) -> set[Key]:
        """Adds what is computed from them, through assignments, results and arguments."""
        statements = self._program.statements
        functions = [each.node for each in statements if isinstance(each.node, FUNCTIONS)]
        flows = []
        for index in self._program.ran_since(self._began or 0):
            nodes, scope = self._nodes(index), statements[index].scope
            read = [each for each in nodes if not _is_stored(each)]
            flows.append((self._keys(read, scope), self._stored(index)))
            for call in (each for each in nodes if isinstance(each, ast.Call)):
                for function in (each for each in functions if each.name == name_of(call.func)):
                    names = [each.arg for each in function.args.args if each.arg != "self"]
                    named = [(each.arg, each.value) for each in call.keywords]
                    for name, value in (*zip(names, call.args), *named):
                        flows.append((self._keys(ast.walk(value), scope), {(name, id(function))}))
        size = -1
        while size != len(keys):
            size = len(keys)
            keys = keys.union(*(made for used, made in flows if not used.isdisjoint(keys)))
        return keys


def _own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """Without the statements inside it."""
    inner = {id(each) for block in blocks_of(statement) for each in block}
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        yield node
        pending += (each for each in ast.iter_child_nodes(node) if id(each) not in inner)


def _locals_of(scope: Any) -> set[str]:
    if not isinstance(scope, FUNCTIONS):
        return set()
    if "locals" not in vars(scope):
        nodes = list(ast.walk(scope))
        names = {each.arg for each in nodes if isinstance(each, ast.arg)}
        names |= {each.id for each in nodes if isinstance(each, ast.Name) and _is_stored(each)}
        shared = (each.names for each in nodes if isinstance(each, ast.Global))
        vars(scope)["locals"] = names.difference(*shared)
    return vars(scope)["locals"]  # type: ignore[no-any-return]


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _without_index(node: ast.AST) -> ast.AST:
    return _without_index(node.value) if isinstance(node, ast.Subscript) else node


def _strings(nodes: Iterable[ast.AST]) -> set[str]:
    values = (vars(node).get("value", vars(node).get("s")) for node in nodes)
    return {value for value in values if isinstance(value, str)}


def _value(node: ast.AST, frame: Any, otherwise: Any = None) -> Any:
    """Only what can be evaluated again without effect."""
    calls = {name_of(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
    if isinstance(node, ast.expr) and calls <= {"join", "format", "str", "len", "Path"}:
        with suppress(Exception):
            code = compile(ast.Expression(node), "", "eval")
            return eval(code, {**frame.f_globals, **frame.f_locals})
    return otherwise
