"""Findings for people."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from msls.cli.formats import Listing, relative
from msls.cli.terminal import Painter, as_text
from msls.engine.fixing import automatic_fix
from msls.engine.locations import Location, place_name
from msls.engine.source_codes import INTERNAL_ERROR
from msls.project.environment import Assumption
from msls.rules.finding import Finding, Severity, Span
from msls.text.language import Text, counted, joined
from msls.text.tables import width_of

_SEVERITIES = {
    Severity.ERROR: (Text("error", "错误"), "red"),
    Severity.WARNING: (Text("warning", "警告"), "yellow"),
    Severity.INFORMATION: (Text("information", "提示"), "blue"),
}
_FIX = Text("fix: {title}", "修复：{title}")
_UNSAFE_FIX = Text("unsafe fix: {title}", "不安全的修复：{title}")
_FILE = Text("file", "文件")
_SUMMARY = Text("Checked {files}: {counts}.", "已检查 {files}：{counts}。")
_CLEAN = Text("no errors or warnings", "没有错误或警告")
_INFORMATION = Text("{count} information", "{count} 条提示")
_HIDDEN = Text(
    "{count} information (see it with --show-information)",
    "{count} 条提示（用 --show-information 查看）",
)
_FIXED = Text("Fixed {count}.", "已修复 {count} 处。")
_WOULD_FIX = Text("Would fix {count}.", "可修复 {count} 处。")
_FIXABLE = Text("--fix can fix {count}.", "--fix 可修复 {count} 处。")
_FIXABLE_UNSAFELY = Text(
    "--fix --unsafe-fixes can fix {count}.", "--fix --unsafe-fixes 可修复 {count} 处。"
)
_ASSUMED = Text(
    "Assumed MindSpore {release} ({reason}).", "假定的 MindSpore 版本：{release}（{reason}）。"
)

_MAX_SHOWN_COLUMNS = 160


class Totals(NamedTuple):
    files: int
    assumptions: list[Assumption]
    fixed: int
    only_shown: bool
    lists_information: bool
    # What else was done.
    notes: tuple[Text, ...] = ()


def _is_listed(finding: Finding, totals: Totals) -> bool:
    return (
        finding.severity > Severity.INFORMATION
        or totals.lists_information
        or finding.code == INTERNAL_ERROR
    )


def render(listing: Listing, totals: Totals, paint: Painter) -> str:
    """Each finding, with a blank line after it."""
    listed = (finding for finding in listing.findings if _is_listed(finding, totals))
    return "".join(render_finding(listing, finding, paint) + "\n\n" for finding in listed)


def render_finding(listing: Listing, finding: Finding, paint: Painter) -> str:
    language, at = listing.language, listing.locate(finding.span)
    word, colour = _SEVERITIES[finding.severity]
    place = paint("bold", f"{as_text(_line_of(listing, finding.span))}:{at.column + 1}:")
    label = paint(colour, f"{word.render(language)} {finding.code}")
    lines = [f"{place} {label} {as_text(finding.message.render(language))}"]
    if at.text.strip() and finding.span.end > finding.span.start:
        before, marked, after = _excerpt(at)
        gutter = f"{at.line + 1:>5}"
        lines.append(f"{paint('dim', gutter + ' |')} {before}{marked}{after}")
        carets = " " * width_of(before) + paint(colour, "^" * max(width_of(marked), 1))
        lines.append(f"{paint('dim', ' ' * len(gutter) + ' |')} {carets}")
    for span, text in finding.related:
        lines.append(as_text(f"  {_line_of(listing, span)}: {text.render(language)}"))
    for fix in finding.fixes:
        offer = (_FIX if fix.safe else _UNSAFE_FIX).format(title=fix.title)
        lines.append("  " + paint("green", as_text(offer.render(language))))
    return "\n".join(lines)


def _line_of(listing: Listing, span: Span) -> str:
    return place_name(listing.files, span, relative(span.path))


def _excerpt(at: Location) -> list[str]:
    """The line before, in and after the span, each cut to a readable length."""
    end = at.end_column if at.end_line == at.line else len(at.text)
    before, marked, after = at.text[: at.column], at.text[at.column : end], at.text[end:]
    if len(before) > _MAX_SHOWN_COLUMNS:
        before = "..." + before[-_MAX_SHOWN_COLUMNS // 2 :]
    marked, after = (
        p[:_MAX_SHOWN_COLUMNS] + "..." * (len(p) > _MAX_SHOWN_COLUMNS) for p in (marked, after)
    )
    return [as_text(part.replace("\t", "    ")) for part in (before, marked, after)]


def summary_line(listing: Listing, totals: Totals) -> str:
    levels = Counter(finding.severity for finding in listing.findings)
    serious = (Severity.ERROR, Severity.WARNING)
    counts = [
        counted(levels[level], _SEVERITIES[level][0]) for level in serious if levels[level]
    ] or [_CLEAN]
    if information := levels[Severity.INFORMATION]:
        counts.append(
            (_INFORMATION if totals.lists_information else _HIDDEN).format(count=information)
        )
    sentences = [
        _SUMMARY.format(files=counted(totals.files, _FILE), counts=joined(counts, Text(", ", "，")))
    ]
    if totals.fixed:
        sentences.append((_WOULD_FIX if totals.only_shown else _FIXED).format(count=totals.fixed))
    sentences += totals.notes
    safe, either = (
        sum(automatic_fix(f, unsafe) is not None for f in listing.findings)
        for unsafe in (False, True)
    )
    if safe and not totals.only_shown:
        sentences.append(_FIXABLE.format(count=safe))
    if either > safe and not totals.only_shown:
        sentences.append(_FIXABLE_UNSAFELY.format(count=either))
    assumed = [
        _ASSUMED.format(release=release.label, reason=reason)
        for release, reason in totals.assumptions
    ]
    lines = [joined(sentences, Text(" ", "")), *assumed]
    return "\n".join(as_text(line.render(listing.language)) for line in lines)
