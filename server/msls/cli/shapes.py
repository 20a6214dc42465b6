"""`msls --shapes`."""

from __future__ import annotations

import argparse
import json
import sys
from functools import partial
from typing import Any

from msls.cli import formats, text_format
from msls.cli.formats import Listing
from msls.cli.terminal import Painter, as_text, width_of
from msls.engine.analysis import Analysis
from msls.engine.garbage import collect_garbage_rarely
from msls.engine.layer_tree import Layer
from msls.engine.run import RecordingReader, conditions_of
from msls.engine.summary import NetworkSummary, reportable, summarise
from msls.engine.target import parse_input, parse_target
from msls.ide.layer_table import layer_table
from msls.interpreter.python.machine import Options
from msls.project.settings import Settings
from msls.project.workspace import Overview, Workspace
from msls.rules.finding import Severity
from msls.text.language import Text, UserError
from msls.values.dimensions import Polynomial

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
    reader = RecordingReader(
        project.files, project.resolver, Overview(project.root, frozenset(), frozenset(), {})
    )
    start = partial(
        Analysis,
        reader=reader,
        conditions=conditions_of(project),
        options=Options(assumes_defaults=True),
    )
    summary = summarise(project, start, source, target, specs)
    listing = Listing(reportable(summary.findings, project), workspace.files, language)
    if settings.format == "json":
        print(json.dumps(_as_json(summary, listing), indent=2))
    elif settings.format == "text":
        _print_text(summary, listing)
    else:
        sys.stdout.write(formats.RENDERERS[settings.format](listing))
    return int(any(finding.severity > Severity.INFORMATION for finding in listing.findings))


def _print_text(summary: NetworkSummary, listing: Listing) -> None:
    paint = Painter(sys.stdout)
    heading, *rows = map(as_text, layer_table(summary, listing.language, width_of))
    blocks = ["\n".join([paint("bold", heading), *rows])]
    blocks += [as_text(note.render(listing.language)) for note in summary.notes]
    blocks += [text_format.render_finding(listing, each, paint) for each in listing.findings]
    if not summary.knows_inputs:
        blocks.append(_NO_INPUTS.render(listing.language))
    print("\n\n".join(blocks))


def _layer_as_json(layer: Layer) -> dict[str, Any]:
    tensor = layer.tensor
    shape = tensor.shape if tensor else None
    return {
        "type": layer.kind,
        "output": shape and [str(size) if isinstance(size, Polynomial) else size for size in shape],
        "dtype": tensor.dtype if tensor else None,
        "calls": len(layer.outputs),
        "seen_as": layer.notations,
        "parameters": layer.parameters.number,
        "parameters_complete": layer.parameters.is_complete,
    }


def _as_json(summary: NetworkSummary, listing: Listing) -> dict[str, Any]:
    layers = summary.network.descendants()
    return {
        "layers": [{"name": layer.name, **_layer_as_json(layer)} for layer in layers],
        **_layer_as_json(summary.network),
        "findings": [formats.finding_as_json(listing, finding) for finding in listing.findings],
        "notes": [note.render(listing.language) for note in summary.notes],
    }
