"""Which static findings a run reproduced."""

from __future__ import annotations

from collections.abc import Iterable

from msls.engine.locations import locate
from msls.project.files import Files
from msls.rules import all_rules
from msls.rules.finding import Finding, Severity, Span
from msls.rules.run import bprop_differs, devices_differ, export_differs, modes_differ, timed_out
from msls.verify.outcome import Fault
from msls.verify.planning.definitions import enclosing_definition

# A wrong result names no line. These are the rules that can lie behind each, within its class.
_STALE = ("self-assign", "frozen-value", "list-mutation", "global-write", "stale-value")
_SIZED = ("frozen-batch", "bare-squeeze", "out-shape-size", "dynamic-axis-fixed", "squeezed-batch")
_CAUSES = {
    bprop_differs.RULE.code: ("bprop-argument-order", "bprop-gradient-shape"),
    modes_differ.RULE.code: (*_STALE, *_SIZED, "identity-comparison"),
    export_differs.RULE.code: (*_STALE, *_SIZED),
    devices_differ.RULE.code: (),
    timed_out.RULE.code: (),
}


def reproduced(files: Files, static: Iterable[Finding], faults: list[Fault]) -> list[Finding]:
    findings = list(static)
    found: dict[Finding, None] = {}
    for fault in faults:
        found.update(dict.fromkeys(_behind(files, fault, findings)))
    return list(found)


def _behind(files: Files, fault: Fault, static: list[Finding]) -> list[Finding]:
    span = fault.finding.span
    if (causes := _CAUSES.get(fault.finding.code)) is not None:
        scope = enclosing_definition(files, span)
        within = Span(span.path, scope.start, scope.end) if scope else span
        return [f for f in static if all_rules()[f.code].name in causes and within.contains(f.span)]

    def touches(finding: Finding, places: Iterable[Span]) -> bool:
        ends = (finding.span, *(related.span for related in finding.related))
        return any(_share_a_line(files, end, place) for end in ends for place in places)

    named = [finding for finding in static if finding.code in fault.rules]
    by_message = [finding for finding in named if touches(finding, (span, *fault.trail))]
    # A line may also hold a finding about something that does not raise here.
    candidates = [f for f in static if f.severity >= min(fault.finding.severity, Severity.WARNING)]
    on_the_line = [f for f in candidates if _share_a_line(files, f.span, span)]
    matches = by_message or on_the_line or [f for f in candidates if touches(f, [span])]
    if not matches and len(named) == 1 and not named[0].provisional:
        # The cause may lie in what only set the failing call up, such as a registration.
        matches = named
    worst = max((finding.severity for finding in matches), default=None)
    return [finding for finding in matches if finding.severity is worst]


def _share_a_line(files: Files, one: Span, other: Span) -> bool:
    if one.path != other.path:
        return False
    a, b = locate(files, one), locate(files, other)
    return a.cell == b.cell and a.line <= b.end_line and b.line <= a.end_line
