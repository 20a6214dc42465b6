"""Finds the user's line behind an error, a crash or a hang."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from msls.engine.locations import place_name
from msls.knowledge.logs import graph_frames
from msls.project.discovery import normalised
from msls.project.files import Files
from msls.project.source import Source
from msls.rules.finding import Span
from msls.text.cells import cell_at
from msls.verify.results.named_code import named_in
from msls.verify.results.record import Record

_MAX_SEARCHED_FILES = 100
_STACK_FRAME = re.compile(r'File "(.+)", line (\d+) in ')
_LOGGED_STACK = re.compile("The function call stack|The Traceback of Net Construct Code")


class Locator:
    """`twin` is the same job in PyNative mode."""

    def __init__(self, files: Files, record: Record, twin: Record | None = None) -> None:
        self._twin = twin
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
        if source.cells:
            # As the user wrote it, with IPython's syntax.
            cell = cell_at(source.cells, start)
            text = cell.text[start - cell.start :][: len(text)]
        code = re.sub(r"""\s+#[^"']*$""", "", text).rstrip()
        return Span(source.path, start + len(code) - len(code.lstrip()), start + len(code))

    def name(self, span: Span) -> str:
        return place_name(self._files, span)

    def stretches(self, path: str, first: int, last: int) -> list[Span]:
        """Some lines of a file in the mirror. In a notebook, there is a span for each cell."""
        source, start, end = self._source(path), self.line((path, first)), self.line((path, last))
        if source is None or start is None or end is None:
            return []
        bounds = [(cell.start, cell.start + len(cell.text.rstrip())) for cell in source.cells]
        clipped = ((max(a, start.start), min(b, end.end)) for a, b in bounds or [(0, end.end)])
        return [Span(source.path, a, b) for a, b in clipped if a < b]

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
        compiled = self._compiled(error)
        named = [] if self._is_from_user(error) else self._named(error, trail, bool(compiled))
        inner = compiled + named or self._in_twin(error, trail)
        return list(dict.fromkeys((trail + inner)[::-1]))[::-1]

    def lacks_a_line(self, error: dict[str, Any]) -> bool:
        """Whether it came out of a compiled graph, and names only the call that ran the graph."""
        ran_a_graph = re.search(
            r"in (?:compile|compile_and_run|_exec_pip)$", error["traceback"], re.M
        )
        if not ran_a_graph or self._is_from_user(error):
            return False
        return not self._compiled(error) and not self._named(error, self._lines(error["frames"]))

    def _is_from_user(self, error: dict[str, Any]) -> bool:
        return bool(error["frames"] and self._record.original(error["frames"][-1][0]))

    def _compiled(self, error: dict[str, Any]) -> list[Span]:
        # Some errors, and all on MindSpore 2.0, have their place only in what was printed.
        *before, logged = _LOGGED_STACK.split(self._record.log)
        is_logged = before and not self._is_from_user(error) and "compile" in error["traceback"]
        return self._in_graph(error["message"]) or self._in_graph(logged if is_logged else "")

    def _in_twin(self, error: dict[str, Any], trail: list[Span]) -> list[Span]:
        """A kernel that fails in a graph names no line, but in PyNative mode it does."""
        if self._twin is None or not self.lacks_a_line(error):
            return []
        step = next(name for name, end in self._record.ends.items() if end.get("error") is error)
        twin_error = self._twin.ends.get(step, {}).get("error")
        found = Locator(self._files, self._twin).of_error(twin_error) if twin_error else []
        return found[len(trail) :] if found[: len(trail)] == trail else []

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

    def _named(
        self, error: dict[str, Any], trail: list[Span], is_placed: bool = False
    ) -> list[Span]:
        message = error["message"].partition("-----")[0]
        nearest = dict.fromkeys([self._record.code[0], *(span.path for span in trail)])
        for paths in (nearest, self._record.code[:_MAX_SEARCHED_FILES]):
            sources = list(filter(None, map(self._files.source, paths)))
            if found := named_in(message, sources, is_placed):
                return found
        return []


def _unescaped(path: str) -> str:
    """faulthandler writes ASCII only."""
    return re.sub(
        r"\\(?:x(\w\w)|u(\w{4})|U(\w{8}))", lambda m: chr(int(m[m.lastindex or 1], 16)), path
    )
