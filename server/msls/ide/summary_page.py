"""A network's summary as a page of Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msls.engine.data_summary import DataSummary
from msls.engine.locations import locate
from msls.engine.summary import reportable, summarise
from msls.engine.target import InputSpec, Target
from msls.ide.layer_table import layer_table
from msls.ide.markdown import code_block, escaped
from msls.ide.session import Session
from msls.ide.step_table import step_table
from msls.project.source import Source


def summary_page(
    session: Session, source: Source, target: Target, specs: Sequence[InputSpec], language: str
) -> tuple[str, bool]:
    """The page, and whether the inputs were known. Raises UserError."""
    project = session.project_of(source.path)
    start = partial(session.analysis_of, assumes_defaults=True)
    summary = summarise(project, start, source, target, specs, lenient=True)
    if isinstance(summary, DataSummary):
        tables = [step_table(data_set, language) for data_set in summary.data_sets]
    else:
        tables = [layer_table(summary, language)]
    blocks = [code_block("\n".join(table)) for table in tables]
    blocks += [escaped(note.render(language)) for note in summary.notes]
    for finding in reportable(summary.findings, project):
        place = f"{finding.span.path.name}:{locate(session.files, finding.span).line + 1}"
        blocks.append(
            f"- {escaped(place)} {finding.code} {escaped(finding.message.render(language))}"
        )
    return "\n\n".join(blocks), isinstance(summary, DataSummary) or summary.knows_inputs
