"""Tells which findings a baseline has recorded, after the code around them has changed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from msls.project.baseline import Entry
from msls.project.source import Source, digest_of
from msls.project.workspace import Project
from msls.rules.finding import Finding, Severity
from msls.syntax.splitter import Line, comments
from msls.text.edits import Edit, apply_edits
from msls.text.lines import line_end, line_start

_DEFINITION = re.compile(r"(?:async[ \t]+)?(?:def|class)[ \t]+(\w+)")
# Not what a formatter adds or changes: space, backslashes, parentheses, commas and quotes.
_TOKEN = re.compile(r"""\w+|[^\s\\(),'"]""")
_MAX_LINE = 120
_DIGEST_LENGTH = 8

# The closest likeness goes first, so that of two like faults it is the new one that is left over.
_LIKENESSES: tuple[Callable[[Entry], Hashable], ...] = (
    lambda entry: (entry.scope, entry.statement, entry.line),
    # It was formatted.
    lambda entry: (entry.scope, entry.statement),
    # Another line of a long statement was edited.
    lambda entry: (entry.scope, entry.line),
    # Its function was renamed, or it moved to another.
    lambda entry: entry.statement,
)


def without_recorded(project: Project, path: Path, findings: list[Finding]) -> list[Finding]:
    """Each entry hides one finding. One for information does not hide what it has grown into."""
    recorded = project.baseline.entries_of(path) if project.baseline and findings else ()
    if not recorded:
        return findings
    unused = list(recorded)
    new = dict(enumerate(entries_for(project.files.source(path), findings)))
    for likeness in _LIKENESSES:
        alike: dict[Hashable, list[Entry]] = {}
        for entry in sorted(unused, key=_is_serious, reverse=True):
            alike.setdefault((entry.code, likeness(entry)), []).append(entry)
        for number, entry in sorted(new.items(), key=lambda item: not _is_serious(item[1])):
            candidates = alike.get((entry.code, likeness(entry)))
            if candidates and _is_serious(candidates[0]) >= _is_serious(entry):
                del candidates[0], new[number]
        unused = [entry for each in alike.values() for entry in each]
    return [findings[number] for number in new]


def _is_serious(entry: Entry) -> bool:
    return entry.severity != Severity.INFORMATION.label


def entries_for(source: Source | None, findings: Sequence[Finding]) -> list[Entry]:
    """Nothing is parsed, so a check from the cache stays quick."""
    lines = source.module.lines if source and findings else []
    if source is None or not lines:
        return [Entry("", finding.code, "", finding.severity.label, "") for finding in findings]
    text, starts = source.text, [line.start for line in lines]
    entries = []
    for finding in findings:
        at = finding.span.start
        number = max(bisect_right(starts, at) - 1, 0)
        statement = lines[number]
        tokens = _TOKEN.findall(_code(text, statement, statement.start, statement.end))
        line = " ".join(_code(text, statement, line_start(text, at), line_end(text, at)).split())
        digest = digest_of(" ".join(tokens))[:_DIGEST_LENGTH]
        scope = _scope(text, lines, number)
        entries.append(Entry(scope, finding.code, line[:_MAX_LINE], finding.severity.label, digest))
    return entries


def _code(text: str, statement: Line, start: int, end: int) -> str:
    """A part of the statement, without its comments."""
    inside = (each for each in comments(text, statement.code, end) if each.start() >= start)
    cuts = (Edit(each.start() - start, each.end() - start, "") for each in inside)
    return apply_edits(text[start:end], cuts)


def _scope(text: str, lines: Sequence[Line], number: int) -> str:
    """Such as `Net.construct`. A definition's own first line is within it."""
    names, indent = [], lines[number].indent + 1
    for line in lines[number::-1]:
        if line.indent < indent:
            indent = line.indent
            if definition := _DEFINITION.match(text, line.code):
                names.append(definition[1])
            if not indent:
                break
    return ".".join(reversed(names))
