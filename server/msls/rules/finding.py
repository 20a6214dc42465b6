"""A finding as plain data. Offsets count code points."""

from __future__ import annotations

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from msls.fixes.steps import Step, edits_of
from msls.text.edits import Edit
from msls.text.language import Text


class Severity(IntEnum):
    INFORMATION = 0
    WARNING = 1
    ERROR = 2

    @property
    def label(self) -> str:
        return self.name.lower()


class Span(NamedTuple):
    path: Path
    start: int
    end: int

    def contains(self, other: Span) -> bool:
        return self.path == other.path and self.start <= other.start and other.end <= self.end


class Related(NamedTuple):
    span: Span
    message: Text


class OfferedFix(NamedTuple):
    """The steps are in the finding's own file, or else in `path`, where a setting is written."""

    title: Text
    safe: bool
    steps: tuple[Step, ...]
    path: Path | None = None

    @property
    def edits(self) -> tuple[Edit, ...]:
        """Built now, which may load libcst."""
        return edits_of(self.steps)


class Finding(NamedTuple):
    """A `provisional` finding rests on how code might be called, and yields to a real call."""

    span: Span
    code: str
    severity: Severity
    message: Text
    related: tuple[Related, ...] = ()
    fixes: tuple[OfferedFix, ...] = ()
    provisional: bool = False
    # The code raises, whatever has lowered the severity. So it may hide the faults after it.
    raises: bool = False

    def outranks(self, other: Finding) -> bool:
        """Of two findings of one rule at one place, whether this is the one to show."""
        return (self.severity, not self.provisional) > (other.severity, not other.provisional)
