"""Picks the finding that is behind a failure. Its place and its subject must both fit the log."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum

from msls.engine.logs.calls import calls_around, is_called_by
from msls.engine.logs.evidence import Evidence
from msls.engine.logs.particulars import (
    refused_values,
    share_a_stem,
    values_in,
    words_for,
    words_in,
)
from msls.engine.logs.symptoms import FAIL_DEEP_INSIDE, OF_ANY_CALL, SHOWS_AS
from msls.knowledge.logs import Failure, Reading, Topic, suspects
from msls.knowledge.logs.jargon import operator_name, plain
from msls.rules.finding import Finding, Severity, Span
from msls.text.language import Text

_SET_UP_EARLIER = Topic.PIPELINE | Topic.GRADIENT | Topic.COMPILING | Topic.CHECKPOINT
_NO_READING = Reading(Text("", ""), Text("", ""))
_FROM_FAULTS = frozenset(
    f"{kind}Error"
    for kind in "Type Value Runtime Index Key Attribute Name Import Assertion NotImplemented "
    "Recursion Syntax Indentation".split()
)
# What a finding adds to the fault: what would be accepted, advice, and the releases.
_ASIDE = re.compile(r"; (?:it takes|use|did you)| \((?=[^()]*\bMindSpore \d[^()]*\)$)")


class Nearness(IntEnum):
    ELSEWHERE = 0
    # On a statement of the traceback, or with a note that points at one.
    ON_THE_WAY = 1
    AT_THE_FAILURE = 2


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
        if nearness is Nearness.ELSEWHERE:
            # The compiler names a function or a loop for what is inside it.
            is_later = not failure.compiled and _comes_later(finding, evidence, statements)
            if is_later or not (failure.compiled or evidence.has_run(finding)):
                continue
        if message.bears_out(finding, nearness) and message.agrees_with(
            finding, evidence, nearness
        ):
            rank = nearness + message.names(finding), finding.severity, not finding.provisional
            ranked.append(((*rank, message.shared(finding)), finding))
    # Of equals, the first that the run met would have raised first.
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


class _Claim:
    """What a finding names. `words` and `values` include those of the code that it marks."""

    def __init__(self, finding: Finding, evidence: Evidence) -> None:
        said, code = finding.message.en, evidence.text_of(finding.span)
        fault, *aside = _ASIDE.split(said, maxsplit=1)
        self.refused, self.accepted = values_in(fault), values_in("".join(aside))
        self.words, self.values = words_in(f"{fault} {code}"), values_in(f"{fault} {code}")
        self.quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]*`|\w+=", said))))
        calls = calls_around(evidence, finding.span)
        symbols = [symbol for name in calls if (symbol := evidence.api.described(name))]
        self._callees = {*calls, *self.quoted, *(base for each in symbols for base in each.bases)}
        self.signatures = [set(form.names()) for each in symbols for form in each.overloads]

    def calls(self, operator: str) -> bool:
        return any(is_called_by(operator, each) for each in self._callees)


class _Message:
    def __init__(self, failure: Failure, reading: Reading | None) -> None:
        self._reading = reading or _NO_READING
        self._topic, operator = self._reading.topic, self._reading.operator
        self._words = words_for(plain(failure.message[:600], limit=600)) | words_in(operator)
        self._quoted = set(re.findall(r"['`](\w+)['`]", failure.message[:600]))
        self._got = refused_values(self._reading)
        is_known = self._reading.rule not in (None, *OF_ANY_CALL)
        # If not, the operator is taken from the traceback.
        self._names_its_operator = bool(operator) and (is_known or operator in failure.message)
        is_direct = not (failure.may_be_deferred or failure.compiled)
        self._entered = operator_name(failure.entered) if is_direct else ""
        self._rules = {self._reading.rule, *suspects(failure)}
        # As in a pipeline, a gradient or a training, or when PyNative has run on ahead.
        self._surfaces_late = failure.is_mindspores or bool(self._topic & _SET_UP_EARLIER)

    def names(self, finding: Finding) -> bool:
        return finding.code in self._rules

    def shared(self, finding: Finding) -> int:
        return len(self._words & words_in(finding.message.en))

    def _fits(self, finding: Finding) -> bool:
        return self.names(finding) or bool(self._topic & SHOWS_AS[finding.code])

    def agrees_with(self, finding: Finding, evidence: Evidence, nearness: Nearness) -> bool:
        """Nothing that the message names may speak against it, and something must speak for it."""
        if not SHOWS_AS[finding.code] or (self._topic and not self._fits(finding)):
            return False
        if self._reading.name not in finding.message.en:
            return False
        claim = _Claim(finding, evidence)
        if self._speaks_against(claim):
            return False
        if self._reading.name:
            return True
        if self.names(finding) and finding.code not in OF_ANY_CALL:
            own, its = self._got.shapes, claim.refused.shapes
            return not (own and its and own.isdisjoint(its))
        # A wrong type or string is refused at the door, not deep inside.
        is_at_door = self._got.types or self._topic is Topic.TYPE or self._reading.rule == "MS705"
        may_be_deep = self._surfaces_late and not is_at_door
        if may_be_deep and nearness and finding.code in FAIL_DEEP_INSIDE:
            return True
        if self._names_its_operator and claim.calls(self._reading.operator):
            return True
        # The traceback goes into another call of the statement.
        if nearness is Nearness.AT_THE_FAILURE and self._entered and not claim.calls(self._entered):
            return False
        return self._speaks_for(claim)

    def _speaks_against(self, claim: _Claim) -> bool:
        # Of two arguments that are swapped, each may name a different one.
        if claim.calls(self._reading.operator) and self._got.types & claim.accepted.types:
            return False
        refused = set(re.findall(r"\w+", self._reading.meaning.en))
        return self._got.contradict(claim.refused) or any(
            self._reading.parameter in names and (own := names & claim.quoted) and not own & refused
            for names in claim.signatures
        )

    def _speaks_for(self, claim: _Claim) -> bool:
        """Of a message from another operator, or from none: its argument, values or words."""
        reading, got = self._reading, self._got
        if words_in(" ".join({reading.parameter, *self._quoted} & claim.quoted)):
            return True
        parameter = words_for(reading.parameter)
        is_other_parameter = bool(parameter) and not share_a_stem(parameter, claim.words)
        if got.are_telling and got.are_among(claim.values):
            return not ((got.types or got.dtypes) and is_other_parameter)
        if self._topic is Topic.ANY_FAULT:
            return claim.calls(reading.operator) or not any(got)
        if is_other_parameter or not (got.dtypes or got.are_among(claim.values)):
            return False
        is_bare = self._names_its_operator and not got.numbers
        return share_a_stem(words_for(reading.operator) if is_bare else self._words, claim.words)

    def bears_out(self, finding: Finding, nearness: Nearness) -> bool:
        """The further a finding is from the traceback, and the less sure, the more must agree."""
        is_named, fits, shared = self.names(finding), self._fits(finding), self.shared(finding)
        is_sure = finding.severity is Severity.ERROR
        is_fault = finding.severity > Severity.INFORMATION
        if nearness is Nearness.AT_THE_FAILURE:
            return is_sure or is_named or (fits and (is_fault or shared > 0)) or shared > 1
        if nearness is Nearness.ON_THE_WAY:
            return is_named or (fits and shared > 0) or (is_sure and self._surfaces_late)
        is_this = is_named and (is_sure or finding.code not in OF_ANY_CALL)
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
