"""What the analyser sees in the code that a log names: its findings, and its calls."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.apis import api_of
from msls.engine.run import Conditions, RecordingReader, conditions_of
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Api
from msls.knowledge.logs import Failure
from msls.knowledge.release import Release
from msls.project.files import Files
from msls.project.source import Source
from msls.project.workspace import Overview, Project
from msls.rules.finding import Finding, Severity

# What the names in a quoted line usually stand for. A finding must still agree with the message.
_USUAL_IMPORTS = """\
import mindspore, mindspore as ms, mindspore.dataset as ds, numpy as np
import mindspore.common.dtype as mstype
from mindspore import Parameter, Tensor, context, dataset, mint, nn, ops
from mindspore.dataset import transforms, vision
from mindspore.ops import operations as P
def quoted(self):
    """
# Rules about code that runs, and leaves other shapes or inputs than its author counts on.
_LEAD_TO_ERRORS = frozenset(("MS317", "MS354", "MS409", "MS457", "MS514", "MS727", "MS728"))
_MAX_TRIALS = 3
_ON_CPU = re.compile(r"\bon CPU\b|CPU operator|[/_]cpu[/_]")


class Evidence(NamedTuple):
    source: Source
    findings: list[Finding]
    calls: list[BuiltinCalled]
    release: Release
    api: Api


class Analyser:
    """Runs each file once, whatever rules the settings or its comments turn off."""

    def __init__(self, project_of: Callable[[Path], Project]) -> None:
        self._project_of = project_of
        self._seen: dict[tuple[Path, Conditions], Evidence] = {}

    def of_file(self, source: Source, failure: Failure) -> Evidence:
        project = self._project_of(source.path)
        key = (source.path, _conditions(project, failure))
        if key not in self._seen:
            reader = RecordingReader(project.files, project.resolver, project.overview)
            self._seen[key] = _run(source, reader, key[1])
        return self._seen[key]

    def root_of(self, symptom: Finding, evidence: Evidence, failure: Failure) -> Finding | None:
        """A fault that raises nothing itself, and whose fix makes the symptom go away."""
        silent = [
            each
            for each in evidence.findings
            if each.fixes and each.severity < Severity.ERROR and not each.provisional
            if each is not symptom and each.code in _LEAD_TO_ERRORS
        ]
        project = self._project_of(evidence.source.path)
        for finding in silent[:_MAX_TRIALS]:
            fix = finding.fixes[0]
            source = project.files.source(fix.path or finding.span.path)
            if source is None or not source.accepts(fix.edits):
                continue
            files = Files()
            files.buffers = {**project.files.buffers, source.path: source.edited(fix.edits)}
            script = files.buffers.get(evidence.source.path, evidence.source)
            reader = RecordingReader(files, project.resolver, project.overview)
            after = _run(script, reader, _conditions(project, failure)).findings
            if not any(each.code == symptom.code and each.severity >= symptom.severity for each in after):
                return finding
        return None

    def of_line(self, line: str, folder: Path, failure: Failure) -> Evidence:
        """Of a line that the log quotes from a file that is not at hand."""
        body = " pass" if line.endswith(":") else ""
        source = Source(folder / "<quoted>.py", f"{_USUAL_IMPORTS}{line}{body}\n")
        project = self._project_of(source.path)
        alone = Overview(project.root, frozenset(), frozenset(), {})
        reader = RecordingReader(project.files, project.resolver, alone)
        return _run(source, reader, _conditions(project, failure))


def _conditions(project: Project, failure: Failure) -> Conditions:
    conditions = conditions_of(project)
    return conditions._replace(device="CPU") if _ON_CPU.search(failure.text) else conditions


def _run(source: Source, reader: RecordingReader, conditions: Conditions) -> Evidence:
    analysis = Analysis(source, reader, conditions)
    calls: list[BuiltinCalled] = []
    analysis.watch(BuiltinCalled, calls.append)
    findings = analysis.run().findings
    api = api_of(conditions.release, conditions.installed)
    return Evidence(source, findings, calls, conditions.release, api)
