"""A network's summary as a page of Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msls.engine.locations import locate
from msls.engine.summary import reportable, summarise
from msls.engine.target import InputSpec, Target
from msls.ide.layer_table import layer_table
from msls.ide.markdown import code_block, escaped
from msls.ide.session import Session
from msls.project.source import Source


def summary_page(
    session: Session, source: Source, target: Target, specs: Sequence[InputSpec], language: str
) -> tuple[str, bool]:
    """The page, and whether the inputs were known. Raises UserError."""
    project = session.project_of(source.path)
    start = partial(session.analysis_of, assumes_defaults=True)
    summary = summarise(project, start, source, target, specs, lenient=True)
    blocks = [code_block("\n".join(layer_table(summary, language)))]
    blocks += [escaped(note.render(language)) for note in summary.notes]
    for finding in reportable(summary.findings, project):
        place = f"{finding.span.path.name}:{locate(session.files, finding.span).line + 1}"
        blocks.append(
            f"- {escaped(place)} {finding.code} {escaped(finding.message.render(language))}"
        )
    return "\n\n".join(blocks), summary.knows_inputs
