"""Which statement the user is typing, and which findings it must not show or hide meanwhile."""

from __future__ import annotations

import builtins
import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from msls.engine.source_codes import SYNTAX_ERROR
from msls.ide.changes import changed_span, shared_ending
from msls.project.files import MAX_FILE_BYTES
from msls.project.source import Source
from msls.rules.finding import Finding, Severity
from msls.syntax.splitter import Line
from msls.text.edits import Edit

# Some editors send several keystrokes at once. A longer text of several statements was pasted.
_BURST = 32
_LAST_NAME = re.compile(r"(?<![\w.])(?:self\.)?([^\W\d]\w*)\Z")


class Typing(NamedTuple):
    """`before` is the file without what was typed. The offsets count in `now`."""

    before: Source
    now: Source
    start: int
    end: int
    caret: int


class Found(NamedTuple):
    """Findings, with the text that their offsets count in."""

    text: str
    findings: Sequence[Finding]


def typing_after(typing: Typing | None, old: Source, new: Source) -> Typing | None:
    """None for an edit that is complete as it is: a paste, or a line deleted or commented out."""
    if len(new.text) > MAX_FILE_BYTES:
        return None
    typing = typing if typing and typing.now is old else None
    if old.text == new.text:
        return typing and typing._replace(now=new)
    head, tail, added = _edit_between(old.text, new.text)
    removed, caret = old.text[head:tail], head + len(added.rstrip() or added)
    if _toggles_comment(new.text, head, added, removed):
        return None
    lines = new.module.lines
    number = bisect_right([line.start for line in lines], caret) - 1
    line = lines[number] if number >= 0 else Line(0, 0, 0, 0, 0)
    code_end = line.code + len(new.text[line.code : line.end].rstrip("\r\n"))
    is_pushed_down = not added.strip() and "\n" in added + removed and caret <= line.code
    if "\n" in removed and removed.strip() and not added.strip():
        if not line.code < caret < code_end:
            return None
    elif is_pushed_down and number > 0:
        line, code_end = lines[number - 1], 0
    # A blank line or a comment goes with the statement above it.
    is_within = caret <= code_end
    start = line.start if is_within else new.text.rfind("\n", 0, head) + 1
    end = code_end if is_within else caret
    if (earlier := added[: max(line.start - head, 0)]).strip():
        if len(added) > _BURST or new.cells:
            return None
        before = Source(new.path, old.text[:head] + earlier + old.text[tail:])
        return Typing(before, new, start, end, caret)
    if typing and line.start <= typing.start <= caret and tail >= typing.start:
        return Typing(typing.before, new, min(start, typing.start), end, caret)
    return Typing(old, new, start, end, caret)


def _edit_between(old: str, new: str) -> Edit:
    """A line that is added or removed may begin like the next, and is still taken whole."""
    head, end = changed_span(old, new)
    tail = end + len(old) - len(new)
    text, stop = (new, end) if tail == head else (old, tail)
    _, line_end, rest = text[head:stop].rpartition("\n")
    if head in (tail, end) and line_end and rest.strip() and text.endswith(rest, 0, head):
        head, tail, end = (offset - len(rest) for offset in (head, tail, end))
    return Edit(head, tail, new[head:end])


def _toggles_comment(text: str, at: int, added: str, removed: str) -> bool:
    if (added + removed).strip() != "#":
        return False
    is_first = not text[text.rfind("\n", 0, at) + 1 : at].strip()
    return is_first and bool(text[at + len(added) : at + 200].partition("\n")[0].strip())


def visible(now: Found, shown: Found, before: Found | None, typing: Typing | None) -> list[Finding]:
    """Those of `now` that are `shown`, or were there `before`. `typing` is for the typed file."""
    start = typing.start if typing else len(now.text)
    known = _Moved(shown, now.text, start)
    earlier = _Moved(before, now.text, start) if before else None
    open_from = _open_construct(typing) if typing else start

    def is_old(finding: Finding) -> bool:
        if finding.code == SYNTAX_ERROR and open_from <= finding.span.start < start:
            return known.has(finding)
        return known.has(finding) or bool(earlier and earlier.has(finding))

    old = [finding for finding in now.findings if is_old(finding)]
    if typing and _is_unfinished(typing, [each for each in now.findings if each not in old]):
        # What an unfinished statement gives is unknown. That hides findings, and mends none.
        places = {(each.code, each.span.start) for each in old}
        old += [
            each
            for each in known.untouched
            if (each.code, each.span.start) not in places and each.code != SYNTAX_ERROR
            if not typing.start <= each.span.start <= typing.end
        ]
    return sorted(old, key=lambda each: (each.span, each.code))


class _Moved:
    """Findings of an older text, at their places in `text`. That was edited from `start` on."""

    def __init__(self, found: Found, text: str, start: int) -> None:
        self.untouched: list[Finding] = []
        self._marks: set[tuple[str, Severity, object]] = set()
        if not found.findings:
            return
        head = min(changed_span(found.text, text)[0], start)
        tail = len(found.text) - shared_ending(found.text[head:], text[head:])
        shift = len(text) - len(found.text)
        self._edited = range(head, tail + shift + 1)
        for finding in found.findings:
            span = finding.span
            first = span.start + shift * (span.start >= tail)
            self._marks.add((finding.code, finding.severity, first))
            if head <= span.start < tail:
                self._marks.add((finding.code, finding.severity, finding.message))
            elif not head < span.end < tail:
                moved = span._replace(start=first, end=span.end + shift * (span.end > head))
                self.untouched.append(finding._replace(span=moved, related=(), fixes=()))

    def has(self, finding: Finding) -> bool:
        kind, start = (finding.code, finding.severity), finding.span.start
        return (*kind, start) in self._marks or (
            (*kind, finding.message) in self._marks and start in self._edited
        )


def _open_construct(typing: Typing) -> int:
    """Where a decorator or a `try` starts that the typed statement may be going to complete."""
    text, lines = typing.now.text, typing.now.module.lines
    above = lines[: bisect_right([line.start for line in lines], typing.start)]
    start, indent = typing.start, above[-1].indent if above else 0
    may_decorate = True
    for line in reversed(above[:-1]):
        may_decorate = may_decorate and text[line.code] == "@"
        if line.indent <= indent:
            if may_decorate or re.match(r"try\s*:", text[line.code : line.end]):
                start = line.start
            indent = line.indent - (not may_decorate and line.indent < indent)
            if line.indent == 0 and not may_decorate:
                break
    return start


def _is_unfinished(typing: Typing, new: Sequence[Finding]) -> bool:
    """It has an error of its own, or ends in a name that is nowhere else in the file."""
    for finding in new:
        is_own = typing.start <= finding.span.start <= typing.end
        if finding.code == SYNTAX_ERROR or (is_own and finding.severity is Severity.ERROR):
            return True
    text = typing.now.text
    name = _LAST_NAME.search(text, max(typing.start, typing.caret - 200), typing.caret)
    if name is None or hasattr(builtins, name[1]) or re.match(r"""[\w"']""", text[typing.caret :]):
        return False
    return "#" not in text[typing.start : typing.caret] and (
        len(re.findall(rf"\b{name[1]}\b", text)) == 1
    )
