"""Picks the finding that is behind a failure. Its place and its subject must both fit the log."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum

from msls.engine.logs.evidence import Evidence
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
    (r"351|70[34]|715|75[56]", Topic.ARGUMENTS),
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
_SET_UP_EARLIER = Topic.PIPELINE | Topic.GRADIENT | Topic.COMPILING | Topic.CHECKPOINT
# These end in the words of some operator that the user never wrote.
_FAIL_DEEP_INSIDE = r"20[46]|318|40.|510|65[18]|67[01]|706"
_OF_ANY_CALL = ("MS751", "MS752", "MS753", "MS754")
_FROM_FAULTS = frozenset(
    f"{kind}Error"
    for kind in "Type Value Runtime Index Key Attribute Name Import Assertion NotImplemented "
    "Recursion Syntax Indentation".split()
)
# MindSpore's words, and those that a finding has for them.
_SYNONYMS = (
    (r"ndarray|External", "numpy"),
    (r"(?i)\bdim|rank", "axis axes rank"),
    (r"\bstr\b", "string"),
    (r"positional|args size", "needs takes parameter"),
    (r"\bastype\b", "numpy dtype"),
    (r"perm", "transpose permute axis"),
    (r"proposed_shape", "reshape view"),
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
    return next(found, Topic.ANY_FAULT)


def _words(text: str) -> set[str]:
    """Numbers and names. 0 and 1 are in too many messages to tell them apart."""
    found = re.findall(r"[a-z_][a-z\d_]{2,}|\d{2,}|[2-9]", text.lower())
    return set(found) - _COMMON_WORDS


def _in_common_words(failure: Failure, reading: Reading | None) -> str:
    message = plain(failure.message[:600], limit=600)
    synonyms = (words for pattern, words in _SYNONYMS if re.search(pattern, message))
    return " ".join([message, reading.operator if reading else "", *synonyms])


def _stems(words: set[str]) -> set[str]:
    return {word[:4] for word in words}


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
    evidence: Evidence,
    statements: Sequence[Span | None],
) -> Finding | None:
    """`statements` are those of the user's frames, nearest first; None if one is not at hand."""
    if not (reading or failure.kind in _FROM_FAULTS):
        return None
    message = _Message(failure, reading)
    ranked = []
    for finding in evidence.findings:
        nearness = _nearness(finding, statements)
        if not message.can_be_from(finding, evidence, nearness):
            continue
        if nearness is Nearness.ELSEWHERE:
            # The compiler names a function or a loop for what is inside it.
            is_later = not failure.compiled and _comes_later(finding, evidence, statements)
            if is_later or not (failure.compiled or evidence.has_run(finding)):
                continue
        if message.bears_out(finding, nearness):
            rank = nearness + message.names(finding), finding.severity, not finding.provisional
            ranked.append(((*rank, message.shared(finding)), finding))
    # Of equals, the first that the run met would have raised first.
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


class _Message:
    def __init__(self, failure: Failure, reading: Reading | None) -> None:
        self._topic = reading.topic if reading else Topic.NONE
        self._name = reading.name if reading else ""
        self._words = _words(_in_common_words(failure, reading))
        self._rules = {reading.rule if reading else None, *suspects(failure)}
        self._is_mindspores = failure.is_raised_by_mindspore or "C++ Call Stack" in failure.text
        # As in a pipeline, a gradient or a training, or when PyNative has run on ahead.
        self._surfaces_late = self._is_mindspores or bool(self._topic & _SET_UP_EARLIER)

    def names(self, finding: Finding) -> bool:
        return finding.code in self._rules

    def shared(self, finding: Finding) -> int:
        return len(self._words & _words(finding.message.en))

    def _fits(self, finding: Finding) -> bool:
        return self.names(finding) or bool(self._topic & _shows_as(finding.code))

    def can_be_from(self, finding: Finding, evidence: Evidence, nearness: Nearness) -> bool:
        """The two must be of one topic, and have a word in common if the message has any."""
        if not _shows_as(finding.code) or (self._topic and not self._fits(finding)):
            return False
        if self._name not in finding.message.en:
            return False
        if self.names(finding) and finding.code not in _OF_ANY_CALL:
            return True
        if self._is_mindspores and self._topic in (Topic.NONE, Topic.ANY_FAULT):
            return True
        if nearness and self._surfaces_late and re.fullmatch(_FAIL_DEEP_INSIDE, finding.code[2:]):
            return True
        words = _words(f"{finding.message.en} {evidence.text_of(finding.span)}")
        return not _stems(self._words).isdisjoint(_stems(words))

    def bears_out(self, finding: Finding, nearness: Nearness) -> bool:
        """The further a finding is from the traceback, and the less sure, the more must agree."""
        is_named, fits, shared = self.names(finding), self._fits(finding), self.shared(finding)
        is_sure = finding.severity is Severity.ERROR
        is_fault = finding.severity > Severity.INFORMATION
        if nearness is Nearness.AT_THE_FAILURE:
            return is_sure or is_named or (fits and (is_fault or shared > 0)) or shared > 1
        if nearness is Nearness.ON_THE_WAY:
            return is_named or (fits and shared > 0) or (is_sure and self._surfaces_late)
        is_this = is_named and (is_sure or finding.code not in _OF_ANY_CALL)
        is_alike = is_this or shared > (0 if fits and is_sure else 1)
        return is_fault and self._surfaces_late and is_alike


def _comes_later(finding: Finding, evidence: Evidence, statements: Sequence[Span | None]) -> bool:
    """Than a statement of the traceback, in the same function."""
    function = evidence.function_of(finding.span)
    return any(
        each.path == finding.span.path and each.end < finding.span.start
        for each in statements
        if each and evidence.function_of(each) == function
    )
