"""Offsets to lines and columns. Offsets count code points."""

from __future__ import annotations

import re
from bisect import bisect_right

# Not str.splitlines: neither Python nor LSP ends a line at a form feed or U+2028.
LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_INDENT = re.compile(r"[ \t]*")


class LineIndex:
    """Lines and columns here count from 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *(match.end() for match in LINE_END.finditer(text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.starts, offset) - 1
        return line, offset - self.starts[line]

    def offset(self, line: int, column: int) -> int:
        if line >= len(self.starts):
            return len(self.text)
        return self.starts[line] + min(column, len(self.line(line)))

    def line(self, line: int) -> str:
        """The text of a line, without its line end."""
        end = self.starts[line + 1] if line + 1 < len(self.starts) else len(self.text)
        return self.text[self.starts[line] : end].rstrip("\r\n")


def lines_of(text: str) -> list[str]:
    """Each with its line end."""
    return _LINE.findall(text)


def line_start(text: str, offset: int) -> int:
    after_newline = text.rfind("\n", 0, offset) + 1
    return max(after_newline, text.rfind("\r", after_newline, offset) + 1)


def line_end(text: str, offset: int) -> int:
    """The offset of the line end that follows `offset`, or the end of the text."""
    match = LINE_END.search(text, offset)
    return match.start() if match else len(text)


def indentation_at(text: str, offset: int) -> str:
    match = _INDENT.match(text, line_start(text, offset))
    return match.group() if match else ""


def newline_at(text: str, offset: int) -> str:
    """The line end in use at `offset`, so that inserted lines match their neighbours."""
    match = LINE_END.search(text, offset) or LINE_END.search(text)
    return match.group() if match else "\n"
