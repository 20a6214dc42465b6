"""Finds the lines that a log names, in scripts and notebooks."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from pathlib import Path, PurePath, PureWindowsPath
from typing import NamedTuple

from msls.engine.locations import locate_in
from msls.knowledge.logs import LogFrame
from msls.project.discovery import NOTEBOOK_SUFFIX, normalised
from msls.project.files import Files
from msls.project.source import Source
from msls.rules.finding import Span
from msls.syntax import tree
from msls.text.lines import LineIndex, line_end

_CELL = re.compile(r"In\[\d+\]|.*[/\\]ipykernel_\d+[/\\]\d+\.py")
_MAX_NEIGHBOURS = 40


class Place(NamedTuple):
    """`named` is how the log spells the file, and `path` is given if that is at hand.

    In a notebook, `line` counts within the `cell`. `span` is the line, in the file at hand.
    """

    named: str
    line: int
    path: Path | None
    text: str | None
    cell: int | None = None
    span: Span | None = None

    def labelled(self, file: str) -> str:
        return (
            f"{file}:{self.line}" if self.cell is None else f"{file}:cell {self.cell}:{self.line}"
        )


def place_at(source: Source, offset: int) -> Place:
    at = locate_in(source, Span(source.path, offset, offset))
    start = offset - at.column + len(at.text) - len(at.text.lstrip())
    span = Span(source.path, start, line_end(source.text, offset))
    return Place(source.path.name, at.line + 1, source.path, at.text.strip(), at.cell, span)


def statement_at(source: Source, line: Span) -> Span:
    """The line, and the rest of its statement if that has no block."""
    holders = [
        node
        for root in source.module.body
        if root.start <= line.start < root.end
        for node in tree.walk(root)
        if isinstance(node, (tree.Assign, tree.AugmentedAssign, tree.Evaluate, tree.Return))
        if node.start <= line.start < node.end
    ]
    return Span(line.path, holders[-1].start, max(holders[-1].end, line.end)) if holders else line


class Finder:
    """`folders` say where to look. A file counts only if it has the line that the log quotes."""

    def __init__(self, files: Files, folders: Sequence[Path]) -> None:
        self._files = files
        self._folders = list(dict.fromkeys(folders))
        self._cells: dict[str, tuple[Source, int, str]] = {}

    def places(self, frames: Sequence[LogFrame]) -> list[Place]:
        # A frame that quotes its line shows which cell is meant by those that do not.
        found = {each: self._place(each) for each in sorted(frames, key=lambda f: not f.quoted)}
        return [found[frame] for frame in frames]

    def neighbours(self, suffix: str) -> list[Source]:
        """The files of this kind that lie in the folders themselves."""
        paths = [path for path in self._files.buffers if path.suffix == suffix]
        for folder in self._folders:
            paths += sorted(folder.glob(f"*{suffix}")) if os.access(folder, os.R_OK) else ()
        sources = map(self._files.source, islice(dict.fromkeys(paths), _MAX_NEIGHBOURS))
        return [source for source in sources if source]

    @cached_property
    def _notebooks(self) -> list[Source]:
        return self.neighbours(NOTEBOOK_SUFFIX)

    def _place(self, frame: LogFrame) -> Place:
        found = self._in_notebook(frame) if _CELL.fullmatch(frame.path) else self._in_script(frame)
        if found is None:
            return Place(frame.path, frame.line, None, frame.quoted or None)
        return place_at(*found)._replace(named=frame.path)

    def _in_script(self, frame: LogFrame) -> tuple[Source, int] | None:
        for source in self._scripts(frame.path):
            if (offset := _line_in(source.lines, frame)) is not None:
                return source, offset
        return None

    def _scripts(self, named: str) -> Iterator[Source]:
        """A log often comes from another machine, so ever shorter tails of its path are tried."""
        parts = PureWindowsPath(named).parts if "\\" in named else PurePath(named).parts
        for start, folder in product(range(len(parts)), self._folders) if "\0" not in named else ():
            path = normalised(folder.joinpath(*parts[start:]))
            if path.suffix == ".py" and (source := self._files.source(path)):
                yield source

    def _in_notebook(self, frame: LogFrame) -> tuple[Source, int] | None:
        """A log counts cells as they were run, so a cell is known only by its text."""
        if frame.path not in self._cells and frame.quoted:
            cells = [
                (source, cell.start, cell.text)
                for source in self._notebooks
                for cell in source.cells
                if _has_line(LineIndex(cell.text), frame.line, frame.quoted)
            ]
            known = {source for source, *_ in self._cells.values()}
            cells = [cell for cell in cells if cell[0] in known] or cells
            if len(cells) == 1:
                self._cells[frame.path] = cells[0]
        if frame.path not in self._cells:
            return None
        source, start, text = self._cells[frame.path]
        offset = _line_in(LineIndex(text), frame)
        return None if offset is None else (source, start + offset)


def _has_line(lines: LineIndex, number: int, quoted: str) -> bool:
    if not 0 < number <= len(lines.starts):
        return False
    return not quoted or _essence(lines.line(number - 1)) == _essence(quoted)


def _essence(line: str) -> str:
    """What is left however a console has spelt the characters beyond ASCII."""
    return re.sub(r"\\[xu][0-9a-f]{2,4}|[^!-~]|\?", "", line.partition("#")[0])


def _line_in(lines: LineIndex, frame: LogFrame) -> int | None:
    """Its offset. A line that has moved since the run is found if there is only one like it."""
    if _has_line(lines, frame.line, frame.quoted):
        return lines.starts[frame.line - 1]
    numbers = range(len(lines.starts)) if frame.quoted else ()
    moved = [n for n in numbers if lines.line(n).strip() == frame.quoted]
    return lines.starts[moved[0]] if len(moved) == 1 else None
