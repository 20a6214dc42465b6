"""Keeps only the fixes that hold when tried. Whatever shows or applies a fix asks here first.

Trying a fix costs a run or more, so `Checker.check` does not do it, and answers are cached.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from msls.engine.checker import Checker, runs_for
from msls.engine.offers import Inquiry, Offer, may_harm_others
from msls.engine.run import RunResult
from msls.project.workspace import Project
from msls.rules.finding import Finding, OfferedFix, Severity, Span

# Besides the run that gave the finding.
_MAX_OTHER_USERS = 3


def is_serious(finding: Finding) -> bool:
    return finding.severity > Severity.INFORMATION


def vetted(
    checker: Checker, findings: Iterable[Finding], is_needed: Callable[[Finding], bool] = bool
) -> list[Finding]:
    """The same findings in the same order. One whose fixes are not needed loses them untried."""
    findings = list(findings)
    # Information is apart, so that listing it changes no answer about the rest.
    groups: dict[Project, dict[tuple[Path, bool], list[Finding]]] = {}
    for finding in findings:
        if finding.fixes and is_needed(finding):
            of_project = groups.setdefault(checker.workspace.project_of(finding.span.path), {})
            of_project.setdefault((finding.span.path, is_serious(finding)), []).append(finding)
    holding: dict[tuple[Span, str], tuple[OfferedFix, ...]] = {}
    for project, of_project in groups.items():
        for result in _answers(checker, project, list(of_project.values())):
            holding.update((finding[:2], finding.fixes) for finding in result.findings)
    return [each._replace(fixes=holding.get(each[:2], ())) for each in findings]


def _answers(
    checker: Checker, project: Project, groups: Sequence[list[Finding]]
) -> Iterable[RunResult]:
    paths = {fix.path or f.span.path for group in groups for f in group for fix in f.fixes}
    paths.update(group[0].span.path for group in groups)
    runs = {path: runs_for(project, path) for path in paths}
    results = checker.results(project, sorted({run for each in runs.values() for run in each}))
    inquiries = []
    for group in groups:
        offers = tuple(
            Offer(finding, fix, _judges(finding, fix, runs, results))
            for finding in group
            for fix in finding.fixes
        )
        judges = sorted({run for offer in offers for run in offer.runs} & results.keys())
        inquiries.append(Inquiry(offers, tuple((r, tuple(results[r].findings)) for r in judges)))
    return checker.results(project, inquiries).values()


def _judges(
    finding: Finding,
    fix: OfferedFix,
    runs: Mapping[Path, list[Path]],
    results: Mapping[Path, RunResult],
) -> tuple[Path, ...]:
    """A run that gives the finding and, if the fix may change what works, others that use it.

    A file's own run comes first, and is the cheapest. Where the code raises, nothing worked.
    """
    home = finding.span.path

    def alike(run: Path) -> list[Finding]:
        return [each for each in results[run].findings if each[:2] == finding[:2]]

    same = (run for run in runs[home] for each in alike(run) if each.fixes == finding.fixes)
    witness = next(same, None) or next(filter(alike, runs[home]), home)
    if not may_harm_others(finding, fix):
        return (witness,)
    users = (
        run
        for run in dict.fromkeys((*runs[fix.path or home], *runs[home]))
        if run != witness and _uses(results[run], home, fix)
        if not any(each.raises and each.fixes == finding.fixes for each in alike(run))
    )
    return (witness, *islice(users, _MAX_OTHER_USERS))


def _uses(result: RunResult, home: Path, fix: OfferedFix) -> bool:
    if fix.path:
        return fix.path in result.dependencies.digests
    edited = [Span(home, step.start, step.end) for step in fix.steps]
    return any(function.contains(span) for function in result.called for span in edited)
