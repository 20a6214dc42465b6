"""What the analyser sees in the code that a log names: its findings, and its calls."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.apis import api_of
from msls.engine.logs.symptoms import LEAD_TO_ERRORS
from msls.engine.run import Conditions, RecordingReader, conditions_of
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Api
from msls.knowledge.logs import Failure
from msls.knowledge.release import Release
from msls.project.files import Files
from msls.project.source import Source
from msls.project.workspace import Overview, Project
from msls.rules.finding import Finding, Severity, Span
from msls.text.lines import line_end

# What the names in a quoted line usually stand for. A finding must still agree with the message.
_USUAL_IMPORTS = """\
import mindspore, mindspore as ms, mindspore.dataset as ds, numpy as np
import mindspore.common.dtype as mstype
from mindspore import Parameter, Tensor, context, dataset, mint, nn, ops
from mindspore.dataset import transforms, vision
from mindspore.ops import operations as P
def quoted(self):
    """
_MAX_TRIALS = 3
_ON_CPU = re.compile(r"\bon CPU\b|CPU operator|[/_]cpu[/_]")


class Evidence(NamedTuple):
    source: Source
    findings: list[Finding]
    calls: list[BuiltinCalled]
    release: Release
    api: Api
    # The functions that the script calls.
    called: list[Span]
    files: Files

    def function_of(self, span: Span) -> Span | None:
        source = self.files.source(span.path)
        function = source.module.function_at(span.start) if source else None
        return Span(span.path, function.start, function.end) if function else None

    def text_of(self, span: Span) -> str:
        source = self.source if span.path == self.source.path else self.files.source(span.path)
        return source.text[span.start : span.end] if source else ""

    def has_run(self, finding: Finding) -> bool:
        """Whether the script reaches it, as against a function that was analysed alone."""
        is_called = any(each.contains(finding.span) for each in self.called)
        return not finding.provisional and (is_called or not self.function_of(finding.span))


class Analyser:
    """Runs each file once, whatever rules the settings or its comments turn off."""

    def __init__(self, project_of: Callable[[Path], Project]) -> None:
        self._project_of = project_of
        self._seen: dict[tuple[Path, str, Conditions], Evidence] = {}

    def of_file(self, source: Source, failure: Failure, until: Span | None = None) -> Evidence:
        """What comes after the statement that holds `until` never ran, and is left out."""
        ends = (each.end for each in source.module.body if until and each.end > until.start)
        if not source.cells and (end := next(ends, None)):
            source = Source(source.path, source.text[: line_end(source.text, end - 1)] + "\n")
        project = self._project_of(source.path)
        key = (source.path, source.digest, _conditions(project, failure))
        if key not in self._seen:
            self._seen[key] = _run(source, project, project.files, project.overview, key[2])
        return self._seen[key]

    def root_of(self, symptom: Finding, evidence: Evidence, failure: Failure) -> Finding | None:
        """A fault that raises nothing itself, and whose fix makes the symptom go away."""
        silent = [
            each
            for each in evidence.findings
            if each.fixes and each.severity < Severity.ERROR and not each.provisional
            if each is not symptom and each.code in LEAD_TO_ERRORS
        ]
        project = self._project_of(evidence.source.path)
        for finding in silent[:_MAX_TRIALS]:
            fix = finding.fixes[0]
            path = fix.path or finding.span.path
            source = evidence.source if path == evidence.source.path else project.files.source(path)
            if source is None or not source.accepts(fix.edits):
                continue
            files = Files()
            files.buffers = {**project.files.buffers, path: source.edited(fix.edits)}
            script = files.buffers[path] if source is evidence.source else evidence.source
            conditions = _conditions(project, failure)
            after = _run(script, project, files, project.overview, conditions).findings
            if not any(
                each.code == symptom.code and each.severity >= symptom.severity for each in after
            ):
                return finding
        return None

    def of_line(self, line: str, folder: Path, failure: Failure) -> Evidence:
        """Of a line that the log quotes from a file that is not at hand."""
        body = " pass" if line.endswith(":") else ""
        source = Source(folder / "<quoted>.py", f"{_USUAL_IMPORTS}{line}{body}\n")
        project = self._project_of(source.path)
        alone = Overview(project.root, frozenset(), frozenset(), {})
        evidence = _run(source, project, project.files, alone, _conditions(project, failure))
        on_the_line = (each for each in evidence.findings if each.span.start >= len(_USUAL_IMPORTS))
        # The line may be only the start of a statement.
        return evidence._replace(findings=[f for f in on_the_line if not f.code.startswith("MS00")])


def _conditions(project: Project, failure: Failure) -> Conditions:
    conditions = conditions_of(project)
    return conditions._replace(device="CPU") if _ON_CPU.search(failure.text) else conditions


def _run(
    source: Source, project: Project, files: Files, overview: Overview, conditions: Conditions
) -> Evidence:
    analysis = Analysis(source, RecordingReader(files, project.resolver, overview), conditions)
    calls: list[BuiltinCalled] = []
    analysis.watch(BuiltinCalled, calls.append)
    result = analysis.run()
    api = api_of(conditions.release, conditions.installed)
    return Evidence(source, result.findings, calls, conditions.release, api, result.called, files)
