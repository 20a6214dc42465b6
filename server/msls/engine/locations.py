"""Where a span is, in lines and columns."""

from __future__ import annotations

from typing import NamedTuple

from msls.project.files import Files, read_bytes
from msls.project.source import Source
from msls.rules.finding import Span
from msls.text.cells import cell_at
from msls.text.ipynb import code_cells, offset_in_source, source_spans
from msls.text.language import Text, UserError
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


def place_name(files: Files, span: Span, file: str | None = None) -> str:
    """Such as `net.py:9` or `book.ipynb:cell 2:1`. `file` is what to call the file."""
    at = locate(files, span)
    cell = f":cell {at.cell}" if at.cell else ""
    return f"{file or span.path.name}{cell}:{at.line + 1}"


def locate_in_file(files: Files, span: Span) -> Location:
    """As `locate`, but in a notebook the place is that in its JSON."""
    source = files.source(span.path)
    if source is None or not source.cells:
        return locate(files, span)
    if (notebook := source.derived(_notebook_of)) is None:
        return Location(0, 0, 0, 0, "")
    (lines, spans), cell = notebook, cell_at(source.cells, span.start)
    start, end = (
        offset_in_source(lines.text, spans[cell.number], min(offset, cell.end) - cell.start, is_end)
        for offset, is_end in ((span.start, False), (span.end, span.end > span.start))
    )
    return Location(*lines.position(start), *lines.position(end), "")


def _notebook_of(source: Source) -> tuple[LineIndex, dict[int, tuple[int, int]]] | None:
    """The file, and where each cell's source is in it. None if it has changed since it was read."""
    try:
        data = read_bytes(source.path)
        if code_cells(data) != [(cell.number, cell.text) for cell in source.cells]:
            return None
    except UserError:
        return None
    text = data.decode("utf-8-sig")
    return LineIndex(text), source_spans(text, [cell.number for cell in source.cells])


def locate_in(source: Source, span: Span) -> Location:
    cell = cell_at(source.cells, span.start) if source.cells else None
    lines, base = (LineIndex(cell.text), cell.start) if cell else (source.lines, 0)
    start, end = (min(offset - base, len(lines.text)) for offset in (span.start, span.end))
    line, column = lines.position(start)
    number = cell.number if cell else None
    return Location(line, column, *lines.position(end), lines.line(line), number)
