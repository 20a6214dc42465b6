"""Replacements of spans of a text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    def collides_with(self, other: Edit) -> bool:
        """Whether the order of the two matters. Equal edits, such as one import, merge."""
        if self == other:
            return False
        return self.start == other.start or (self.start < other.end and other.start < self.end)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces = []
    done = 0
    for edit in sorted(set(edits)):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])


def span_after(edits: Sequence[Edit], start: int, end: int) -> tuple[int, int]:
    """Where a span lies after the sorted edits. It takes in what they write at its ends."""
    new_start, new_end, shift = start, end, 0
    for edit in edits:
        growth = len(edit.text) - (edit.end - edit.start)
        if edit.start < start:
            new_start = start + shift + growth if edit.end <= start else edit.start + shift
        if edit.start < end or edit.end == end:
            new_end = max(end, edit.end) + shift + growth
        shift += growth
    return new_start, new_end


def span_before(edits: Sequence[Edit], start: int, end: int) -> tuple[int, int]:
    """Where a span of the edited text lay. What was written stands for what it replaced."""
    old_start, old_end, shift = start, end, 0
    for edit in edits:
        first = edit.start + shift
        last = first + len(edit.text)
        shift = last - edit.end
        if first <= start:
            old_start = start - shift if last <= start else edit.start
        if first < end:
            old_end = end - shift if last <= end else edit.end
    return old_start, old_end
