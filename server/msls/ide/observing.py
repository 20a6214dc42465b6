"""What an open file's run shows besides findings. One run serves diagnostics, hints and hovers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from msls.engine.analysis import Analysis
from msls.engine.run import Dependencies, RunResult, still_holds
from msls.ide.api_hover import FileApis
from msls.ide.shape_hints import FileShapes
from msls.interpreter.facts.python import ClassEvaluated
from msls.knowledge.api import CELL
from msls.project.source import Source
from msls.project.workspace import Project
from msls.syntax import tree
from msls.values.objects import derives_from

if TYPE_CHECKING:
    from msls.ide.session import Session

_MAX_SCRIPTS = 8
# A run gives about so many facts in a twentieth of a second.
_FACTS_WORTH_WAITING_FOR = 1500


class _Run:
    """One run of `project`, and whether it would go the same way again."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._configuring = project.index.names_that_configure
        self.dependencies = Dependencies()

    def holds(self, project: Project) -> bool:
        return (
            project is self._project
            and project.index.names_that_configure == self._configuring
            and still_holds(self.dependencies, project, {})
        )


class Observed(_Run):
    def __init__(self, project: Project, source: Source) -> None:
        super().__init__(project)
        self.source = source
        self.shapes = FileShapes(source)
        self.apis = FileApis(source)
        # The Cell classes that `FILE::NAME` can name, each with whether the name surely means it.
        self.cells: dict[tree.ClassDef, bool] = {}

    def run(self, analysis: Analysis) -> RunResult:
        def defined(fact: ClassEvaluated) -> None:
            definition, main = fact.definition, analysis.query.main
            if definition.parent is main and derives_from(definition.mro, CELL):
                self.cells[definition.node] = main.slots.get(definition.name) is definition

        self.shapes.watch(analysis)
        self.apis.watch(analysis)
        analysis.watch(ClassEvaluated, defined)
        result = analysis.run()
        self.dependencies = result.dependencies
        return result


def observed_in(session: Session, source: Source) -> Observed:
    """That of the run that gave the diagnostics, unless those came from the cache."""
    project, known = session.project_of(source.path), session.observed.get(source.path)
    if not session.uses_mindspore(source.path):
        return Observed(project, source)
    if known is None or known.source is not source or not known.holds(project):
        known, analysis = Observed(project, source), session.analysis_of(source)
        analysis.runs_defaults = False
        known.run(analysis)
        if session.files.buffers.get(source.path) is source:
            session.observed[source.path] = known
    return known


def cell_classes(session: Session, source: Source, only_sure: bool = False) -> list[tree.ClassDef]:
    """A run finds out what a name means. The analysis can follow only one that it is sure of."""
    cells = observed_in(session, source).cells if "class" in source.text else {}
    return sorted((each for each in cells if cells[each] or not only_sure), key=lambda c: c.start)


class _ScriptRun(_Run):
    def __init__(self, session: Session, script: Source, source: Source) -> None:
        super().__init__(session.project_of(source.path))
        self.shapes, self.facts = FileShapes(source), 0

        def count() -> None:
            self.facts += 1
            session.checkpoint()

        analysis = session.analysis_of(script)
        analysis.checkpoint = count
        self.shapes.watch(analysis)
        analysis.run_script()
        self.dependencies = analysis.dependencies


class ShapeHistory:
    """One file's shapes from version to version: its own run's, and those of its scripts."""

    def __init__(self) -> None:
        self._scripts: dict[Path, _ScriptRun] = {}

    def shapes(self, session: Session, source: Source, may_lag: bool) -> tuple[FileShapes, bool]:
        """With `may_lag`, slow scripts keep their last word. Says whether all is up to date."""
        own, project = observed_in(session, source).shapes, session.project_of(source.path)
        paths = project.index.entry_points_reaching(source.path) if own.has_places else []
        scripts = {p: s for p in paths[:_MAX_SCRIPTS] if (s := session.files.source(p))}
        if project.is_surveyed:
            self._scripts = {path: run for path, run in self._scripts.items() if path in scripts}
        stale = [
            p for p in scripts if p not in self._scripts or not self._scripts[p].holds(project)
        ]
        effort = sum(self._scripts[path].facts for path in stale if path in self._scripts)
        lags = may_lag and effort > _FACTS_WORTH_WAITING_FOR
        for path in () if lags else stale:
            self._scripts[path] = _ScriptRun(session, scripts[path], source)
        merged = FileShapes(source)
        for each in (own, *(self._scripts[path].shapes for path in sorted(self._scripts))):
            merged.add(each)
        return merged, not lags
