"""Comments that silence findings: `noqa` and `msls: ignore`."""

from __future__ import annotations

import re

from msls.project.source import Source
from msls.rules import all_rules
from msls.rules.finding import Finding
from msls.syntax.splitter import comments
from msls.text.edits import Edit
from msls.text.lines import line_end

# A Chinese input method types full-width punctuation. Misread, it would silence every rule.
_NOQA = re.compile(
    r"(?i)#\s*noqa\b(?:\s*[:：]\s*(?P<codes>[a-z]+\d+(?:[\s,，、]+[a-z]+\d+)*)|(?!\s*[:：]))"
)
_IGNORE = re.compile(
    r"(?i)#\s*msls\s*[:：]\s*ignore(?![\w-])(?:\s*[\[【](?P<codes>[^\]】]+)[\]】]|(?!\s*[\[【]))"
)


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
        if line.start <= finding.span.start < line.end:
            code = text[line.start : end]
            in_string = any(code.count(quote) % 2 for quote in ('"""', "'''"))
            if in_string or code.endswith("\\"):
                return line.start + len(text[line.start : line.end].rstrip("\r\n"))
    return end


def suppressing_edit(source: Source, finding: Finding) -> Edit:
    """The edit that silences this finding on its line."""
    end = _comment_place(source, finding)
    start = source.lines.starts[source.lines.position(end)[0]]
    present = _IGNORE.search(source.text, start, end)
    if present and present["codes"]:
        return Edit(present.end("codes"), present.end("codes"), f", {finding.code}")
    return Edit(end, end, f"  # msls: ignore[{finding.code}]")
