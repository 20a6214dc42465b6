"""All that the analyser knows of an editor's workspace. It belongs to one thread."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msls.engine.checker import findings_of
from msls.engine.fixing import fix_in_buffers
from msls.engine.run import RunResult
from msls.engine.vetting import vetted
from msls.ide.baselines import Baselines
from msls.ide.changes import carried_over, changed_span
from msls.ide.configuration import Configuration, EditorWorkspace
from msls.ide.following import Following
from msls.ide.interruption import Checkpoint, InterruptibleChecker
from msls.ide.surveying import EditorProject
from msls.ide.watched_files import WatchedFiles
from msls.project.files import MAX_FILE_BYTES
from msls.project.source import Source
from msls.rules import all_rules
from msls.rules.finding import Finding, Span
from msls.syntax import tree
from msls.text.cells import cell_at
from msls.text.language import Text

if TYPE_CHECKING:
    from msls.engine.analysis import Analysis
    from msls.ide.observing import Observed


class Reach(Enum):
    """Which of the entry points that reach a file are run with it."""

    OWN = "none"
    NEAR = "those that are known without a survey of the project"
    ALL = "all"


class Checked(NamedTuple):
    """A file's findings, with the very texts that their offsets count in.

    They are partial where entry points that reach the file were left out.
    """

    findings: list[Finding]
    sources: Mapping[Path, Source]
    language: str | None
    is_partial: bool = False


class Session:
    """Paths are normalised.

    `complain` hears of a broken setting once while it stays broken. `speak` hears which language
    the settings choose for messages that concern no one file.
    """

    def __init__(
        self,
        command_line: Mapping[str, Any],
        checkpoint: Checkpoint,
        complain: Callable[[Text], None],
        speak: Callable[[str | None], None],
    ) -> None:
        self._speak = speak
        self.files = WatchedFiles()
        self.following = Following(self)
        self._is_trying = False
        self._idle_defaults: set[Path] = set()
        # Of each open file, what its last run showed.
        self.observed: dict[Path, Observed] = {}
        self._command_line = command_line
        self.checkpoint = checkpoint
        self._complain = complain
        self._complaints: set[Text] = set()
        self._earlier_complaints: set[Text] = set()
        self._checkers: dict[Path | None, InterruptibleChecker] = {}
        self._configuration: Configuration | None = None
        self.baselines = Baselines(self.files, self._complain_once)

    @property
    def folders(self) -> list[Path]:
        return [folder for folder in self._checkers if folder]

    def warm_up(self) -> None:
        """Load the engine before the first file needs it, and spare the collector its objects."""
        all_rules()
        # A broken statement loads both parsers.
        Source(Path(), "pass\n(").module.problems()
        gc.freeze()

    def configure(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._earlier_complaints, self._complaints = self._complaints, set()
        self.files.start_over()
        workspaces = {
            folder: EditorWorkspace(
                folder, configuration, self._command_line, self.files, self._complain_once
            )
            for folder in (None, *configuration.folders)
        }
        self.baselines = Baselines(self.files, self._complain_once)
        for workspace in workspaces.values():
            workspace.read_baseline = self.baselines.read
        self._checkers = {
            folder: InterruptibleChecker(workspace, self.files, self.checkpoint, self._run)
            for folder, workspace in workspaces.items()
        }
        first = next(iter(configuration.folders), None)
        self._speak(workspaces[first].language)
        for workspace in workspaces.values():
            for problem in workspace.broken_settings:
                self._complain_once(problem)
        # This finds which of the earlier complaints still hold.
        for path in self.files.buffers:
            self.checker_of(path).workspace.project_of(path)
        self.following.folders_changed()

    def reload_settings(self) -> None:
        if self._configuration:
            self.configure(self._configuration)

    def _complain_once(self, problem: Text) -> None:
        if problem not in self._complaints | self._earlier_complaints:
            self._complain(problem)
        self._complaints.add(problem)

    def checker_of(self, path: Path) -> InterruptibleChecker:
        """That of the innermost workspace folder that holds the path."""
        return self._checkers[next((f for f in (path, *path.parents) if f in self._checkers), None)]

    def project_of(self, path: Path) -> EditorProject:
        """Its `settings` have the editor's laid over them, and name no program without trust."""
        project = self.checker_of(path).workspace.project_in(path.parent)
        if path in self.files.buffers:
            project.approach(path)
        return project

    def set_buffer(self, path: Path, source: Source | None) -> None:
        if source is None:
            self.observed.pop(path, None)
        if self.files.set_buffer(path, source):
            self.refresh()
        else:
            self.text_changed(path)

    @contextmanager
    def trying(self, source: Source) -> Iterator[None]:
        """Analyse as if the file had this text."""
        before = self.files.buffers.get(source.path)
        was_trying, self._is_trying = self._is_trying, True
        try:
            self.set_buffer(source.path, source)
            yield
        finally:
            self.set_buffer(source.path, before)
            self._is_trying = was_trying

    def text_changed(self, path: Path) -> None:
        for checker in self._checkers.values():
            checker.workspace.text_changed(path)
        if not self._is_trying:
            self.following.text_changed(path)

    def refresh(self) -> None:
        """Files were added or removed."""
        for checker in self._checkers.values():
            checker.workspace.refresh()
        self.following.all_changed()

    def uses_mindspore(self, path: Path) -> bool:
        """False for an excluded file too: msls is silent in both."""
        project, summary = self.project_of(path), self.files.summary(path)
        if summary is None or project.is_excluded(path):
            return False
        return project.index.uses_mindspore(path, summary.outline)

    def analysis_of(
        self, source: Source, focus: tree.Node | None = None, assumes_defaults: bool = False
    ) -> Analysis:
        """A run that has not started, for a feature that watches facts."""
        return (
            self.checker_of(source.path)
            .runner(self.project_of(source.path))
            .analysis(source, focus, assumes_defaults)
        )

    def _run(self, analysis: Analysis, source: Source) -> RunResult:
        from msls.ide.observing import Observed

        if self._is_trying or self.files.buffers.get(source.path) is not source:
            return analysis.run()
        observed = Observed(self.project_of(source.path), source)
        result = observed.run(analysis)
        self.observed[source.path] = observed
        if analysis.runs_defaults:
            is_idle = analysis.query.met_defaults and not analysis.defaults_found_more
            (self._idle_defaults.add if is_idle else self._idle_defaults.discard)(source.path)
        return result

    def glance(self, source: Source) -> Checked | None:
        """A script's run without its defaults. None unless those added nothing when last run."""
        path, project = source.path, self.project_of(source.path)
        is_open = self.files.buffers.get(path) is source and self.uses_mindspore(path)
        if not is_open or path not in self._idle_defaults:
            return None
        analysis = self.analysis_of(source)
        analysis.runs_defaults = False
        return self._checked(path, findings_of(project, path, self._run(analysis, source)), True)

    def check(self, path: Path, reach: Reach = Reach.ALL) -> Checked:
        project = self.project_of(path)
        if project.is_excluded(path) or self._is_large_plain_python(path):
            return Checked([], {}, project.settings.language)
        if reach is Reach.ALL:
            project.survey(self.checkpoint)
        findings = self.checker_of(path).check([path], alone=reach is Reach.OWN)[path]
        is_left_out = reach is Reach.OWN and bool(project.index.entry_points_reaching(path))
        return self._checked(path, findings, is_left_out or not project.is_surveyed)

    def check_all(self, paths: Iterable[Path]) -> dict[Path, Checked]:
        """Of files that are not excluded, in projects that are surveyed."""
        groups: dict[InterruptibleChecker, list[Path]] = {}
        for path in paths:
            groups.setdefault(self.checker_of(path), []).append(path)
        found = (each for checker, group in groups.items() for each in checker.check(group).items())
        return {path: self._checked(path, findings, False) for path, findings in found}

    def _checked(self, path: Path, findings: list[Finding], is_partial: bool) -> Checked:
        project = self.project_of(path)
        paths = {path} if findings or path in self.files.buffers else set()
        paths.update(at.path for finding in findings for at, _ in finding.related)
        paths.update(fix.path for finding in findings for fix in finding.fixes if fix.path)
        return Checked(findings, self._sources(paths), project.settings.language, is_partial)

    def recheck(
        self, before: Source, earlier: Checked, source: Source, mendable: Iterable[Finding] | None
    ) -> Checked | None:
        """After an edit within one function: its own findings anew, and the rest as they were.

        None for any other edit. It is a stopgap, as the edit may bear on other code too. Where
        only the `mendable` findings can change, a function that has none of them is not run.
        """
        start, end = changed_span(before.text, source.text)
        path, project = source.path, self.project_of(source.path)
        is_open = self.files.buffers.get(path) is source and self.uses_mindspore(path)
        focus = source.module.function_at(start) if is_open else None
        if focus is None or start < focus.start or end > focus.end:
            return None
        inside, shift = Span(path, focus.start, focus.end), len(source.text) - len(before.text)
        fresh = []
        if mendable is None or any(
            focus.start <= f.span.start <= focus.end - shift for f in mendable
        ):
            found = findings_of(project, path, self.analysis_of(source, focus).run())
            fresh = [finding for finding in found if inside.contains(finding.span)]
        moved = carried_over(earlier.findings, before.text, source.text)
        findings = [*fresh, *(each for each in moved if not inside.contains(each.span))]
        related = self._sources({at.path for finding in fresh for at, _ in finding.related})
        sources = {**earlier.sources, **related, path: source}
        return Checked(findings, sources, project.settings.language, is_partial=True)

    def _is_large_plain_python(self, path: Path) -> bool:
        """That it is not analysed is no news."""
        text = self.files.buffers[path].text if path in self.files.buffers else ""
        return len(text) > MAX_FILE_BYTES and "mindspore" not in text

    def _sources(self, paths: Iterable[Path]) -> dict[Path, Source]:
        return {path: source for path in paths if (source := self.files.source(path))}

    def vetted(self, source: Source, findings: Iterable[Finding]) -> list[Finding]:
        """With the fixes that hold. Each is tried apart, as the user picks one."""
        if (current := self.files.source(source.path)) is None or current.text != source.text:
            return [finding._replace(fixes=()) for finding in findings]
        checker = self.checker_of(source.path)
        return [each for finding in findings for each in vetted(checker, [finding])]

    def with_safe_fixes(self, source: Source, cell: int | None = None) -> Source:
        """The source as `--fix` would leave it. `cell` picks the findings of one cell."""
        path = source.path

        def is_wanted(finding: Finding) -> bool:
            cells = self.files.buffers[path].cells
            return cell is None or cell_at(cells, finding.span.start).number == cell

        if self.project_of(path).is_excluded(path):
            return source
        self.project_of(path).survey(self.checkpoint)
        with self.trying(source):
            fixed, _ = fix_in_buffers(self.checker_of(path), [path], False, is_wanted=is_wanted)
        return fixed[path].after if fixed else source
