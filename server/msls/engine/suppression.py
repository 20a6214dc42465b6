"""Comments that silence findings: `noqa` and `msls: ignore`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from msls.engine.source_codes import SYNTAX_ERROR, UNCHECKED
from msls.project.source import Source
from msls.rules import all_rules
from msls.rules.finding import Finding
from msls.syntax.splitter import comments, takes_comment
from msls.text.edits import Edit
from msls.text.lines import line_end, line_start

# A Chinese input method types full-width punctuation. Misread, it would silence every rule.
_NOQA = re.compile(
    r"(?i)#\s*noqa\b(?:\s*[:：]\s*(?P<codes>[a-z]+\d+(?:[\s,，、]+[a-z]+\d+)*)|(?!\s*[:：]))"
)
_IGNORE = re.compile(
    r"(?i)#\s*msls\s*[:：]\s*ignore(?![\w-])(?:\s*[\[【](?P<codes>[^\]】]+)[\]】]|(?!\s*[\[【]))"
)
# No line of code is to blame for these.
_FILE_CODES = (SYNTAX_ERROR, *UNCHECKED)


def without_suppressed(source: Source, findings: list[Finding]) -> list[Finding]:
    """A comment counts on any line of the finding, or on the first after it that can take one."""
    if not findings or not re.search(r"(?i)noqa|msls\s*[:：]", source.text):
        return findings
    silenced: dict[int, set[str]] = {}
    for comment in comments(source.text):
        for match in (*_NOQA.finditer(comment.group()), *_IGNORE.finditer(comment.group())):
            named = re.findall(r"[\w-]+", (match["codes"] or "all").lower())
            silenced.setdefault(source.lines.position(comment.start())[0], set()).update(named)

    def is_suppressed(finding: Finding) -> bool:
        first = source.lines.position(finding.span.start)[0]
        last = source.lines.position(max(finding.span.end, _comment_place(source, finding)))[0]
        named = {name for line in range(first, last + 1) for name in silenced.get(line, ())}
        if not named or named & {"all", finding.code.lower()}:
            return bool(named)
        # Asked last, as it loads every rule, which a check from the cache has no other need of.
        return all_rules()[finding.code].name in named

    return [finding for finding in findings if not silenced or not is_suppressed(finding)]


def _comment_place(source: Source, finding: Finding) -> int:
    """The end of the finding's first line, or of a later one if a comment would break that."""
    text = source.text
    end = line_end(text, finding.span.start)
    for line in source.module.lines:
        if line.start <= finding.span.start < line.end and not takes_comment(text, line.code, end):
            return line.start + len(text[line.start : line.end].rstrip("\r\n"))
    return end


def suppressing_edit(source: Source, finding: Finding) -> Edit:
    """The edit that silences this finding on its line."""
    end = _comment_place(source, finding)
    present = _end_of_codes(source, end, [_IGNORE])
    if present is not None:
        return Edit(present, present, f", {finding.code}")
    return Edit(end, end, f"  # msls: ignore[{finding.code}]")


def with_noqa(source: Source, findings: Sequence[Finding]) -> tuple[Source, int]:
    """The source with one comment for each line's findings, and how many those silence."""
    codes: dict[int, list[str]] = {}
    for finding in findings:
        if finding.code not in _FILE_CODES:
            codes.setdefault(_comment_place(source, finding), []).append(finding.code)
    edits, count = [], 0
    for end, each in codes.items():
        listed = ", ".join(sorted(set(each)))
        present = _end_of_codes(source, end, [_IGNORE, _NOQA])
        if present is None:
            start = line_start(source.text, end)
            start += len(source.text[start:end].rstrip(" \t"))
            edit = Edit(start, end, f"  # noqa: {listed}")
        else:
            edit = Edit(present, present, f", {listed}")
        if source.accepts([edit]):
            edits.append(edit)
            count += len(each)
    return source.edited(edits) if edits else source, count


def _end_of_codes(source: Source, end: int, forms: Iterable[re.Pattern[str]]) -> int | None:
    """Where more codes can join those in the comment that ends at `end`."""
    start = next((line.code for line in reversed(source.module.lines) if line.code <= end), 0)
    comment = next((each for each in comments(source.text, start, end) if each.end() == end), None)
    if comment is None:
        return None
    found = (match for form in forms for match in form.finditer(source.text, comment.start(), end))
    return next((match.end("codes") for match in found if match["codes"]), None)
