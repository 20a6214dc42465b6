"""What features show in a document. Offsets are those of its `Source`, notebooks included."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Hover(NamedTuple):
    start: int
    end: int
    markdown: str


class Lens(NamedTuple):
    """With no command, it is a mere label."""

    offset: int
    title: str
    command: str = ""
    argument: Mapping[str, object] | None = None


class Hint(NamedTuple):
    offset: int
    label: str
    tooltip: str | None = None
