"""Picks the finding that is behind a failure. Its place and its subject must both fit the log."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum

from msls.knowledge.logs import Failure, Reading, Topic, suspects
from msls.knowledge.logs.jargon import plain
from msls.rules.finding import Finding, Severity, Span

_WRONG_ARGUMENT = Topic.TYPE | Topic.VALUE
# How the faults of each rule show in a log. The first pattern that matches the code counts.
_SHOWS_AS = (
    # These run and are wrong, or are about msls itself.
    (r"00[2-4]|31[123]|46[13]|51[25]|65[34]|66[67]|673|708|72[56]|873", Topic.NONE),
    (r"105|522", Topic.GRADIENT | Topic.SHAPE | Topic.DTYPE),
    (r"209|357|70[69]|71[0-3]|72[238]|751|852", _WRONG_ARGUMENT | Topic.NAME | Topic.ARGUMENTS),
    (r"1..|2..|318|8[0-4].", Topic.GRADIENT | Topic.ARGUMENTS | Topic.TYPE | Topic.NAME),
    (r"351|70[34]|715|75[56]", Topic.ARGUMENTS | Topic.TYPE),
    (r"320", Topic.COMPILING | Topic.NAME | Topic.ARGUMENTS | Topic.TYPE | Topic.SHAPE),
    (r"3..", Topic.COMPILING | Topic.NAME | Topic.TYPE),
    (r"4[01].", Topic.GRADIENT | Topic.COMPILING | Topic.SHAPE | _WRONG_ARGUMENT),
    (r"4..", Topic.PIPELINE | Topic.NAME | Topic.ARGUMENTS | _WRONG_ARGUMENT),
    (r"5..|72[47]|753", Topic.SHAPE | Topic.VALUE),
    (r"60.|707|754", Topic.DTYPE | Topic.TYPE),
    (r"670", Topic.DTYPE | Topic.SHAPE),
    (r"6..", _WRONG_ARGUMENT | Topic.SHAPE | Topic.ARGUMENTS | Topic.NAME | Topic.COMPILING),
    (r"70[12]|714|851", Topic.NAME),
    (r"705|721|752", _WRONG_ARGUMENT),
    (r"8..", Topic.CHECKPOINT | Topic.NAME | Topic.COMPILING | Topic.ARGUMENTS | _WRONG_ARGUMENT),
)
_COMMON_WORDS = frozenset(
    "the and for but got not must should with this that are has have than from one was its can "
    "input inputs argument type value tensor shape error mindspore".split()
)


class Nearness(IntEnum):
    ELSEWHERE = 0
    # On a statement of the traceback, or with a note that points at one.
    ON_THE_WAY = 1
    AT_THE_FAILURE = 2


def _shows_as(code: str) -> Topic:
    found = (topic for pattern, topic in _SHOWS_AS if re.fullmatch(pattern, code[2:]))
    return next(found, ~Topic.SURROUNDINGS)


def _words(text: str) -> set[str]:
    """Numbers and names. 0 and 1 are in too many messages to tell them apart."""
    found = re.findall(r"[a-z_][a-z\d_]{2,}|\d{2,}|[2-9]", text.lower())
    return set(found) - _COMMON_WORDS


def _overlaps(one: Span, other: Span) -> bool:
    return one.path == other.path and one.start <= other.end and other.start <= one.end


def _nearness(finding: Finding, statements: Sequence[Span | None]) -> Nearness:
    if statements and statements[0] and _overlaps(finding.span, statements[0]):
        return Nearness.AT_THE_FAILURE
    spans = (finding.span, *(note.span for note in finding.related))
    is_near = any(_overlaps(span, each) for span in spans for each in statements if each)
    return Nearness.ON_THE_WAY if is_near else Nearness.ELSEWHERE


def behind(
    failure: Failure,
    reading: Reading | None,
    findings: Iterable[Finding],
    statements: Sequence[Span | None],
    surfaces_late: bool,
) -> Finding | None:
    """`statements` are those of the user's frames, nearest first; None if one is not at hand.

    A failure `surfaces_late` if the traceback shows where it was noticed, not where it was made.
    """
    if failure.kind in ("KeyboardInterrupt", "SystemExit") or not (failure.kind or reading):
        return None
    said = _words(plain(failure.message[:600], limit=600))
    named = {reading.rule if reading else None, *suspects(failure)}
    ranked = []
    for finding in findings:
        shows_as, nearness = _shows_as(finding.code), _nearness(finding, statements)
        is_named = finding.code in named
        fits = is_named or bool(reading and reading.topic & shows_as)
        shared = len(said & _words(finding.message.en))
        is_sure = finding.severity is Severity.ERROR
        if not shows_as or (reading and reading.topic and not fits):
            continue
        if reading and reading.name and reading.name not in finding.message.en:
            continue
        if nearness is Nearness.AT_THE_FAILURE:
            agrees = is_sure or is_named or (fits and (finding.severity or shared)) or shared > 1
        elif nearness is Nearness.ON_THE_WAY:
            agrees = is_named or (fits and shared) or (is_sure and surfaces_late)
        else:
            is_live = not finding.provisional and finding.severity > Severity.INFORMATION
            is_alike = is_named or (fits and shared > (not is_sure)) or (is_sure and shared > 1)
            agrees = is_live and surfaces_late and is_alike
        if agrees:
            rank = (nearness + is_named, finding.severity, not finding.provisional, shared)
            ranked.append((rank, finding))
    # Of equals, the first that the run met would have raised first.
    return max(ranked, key=lambda each: each[0])[1] if ranked else None
