"""A network's summary as a page of Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msls.engine.data_summary import DataSummary
from msls.engine.locations import place_name
from msls.engine.summary import reportable, summarise
from msls.engine.target import InputSpec, Target
from msls.ide.markdown import code_block, escaped
from msls.ide.session import Session
from msls.ide.summary_tables import tables_of
from msls.project.source import Source
from msls.values.base import Unknown, Value
from msls.values.tensors import Tensor


class SummaryPage(NamedTuple):
    """What it lacks shows as `?`, and is for the user to give."""

    markdown: str
    lacks_arguments: bool = False
    lacks_inputs: bool = False


def summary_page(
    session: Session, source: Source, target: Target, specs: Sequence[InputSpec], language: str
) -> SummaryPage:
    """Raises UserError."""
    project = session.project_of(source.path)
    start = partial(session.analysis_of, assumes_defaults=True)
    summary = summarise(project, start, source, target, specs, lenient=True)
    tables = tables_of(summary, language)
    blocks = [code_block("\n".join(table)) for table in tables]
    blocks += [escaped(note.render(language)) for note in summary.notes]
    for finding in reportable(summary.findings, project):
        place = place_name(session.files, finding.span)
        blocks.append(
            f"- {escaped(place)} {finding.code} {escaped(finding.message.render(language))}"
        )
    markdown = "\n\n".join(blocks)
    if isinstance(summary, DataSummary):
        return SummaryPage(markdown)
    # An argument may have no bearing on the shapes.
    lacks_arguments = summary.lacks_arguments and any("?" in row for row in tables[0])
    return SummaryPage(markdown, lacks_arguments, any(map(_is_vague, summary.inputs)))


def _is_vague(value: Value) -> bool:
    """An unknown batch size alone leaves the table worth reading."""
    if isinstance(value, Tensor):
        return value.shape is None or None in value.shape[1:]
    return isinstance(value, Unknown)
