"""What a run found, as plain data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from msls.engine.target import Target
from msls.rules.finding import Finding, Span
from msls.text.language import Text

# How many batches a rehearsal's pass has, unless the user says.
DEFAULT_STEPS = 2


class Need(Enum):
    """What the user can give, so that a run can be done."""

    CELL_ARGUMENTS = auto()
    CELL_INPUTS = auto()
    SCRIPT_ARGUMENTS = auto()
    CONSENT = auto()


class Status(Enum):
    """From best to worst. Only a step can be skipped."""

    SKIPPED = "skipped"
    PASSED = "passed"
    UNAVAILABLE = "unavailable"
    TIMEOUT = "timeout"
    FAILED = "failed"
    CRASHED = "crashed"

    @property
    def is_fault(self) -> bool:
        return self in (Status.TIMEOUT, Status.FAILED, Status.CRASHED)


class Step(NamedTuple):
    """A step that does not `count` ran in a mode that the project does not use."""

    name: str
    mode: str | None
    status: Status
    detail: Text | None = None
    counts: bool = True


class Fault(NamedTuple):
    """`trail` has the other lines that led to it. `rules` are those that its message points to."""

    finding: Finding
    step: str
    trail: tuple[Span, ...] = ()
    rules: tuple[str, ...] = ()


class Cut(NamedTuple):
    """So many "epochs", "steps" or "batches" `ran`, of a `total` that may not be known."""

    span: Span
    unit: str
    ran: int
    total: int | None


@dataclass
class Rehearsal:
    steps: int
    cuts: list[Cut] = field(default_factory=list)
    # The checks that failed for want of training, and were passed over.
    waived: list[Span] = field(default_factory=list)
    # Not known if the process died.
    never_ran: list[Span] | None = None
    # Where the cuts themselves made it fail.
    stopped_at: Span | None = None


@dataclass
class Outcome:
    target: Target
    device: str | None = None
    mindspore: str | None = None
    host: str | None = None
    steps: list[Step] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    # The static findings that the run reproduced.
    confirmed: list[Finding] = field(default_factory=list)
    # Why it could not run.
    reason: Text | None = None
    needs: Need | None = None
    notes: list[Text] = field(default_factory=list)
    log: str = ""
    rehearsal: Rehearsal | None = None
    # Of the code that ran. The result holds only while it is the same.
    digests: dict[Path, str] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        found = [step.status for step in self.steps if step.counts]
        found.append(Status.PASSED if self.reason is None else Status.UNAVAILABLE)
        return max(found, key=list(Status).index)

    @property
    def findings(self) -> list[Finding]:
        return [fault.finding for fault in self.faults]

    def holds(self, digest_of: Callable[[Path], str | None]) -> bool:
        return all(digest_of(path) == digest for path, digest in self.digests.items())

    def note(self, text: Text) -> None:
        if text not in self.notes:
            self.notes.append(text)


class UnavailableError(Exception):
    """The run could not be done, which says nothing of the user's code."""

    def __init__(self, reason: Text, log: str = "", needs: Need | None = None) -> None:
        super().__init__(reason.en)
        self.reason = reason
        self.log = log
        self.needs = needs


class CancelledError(Exception):
    pass
