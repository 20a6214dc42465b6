"""`msls --shapes`."""

from __future__ import annotations

import argparse
import json
import sys
from functools import partial
from typing import Any

from msls.cli import formats, text_format
from msls.cli.formats import Listing
from msls.cli.terminal import Painter, as_text
from msls.engine.checker import Checker
from msls.engine.data_summary import DataSummary, line_of, steps_of
from msls.engine.garbage import collect_garbage_rarely
from msls.engine.layer_tree import Layer
from msls.engine.pool import Job, Runner
from msls.engine.run import conditions_of
from msls.engine.summary import NetworkSummary, reportable, summarise
from msls.engine.target import parse_input, parse_target
from msls.engine.vetting import vetted
from msls.ide.summary_tables import tables_of
from msls.interpreter.state.data_sets import DataSet
from msls.project.settings import Settings
from msls.project.workspace import Overview, Workspace
from msls.rules.finding import Severity
from msls.text.language import Text, UserError
from msls.values.dimensions import Polynomial, Shape

_UNREADABLE = Text(
    "`{path}` cannot be read as Python source", "无法把 `{path}` 作为 Python 源码读取"
)
_NO_INPUTS = Text(
    "No input is known, so layers were only held against each other. Give one with --input.",
    "输入未知，因此只对相邻的层做了核对。可用 --input 指定输入。",
)


def shapes(
    workspace: Workspace, settings: Settings, options: argparse.Namespace, language: str
) -> int:
    collect_garbage_rarely()
    target, specs = parse_target(options.shapes), list(map(parse_input, options.input))
    project = workspace.project_of(target.path)
    source = project.files.source(target.path)
    if source is None:
        raise UserError(_UNREADABLE.format(path=formats.relative(target.path)))
    # Shapes are the same in both modes, so the project is not indexed to see what sets the mode.
    job = Job(Overview(project.root, frozenset(), frozenset(), {}), conditions_of(project), {})
    start = partial(Runner(job, project.files, project.resolver).analysis, assumes_defaults=True)
    summary = summarise(project, start, source, target, specs)
    findings = vetted(Checker(workspace, jobs=1), reportable(summary.findings, project))
    listing = Listing(findings, workspace.files, language)
    if settings.format == "json":
        print(json.dumps(_as_json(summary, listing), indent=2))
    elif settings.format == "text":
        _print_text(summary, listing)
    else:
        sys.stdout.write(formats.RENDERERS[settings.format](listing))
    return int(any(finding.severity > Severity.INFORMATION for finding in listing.findings))


def _print_text(summary: NetworkSummary | DataSummary, listing: Listing) -> None:
    paint, language = Painter(sys.stdout), listing.language
    blocks = [
        "\n".join([paint("bold", as_text(heading)), *map(as_text, rows)])
        for heading, *rows in tables_of(summary, language)
    ]
    blocks += [as_text(note.render(language)) for note in summary.notes]
    blocks += [text_format.render_finding(listing, each, paint) for each in listing.findings]
    if isinstance(summary, NetworkSummary) and not summary.knows_inputs:
        blocks.append(_NO_INPUTS.render(language))
    print("\n\n".join(blocks))


def _shape_as_json(shape: Shape) -> list[int | str | None] | None:
    return None if shape is None else [str(s) if isinstance(s, Polynomial) else s for s in shape]


def _rows_as_json(data_set: DataSet) -> dict[str, Any]:
    return {
        "columns": [
            {"name": column.name, "shape": _shape_as_json(column.shape), "dtype": column.dtype}
            for column in data_set.known
        ],
        "columns_complete": not data_set.is_open,
        "rows": data_set.size,
    }


def _data_set_as_json(data_set: DataSet) -> dict[str, Any]:
    steps = [
        {"step": step.step or None, "line": line_of(step), **_rows_as_json(step)}
        for step in steps_of(data_set)
    ]
    return {**_rows_as_json(data_set), "steps": steps}


def _layer_as_json(layer: Layer) -> dict[str, Any]:
    tensor = layer.tensor
    return {
        "type": layer.kind,
        "output": _shape_as_json(tensor.shape if tensor else None),
        "dtype": tensor.dtype if tensor else None,
        "calls": len(layer.outputs),
        "seen_as": layer.notations,
        "parameters": layer.parameters.number,
        "parameters_complete": layer.parameters.is_complete,
    }


def _as_json(summary: NetworkSummary | DataSummary, listing: Listing) -> dict[str, Any]:
    if isinstance(summary, DataSummary):
        first, *others = map(_data_set_as_json, summary.data_sets)
        subject = {**first, "other_data_sets": others}
    else:
        layers = summary.network.descendants()
        listed = [{"name": layer.name, **_layer_as_json(layer)} for layer in layers]
        subject = {"layers": listed, **_layer_as_json(summary.network)}
    return {
        **subject,
        "findings": [formats.finding_as_json(listing, finding) for finding in listing.findings],
        "notes": [note.render(listing.language) for note in summary.notes],
    }
