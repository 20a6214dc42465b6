"""What features show in a document. Offsets are those of its `Source`, notebooks included."""

from __future__ import annotations

from typing import NamedTuple


class Hover(NamedTuple):
    start: int
    end: int
    markdown: str


class Lens(NamedTuple):
    offset: int
    title: str
    command: str
    argument: dict[str, str]


class Hint(NamedTuple):
    offset: int
    label: str
    tooltip: str
