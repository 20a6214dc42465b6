"""Replacements of spans of a text."""

from __future__ import annotations

from collections.abc import Iterable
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
