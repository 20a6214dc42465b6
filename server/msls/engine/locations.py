"""Where a span is, in lines and columns."""

from __future__ import annotations

from typing import NamedTuple

from msls.project.files import Files
from msls.rules.finding import Span


class Location(NamedTuple):
    """Lines and columns count from 0, in code points. `text` is that of the first line."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


def locate(files: Files, span: Span) -> Location:
    source = files.source(span.path)
    if source is None:
        # A file that cannot be decoded has no offsets, so its span holds a line number.
        return Location(span.start, 0, span.end, 0, "")
    line, column = source.lines.position(span.start)
    return Location(line, column, *source.lines.position(span.end), source.lines.line(line))
