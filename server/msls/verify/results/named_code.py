"""Finds the code that an error names in words, where no traceback leads to it.

MindSpore itself calls a bprop or an infer function, and rejects some syntax without saying where.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msls.project.source import Source
from msls.rules.finding import Span
from msls.syntax import tree

_CALLED_WRONGLY = re.compile(r"([\w.<>]+)\(\) (?:takes (\d+)|takes|missing)")
_BPROP_PARAMETERS = re.compile(r"parameters? of bprop|Size of bprop func inputs")
_BPROP_RESULT = re.compile(r"'bprop' must|For bprop function|custom function|Grad size")
_UNSUPPORTED = re.compile(r"Unsupported (?:expression|statement) '(\w+)'")


def named_in(message: str, sources: Sequence[Source], is_placed: bool) -> list[Span]:
    """Empty unless the name fits one line only. `is_placed` if the compiler named a line."""
    found = [
        Span(source.path, start, end)
        for source in sources
        for start, end in _matches(message, source, is_placed)
    ]
    by_path = {source.path: source for source in sources}
    lines = {(span.path, by_path[span.path].lines.position(span.start)[0]) for span in found}
    return found[:1] if len(lines) == 1 else []


def _matches(message: str, source: Source, is_placed: bool) -> Iterator[tuple[int, int]]:
    called = _CALLED_WRONGLY.match(message)
    if called and not called[1].endswith("construct"):
        for function in _functions(source, called[1]):
            if not called[2] or len(function.parameters) == int(called[2]):
                node = function if isinstance(function, tree.Lambda) else function.signature
                yield node.start, node.end
    elif _BPROP_PARAMETERS.search(message) or (_BPROP_RESULT.search(message) and not is_placed):
        for function in _functions(source, "bprop"):
            assert isinstance(function, tree.FunctionDef)
            returns = [each for each in function.body if isinstance(each, tree.Return)]
            is_about_result = returns and _BPROP_RESULT.search(message)
            node = returns[-1] if is_about_result else function.signature
            yield node.start, node.end
    elif (unsupported := _UNSUPPORTED.search(message)) and not is_placed:
        yield from _syntax(source, unsupported[1])


def _functions(source: Source, qualified: str) -> Iterator[tree.FunctionDef | tree.Lambda]:
    *owner, name = qualified.split(".")
    nodes = [node for statement in source.module.body for node in tree.walk(statement)]
    classes = [n for n in nodes if isinstance(n, tree.ClassDef) and [n.name.id] == owner[-1:]]
    for node in tree.walk(classes[0]) if classes else nodes:
        if isinstance(node, tree.FunctionDef) and node.name.id == name:
            yield node
        if isinstance(node, tree.Lambda) and name == "<lambda>":
            yield node


def _syntax(source: Source, kind: str) -> Iterator[tuple[int, int]]:
    """Only functions are compiled."""
    functions = (s for s in source.index.scopes() if isinstance(s.node, tree.FunctionDef))
    for node in (node for function in functions for node in function.nodes):
        if _name_in_python(node) == kind:
            number = source.lines.position(node.start)[0]
            line, start = source.lines.line(number), source.lines.starts[number]
            yield start + len(line) - len(line.lstrip()), start + len(line.rstrip())


def _name_in_python(node: tree.Node) -> str:
    """MindSpore uses the names of Python's own tree."""
    if isinstance(node, tree.Keyword):
        return node.word.title()
    if isinstance(node, tree.Display):
        return node.kind.title()
    if isinstance(node, tree.Comprehension):
        return "GeneratorExp" if node.kind == "generator" else f"{node.kind.title()}Comp"
    if isinstance(node, tree.Assign) and node.annotation:
        return "AnnAssign"
    if isinstance(node, tree.Yield) and node.delegates:
        return "YieldFrom"
    return "NamedExpr" if isinstance(node, tree.Walrus) else type(node).__name__
