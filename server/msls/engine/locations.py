"""Where a span is, in lines and columns."""

from __future__ import annotations

from typing import NamedTuple

from msls.project.files import Files
from msls.project.source import Source
from msls.rules.finding import Span
from msls.text.cells import cell_at
from msls.text.language import Text
from msls.text.lines import LineIndex

_IN_CELL = Text("cell {cell}, line {line}: {message}", "单元格 {cell} 第 {line} 行：{message}")


class Location(NamedTuple):
    """Lines and columns count from 0, in code points. `text` is that of the first line.

    In a notebook, lines are those of the `cell`, which counts from 1.
    """

    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    cell: int | None = None

    def naming_cell(self, message: Text) -> Text:
        """For a reader that can point at a notebook, but not into it."""
        if self.cell is None:
            return message
        return _IN_CELL.format(cell=self.cell, line=self.line + 1, message=message)


def locate(files: Files, span: Span) -> Location:
    source = files.source(span.path)
    if source is None:
        # A file that cannot be decoded has no offsets, so its span holds a line number.
        return Location(span.start, 0, span.end, 0, "")
    return locate_in(source, span)


def locate_in(source: Source, span: Span) -> Location:
    cell = cell_at(source.cells, span.start) if source.cells else None
    lines, base = (LineIndex(cell.text), cell.start) if cell else (source.lines, 0)
    start, end = (min(offset - base, len(lines.text)) for offset in (span.start, span.end))
    line, column = lines.position(start)
    number = cell.number if cell else None
    return Location(line, column, *lines.position(end), lines.line(line), number)
