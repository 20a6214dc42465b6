"""Finds the user's line behind an error, a crash or a hang."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msls.engine.locations import locate
from msls.knowledge.logs import graph_frames
from msls.project.discovery import normalised
from msls.project.files import Files
from msls.project.source import Source
from msls.rules.finding import Span
from msls.syntax import tree
from msls.verify.record import Record

_STACK_FRAME = re.compile(r'File "(.+)", line (\d+) in ')
_CALLED_WRONGLY = re.compile(r"([\w.<>]+)\(\) (?:takes|missing)")


class Locator:
    def __init__(self, files: Files, record: Record) -> None:
        self._files = files
        self._record = record

    def _source(self, path: str) -> Source | None:
        original = self._record.original(path)
        return self._files.source(normalised(original)) if original else None

    def line(self, at: Sequence[Any] | None) -> Span | None:
        """`at` is a path in the mirror and a line. The span leaves out indentation and comment."""
        source = self._source(at[0]) if at and at[1] else None
        if at is None or source is None or not 0 < at[1] <= len(source.lines.starts):
            return None
        text, start = source.lines.line(at[1] - 1), source.lines.starts[at[1] - 1]
        code = re.sub(r"""\s+#[^"']*$""", "", text).rstrip()
        return Span(source.path, start + len(code) - len(code.lstrip()), start + len(code))

    def name(self, span: Span) -> str:
        return f"{span.path.name}:{locate(self._files, span).line + 1}"

    def _lines(self, frames: Iterable[Sequence[Any]]) -> list[Span]:
        return [span for span in map(self.line, frames) if span]

    def of_stack(self) -> list[Span]:
        """The lines that were running when the process ended, outermost first."""
        threads = self._record.stack.strip().split("\n\n")
        threads.sort(key=lambda thread: "Current thread" not in thread)
        found = (
            self._lines((_unescaped(p), int(n)) for p, n in _STACK_FRAME.findall(t))
            for t in threads
        )
        return next(filter(None, found), [])[::-1]

    def of_error(self, error: dict[str, Any]) -> list[Span]:
        """The lines that led to an error. The last is the one to blame."""
        trail = self._lines(error["frames"])
        # MindSpore 2.0 prints where compiling failed, and leaves it out of the exception.
        logged = self._record.log.rpartition("The function call stack")
        compiled = self._in_graph(error["message"]) or self._in_graph(logged[1] and logged[2])
        return list(dict.fromkeys((trail + compiled + self._named(error, trail))[::-1]))[::-1]

    def _in_graph(self, text: str) -> list[Span]:
        found = []
        for frame in graph_frames(text):
            source = self._source(str(frame.path))
            span = self.line((str(frame.path), frame.line))
            if source is None or span is None:
                continue
            if frame.column is not None and frame.end_column is not None:
                line = source.lines.line(frame.line - 1)
                if frame.end_line in (None, frame.line) and line.isascii():
                    start = source.lines.offset(frame.line - 1, frame.column)
                    end = source.lines.offset(frame.line - 1, frame.end_column)
                    is_within = span.start <= start < end <= span.end
                    span = Span(span.path, start, end) if is_within else span
            found.append(span)
        return found

    def _named(self, error: dict[str, Any], trail: list[Span]) -> list[Span]:
        """A function that MindSpore itself calls, such as a bprop, is in no traceback."""
        frames = error["frames"]
        if frames and self._source(frames[-1][0]):
            return []
        message = error["message"].partition("-----")[0]
        called = _CALLED_WRONGLY.match(message)
        name = called[1] if called else None
        if name is None and re.search(r"\bbprop\b|custom function|[Gg]rad size", message):
            name = "bprop"
        if name is None or name.endswith("construct"):
            return []
        *owner, name = name.split(".")
        paths = dict.fromkeys([Path(self._record.job["path"]), *(span.path for span in trail)])
        found = [
            span
            for source in map(self._files.source, paths)
            if source
            for span in _functions(source, owner[-1] if owner else None, name, bool(called))
        ]
        return found if len(found) == 1 else []


def _unescaped(path: str) -> str:
    """faulthandler writes ASCII only."""
    return re.sub(
        r"\\(?:x(\w\w)|u(\w{4})|U(\w{8}))", lambda m: chr(int(m[m.lastindex or 1], 16)), path
    )


def _functions(source: Source, owner: str | None, name: str, by_signature: bool) -> list[Span]:
    nodes = [node for statement in source.module.body for node in tree.walk(statement)]
    owners = [n for n in nodes if isinstance(n, tree.ClassDef) and n.name.id == owner]
    found: list[tree.Node] = []
    for node in tree.walk(owners[0]) if owners else nodes:
        if isinstance(node, tree.FunctionDef) and node.name.id == name:
            returns = [n for n in node.body if isinstance(n, tree.Return)]
            found.append(returns[-1] if returns and not by_signature else node.signature)
        elif isinstance(node, tree.Lambda) and name == "<lambda>":
            found.append(node)
    return [Span(source.path, node.start, node.end) for node in found]
