"""Text in columns of a fixed-width font."""

from __future__ import annotations

import unicodedata
from collections.abc import Container, Sequence


def width_of(text: str) -> int:
    """In terminal cells: a Chinese character takes two."""
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def aligned(rows: Sequence[Sequence[str]], flush_right: Container[int] = ()) -> list[str]:
    """A line for each row. `flush_right` has the numbers of columns."""
    widths = [max(map(width_of, column)) for column in zip(*rows)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - width_of(cell))
        return gap + cell if column in flush_right else cell + gap

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in rows]
