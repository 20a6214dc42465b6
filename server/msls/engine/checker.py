"""A file's findings: those of its own run, and of the entry points that reach it."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msls.engine import pool
from msls.engine.baselining import without_recorded
from msls.engine.run import (
    Conditions,
    RunResult,
    conditions_of,
    still_holds,
)
from msls.engine.selection import disabled_codes
from msls.engine.source_codes import INTERNAL_ERROR, NOT_ANALYSED, UNREADABLE
from msls.engine.stored_runs import from_json, to_json
from msls.engine.suppression import without_suppressed
from msls.project.files import TooLargeError
from msls.project.workspace import Project, Workspace
from msls.rules.finding import Finding, Severity, Span
from msls.text.decoding import UndecodableError

# Called with the runs done and the runs needed. It may raise, to abandon the check.
Progress = Callable[[int, int], None]

_REMEMBERED_RUNS = 512


class Checker:
    """`jobs=1` keeps all work in this process."""

    def __init__(self, workspace: Workspace, jobs: int | None = None) -> None:
        self.workspace = workspace
        self._jobs = jobs or pool.default_jobs()
        self._recent: OrderedDict[str, RunResult] = OrderedDict()
        # All runs of the latest check stay, as its fixes are tried against them.
        self._room = _REMEMBERED_RUNS

    def check(
        self, paths: Iterable[Path], progress: Progress | None = None, alone: bool = False
    ) -> dict[Path, list[Finding]]:
        """`paths` are normalised. `alone` leaves out the entry points that reach them.

        Raises UserError for a broken setting.
        """
        projects: dict[Project, list[Path]] = {}
        for path in paths:
            projects.setdefault(self.workspace.project_of(path), []).append(path)
        found: dict[Path, list[Finding]] = {}
        self._room = _REMEMBERED_RUNS
        for project, members in projects.items():
            found.update(self._check_project(project, members, progress, alone))
        return found

    def runner(self, project: Project) -> pool.Runner:
        return pool.Runner(self._job(project), project.files, project.resolver)

    def _job(self, project: Project) -> pool.Job:
        buffers = {path: source.text for path, source in project.files.buffers.items()}
        return pool.Job(project.overview, conditions_of(project), buffers)

    def _check_project(
        self, project: Project, paths: Sequence[Path], progress: Progress | None, alone: bool
    ) -> dict[Path, list[Finding]]:
        runs = {path: runs_for(project, path, alone) for path in paths}
        needed = sorted({run for each in runs.values() for run in each})
        self._room += len(needed)
        results = self.results(project, needed, progress)
        by_file = {run: _by_file(result) for run, result in results.items()}
        found = {}
        for path in paths:
            parts = [by_file[run][path] for run in runs[path] if path in by_file[run]]
            is_readable = runs[path] or project.files.summary(path)
            findings = _merged(parts) if is_readable else _why_unreadable(project, path)
            found[path] = without_recorded(project, path, wanted(project, path, findings))
        return found

    def results(
        self, project: Project, runs: Sequence[pool.SomeTask], progress: Progress | None = None
    ) -> dict[pool.SomeTask, RunResult]:
        """From the cache, where it still holds."""
        conditions = conditions_of(project)
        digests: dict[Path, str | None] = {}
        results = {}
        for run in runs:
            key = _key(project, conditions, run)
            known = self._recent.get(key)
            if known is None and (stored := project.cache.read(key)) is not None:
                known = from_json(stored)
            if known is not None and still_holds(known.dependencies, project, digests):
                results[run] = known
                self._remember(key, known)
                if any(digests[path] != was for path, was in known.dependencies.digests.items()):
                    known.dependencies.digests = {p: digests[p] for p in known.dependencies.digests}
                    self._store(project, key, known)
        missing = [run for run in runs if run not in results]
        if progress and missing:
            progress(0, len(missing))
        computed = pool.run_all(self._job(project), self.runner(project), missing, self._jobs)
        for done, (run, result) in enumerate(computed, 1):
            results[run] = result
            if not any(finding.code == INTERNAL_ERROR for finding in result.findings):
                key = _key(project, conditions, run)
                self._remember(key, result)
                self._store(project, key, result)
            if progress:
                progress(done, len(missing))
        return results

    def _store(self, project: Project, key: str, result: RunResult) -> None:
        """A result that rests on an unsaved buffer is soon out of date."""
        buffered = project.files.buffers.keys() & result.dependencies.digests.keys()
        if all(map(project.files.is_saved, buffered)):
            project.cache.write(key, to_json(result))

    def _remember(self, key: str, result: RunResult) -> None:
        self._recent[key] = result
        self._recent.move_to_end(key)
        while len(self._recent) > self._room:
            self._recent.popitem(last=False)


def runs_for(project: Project, path: Path, alone: bool = False) -> list[Path]:
    """The runs that give a file's findings: its own, and those of the entry points."""
    index, summary = project.index, project.files.summary(path)
    if summary is None:
        return []
    own = [path] if index.uses_mindspore(path, summary.outline) else []
    return own if alone else own + index.entry_points_reaching(path)


def wanted(project: Project, path: Path, findings: Iterable[Finding]) -> list[Finding]:
    """Less those that a setting or a comment turns off."""
    disabled = disabled_codes(project.settings.select, project.settings.ignore)
    enabled = [finding for finding in findings if finding.code not in disabled]
    source = project.files.source(path) if enabled else None
    return without_suppressed(source, enabled) if source else enabled


def findings_of(project: Project, path: Path, result: RunResult) -> list[Finding]:
    findings = wanted(project, path, _merged([_by_file(result).get(path, ([], []))]))
    return without_recorded(project, path, findings)


def _key(project: Project, conditions: Conditions, run: pool.Task) -> str:
    return f"{project.root} {run} {conditions} {sorted(project.index.names_that_configure)}"


_Part = tuple[list[Finding], list[Span]]


def _by_file(result: RunResult) -> dict[Path, _Part]:
    parts: dict[Path, _Part] = {}
    for finding in result.findings:
        parts.setdefault(finding.span.path, ([], []))[0].append(finding)
    for span in result.called:
        parts.setdefault(span.path, ([], []))[1].append(span)
    return parts


def _merged(parts: Sequence[_Part]) -> list[Finding]:
    called = {span for _, spans in parts for span in spans}
    best: dict[tuple[Span, str], Finding] = {}
    for finding in (finding for findings, _ in parts for finding in findings):
        if finding.provisional and any(span.contains(finding.span) for span in called):
            continue
        key = (finding.span, finding.code)
        if key not in best or finding.outranks(best[key]):
            best[key] = finding
    return [best[key] for key in sorted(best)]


def _why_unreadable(project: Project, path: Path) -> list[Finding]:
    try:
        project.files.read(path)
    except UndecodableError as error:
        return [Finding(Span(path, error.line, error.line), UNREADABLE, Severity.ERROR, error.text)]
    except TooLargeError as error:
        return [Finding(Span(path, 0, 0), NOT_ANALYSED, Severity.INFORMATION, error.text)]
    return []
