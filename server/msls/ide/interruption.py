"""Analysis that can be abandoned in the middle of a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msls.engine.checker import Checker, Progress
from msls.engine.pool import Job, Runner, SomeTask
from msls.engine.run import RunResult, conditions_of
from msls.ide.configuration import EditorWorkspace
from msls.ide.watched_files import WatchedFiles
from msls.project.source import Source
from msls.project.workspace import Project

if TYPE_CHECKING:
    from msls.engine.analysis import Analysis

# Called often. It raises something that is no `Exception`, to abandon the work.
Checkpoint = Callable[[], None]
# Runs the analysis of a source, and may watch it meanwhile.
Runs = Callable[["Analysis", Source], RunResult]

# Even cached runs take a while, where a thousand scripts reach one file.
_RUNS_AT_ONCE = 16


class InterruptibleRunner(Runner):
    def __init__(self, project: Project, checkpoint: Checkpoint, runs: Runs) -> None:
        job = Job(project.overview, conditions_of(project), {})
        super().__init__(job, project.files, project.resolver)
        self.checkpoint = checkpoint
        self._runs = runs

    def run(self, path: Path) -> RunResult:
        source = self._files.source(path)
        return self._runs(self.analysis(source), source) if source else super().run(path)


class InterruptibleChecker(Checker):
    workspace: EditorWorkspace

    def __init__(
        self, workspace: EditorWorkspace, files: WatchedFiles, checkpoint: Checkpoint, runs: Runs
    ) -> None:
        super().__init__(workspace, jobs=1)
        self._files = files
        self._runs = runs
        self._checkpoint = checkpoint

    def results(
        self, project: Project, runs: Sequence[SomeTask], progress: Progress | None = None
    ) -> dict[SomeTask, RunResult]:
        found: dict[SomeTask, RunResult] = {}
        for start in range(0, len(runs), _RUNS_AT_ONCE):
            self._checkpoint()
            found.update(super().results(project, runs[start : start + _RUNS_AT_ONCE], progress))
        for run, result in found.items():
            if isinstance(run, Path):
                self._files.note_run(run, result.dependencies)
        return found

    def runner(self, project: Project) -> InterruptibleRunner:
        return InterruptibleRunner(project, self._checkpoint, self._runs)
