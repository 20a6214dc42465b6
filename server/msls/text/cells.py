"""A notebook's code cells as one Python program.

IPython's own syntax is overwritten with Python of the same length, so an offset in the program is
also one in the cell.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msls.text.edits import Edit
from msls.text.lines import lines_of

# Two line ends, so that a line added after a cell's last is not taken for the next cell's first.
SEPARATOR = "\n\n"

_CELL_MAGIC = re.compile(r"%%(\w*)")
RUNS_ITS_BODY = frozenset("time timeit capture prun debug".split())
_TIMED = re.compile(r"%time(?=[ \t]+(?![-%!#\s]|(?:for|while|if|with|try|def|class|async)\b))")
_ESCAPE = re.compile(
    r"(?:[\w.,()\[\]* \t]+=[ \t]*(?=!|%\w))?(?P<escape>[%!?]"
    r"|[\w.*]+\?\??\s*$"
    # These work without their percent sign too.
    r"|(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv|env|run|matplotlib|load_ext)[ \t]+"
    r"(?!(?:if|in|is|or|and|not)\b)(?:[\w~$'\"]|[-./]+[\w./]|\.+\s*$))"
)
_STRING_OR_COMMENT = re.compile(
    r"""(?s)#[^\r\n]*|("{3}|'{3})(?:\\.|[^\\])*?(?:\1|(?P<open>\Z))|(["'])(?:\\.|[^\\\r\n])*?\3"""
)


class Cell(NamedTuple):
    """`number` counts from 1 over all of the notebook's cells. `text` is as the user wrote it."""

    number: int
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Escape(NamedTuple):
    """IPython's own syntax, from `column` of the line `start` up to the line `end`."""

    start: int
    end: int
    column: int


def laid_out(texts: Iterable[tuple[int, str]]) -> tuple[Cell, ...]:
    cells: list[Cell] = []
    for number, text in texts:
        cells.append(Cell(number, cells[-1].end + len(SEPARATOR) if cells else 0, text))
    return tuple(cells)


def cell_at(cells: Sequence[Cell], offset: int) -> Cell:
    return cells[max(bisect_right([cell.start for cell in cells], offset) - 1, 0)]


def edit_in_cell(cells: Sequence[Cell], edit: Edit) -> tuple[Cell, Edit] | None:
    """An edit of the program as one of a cell. None if it reaches into the next."""
    cell = cell_at(cells, edit.start)
    if edit.end > cell.end + len(SEPARATOR):
        return None
    text = edit.text
    if edit.end > cell.end:
        # The edit counts on a last line end, which the cell does not have.
        text = re.sub(r"\r?\n\Z", "", text)
        text = "\n" + text if text and edit.start > cell.end else text
    start, end = (min(offset, cell.end) - cell.start for offset in (edit.start, edit.end))
    return cell, Edit(start, end, text)


def first_code_line(lines: Sequence[str]) -> int | None:
    return next((n for n, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), None)


def escapes_in(lines: Sequence[str]) -> Iterator[Escape]:
    statement = ""
    number = 0
    while number < len(lines):
        line, first = lines[number], number
        number += 1
        indent = len(line) - len(line.lstrip(" \t"))
        escape = _ESCAPE.match(line, indent)
        if not escape or _is_unfinished(statement):
            statement += line
            continue
        statement = ""
        if not _TIMED.match(line, indent):
            while number < len(lines) and lines[number - 1].rstrip("\r\n").endswith("\\"):
                number += 1
        yield Escape(first, number, escape.start("escape"))


def as_python(cell: str) -> str:
    lines = lines_of(cell)
    number = first_code_line(lines)
    first = "" if number is None else lines[number]
    magic = _CELL_MAGIC.match(first)
    # IPython dedents an indented cell. Here it would join the last block of the cell before.
    if (magic and magic[1] not in RUNS_ITS_BODY) or first[:1].isspace():
        return "".join(map(_commented, lines))
    masked = list(lines)
    for start, end, column in escapes_in(lines):
        masked[start] = _without_escape(lines[start], column)
        masked[start + 1 : end] = map(_commented, lines[start + 1 : end])
    return "".join(masked)


def _commented(line: str) -> str:
    return "#" + line[1:] if line.strip() else line


def _without_escape(line: str, at: int) -> str:
    """What is left is an unknown value, which also keeps a block from being empty."""
    if _TIMED.match(line, at):
        return line[:at] + ("     " if line[:at].strip() else "pass;") + line[at + len("%time") :]
    length = len(line.rstrip("\r\n")) - at
    return line[:at] + "_#"[:length] + line[at + min(length, 2) :]


def _is_unfinished(code: str) -> bool:
    """Whether the next line continues a string, a bracket or a backslash."""
    bare = _STRING_OR_COMMENT.sub(lambda m: "" if m["open"] is None else "(", code)
    depth = sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
    return depth > 0 or bare.rstrip("\r\n").endswith("\\")
