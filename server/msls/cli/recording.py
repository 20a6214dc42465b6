"""`--write-baseline`."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from msls.cli.formats import relative
from msls.cli.terminal import as_text
from msls.engine.baselining import entries_for
from msls.engine.selection import disabled_codes
from msls.engine.source_codes import INTERNAL_ERROR
from msls.project.baseline import Baseline, read_baseline
from msls.project.workspace import Workspace
from msls.rules.finding import Finding
from msls.text.language import Text, UserError, counted

_FINDING = Text("finding", "问题")
_RECORDED = Text("Recorded {findings} in {path}.", "已把 {findings}记录到 {path}。")
_REPLACED = Text("{problem}. It is written afresh.", "{problem}。将重新生成。")


def write_baseline(
    file: Path, workspace: Workspace, found: Mapping[Path, list[Finding]], language: str
) -> Text:
    """Says what it did. Entries of files and rules that this run left out are kept."""
    baseline = Baseline(file, {})
    try:
        if os.path.exists(file) and os.path.getsize(file):
            baseline = read_baseline(file)
    except UserError as error:
        note = _REPLACED.format(problem=error.text)
        print(f"msls: {as_text(note.render(language))}", file=sys.stderr)
    checked, count = {}, 0
    for path, findings in found.items():
        settings = workspace.project_of(path).settings
        disabled = disabled_codes(settings.select, settings.ignore)
        kept = [entry for entry in baseline.entries_of(path) if entry.code in disabled]
        faults = [finding for finding in findings if finding.code != INTERNAL_ERROR]
        source = workspace.files.source(path) if faults else None
        checked[path] = [*kept, *entries_for(source, faults)]
        count += len(faults)
    baseline.updated(checked).write()
    return _RECORDED.format(findings=counted(count, _FINDING), path=relative(baseline.path))
