"""What changed between two versions of a text."""

from __future__ import annotations

import difflib
from itertools import accumulate

from msls.rules.finding import Finding
from msls.text.edits import Edit
from msls.text.lines import lines_of


def edits_between(before: str, after: str) -> list[Edit]:
    """Small edits, so that the editor keeps its cursor and its marks."""
    old, new = lines_of(before), lines_of(after)
    starts = [0, *accumulate(map(len, old))]
    return [
        Edit(starts[first], starts[last], "".join(new[new_first:new_last]))
        for kind, first, last, new_first, new_last in difflib.SequenceMatcher(
            None, old, new
        ).get_opcodes()
        if kind != "equal"
    ]


def carried_over(findings: list[Finding], before: str, after: str) -> list[Finding]:
    """The findings on text that stayed, at their new places. Their fixes may no longer fit."""
    if not findings or before == after:
        return findings
    head, end = changed_span(before, after)
    tail = end + len(before) - len(after)
    kept = []
    for finding in findings:
        span = finding.span
        if span.end <= head or span.start >= tail:
            shift = 0 if span.end <= head else len(after) - len(before)
            moved = span._replace(start=span.start + shift, end=span.end + shift)
            kept.append(finding._replace(span=moved, related=(), fixes=()))
    return kept


def changed_span(before: str, after: str) -> tuple[int, int]:
    """In `after`, from the first difference to the last."""
    head = _shared_length(before, after)
    return head, len(after) - shared_ending(before[head:], after[head:])


def shared_ending(one: str, other: str) -> int:
    return _shared_length(one[::-1], other[::-1])


def _shared_length(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        is_shared = one.startswith(other[low:middle], low)
        low, high = (middle, high) if is_shared else (low, middle - 1)
    return low
