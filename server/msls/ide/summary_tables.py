"""A network's layers or a data set's steps as tables, the same in the terminal and the editor."""

from __future__ import annotations

from collections.abc import Iterator

from msls.engine.data_summary import DataSummary, columns_notation, line_of, steps_of
from msls.engine.layer_tree import Layer, alternatives
from msls.engine.summary import NetworkSummary
from msls.interpreter.state.data_sets import DataSet
from msls.text.language import Text
from msls.text.tables import aligned
from msls.values.notation import notation_of

_OF_LAYERS = (
    Text("Layer", "层"),
    Text("Type", "类型"),
    Text("Output", "输出"),
    Text("Parameters", "参数量"),
)
_OF_STEPS = (Text("Step", "步骤"), Text("Line", "行"), Text("Rows", "行数"), Text("Columns", "列"))
_INPUT = Text("(input)", "（输入）")
_JOINED = Text("(branches)", "（多个分支）")


def tables_of(summary: NetworkSummary | DataSummary, language: str) -> list[list[str]]:
    """The lines of each, of which the first has the headings."""
    if isinstance(summary, DataSummary):
        return [_step_table(each, language) for each in summary.data_sets]
    return [_layer_table(summary, language)]


def _layer_table(summary: NetworkSummary, language: str) -> list[str]:
    inputs = ", ".join(notation_of(value) or "?" for value in summary.inputs)
    rows = [
        [heading.render(language) for heading in _OF_LAYERS],
        [_INPUT.render(language), "", inputs, ""],
        *_layer_rows(summary.network, summary.network.kind, ""),
    ]
    return aligned(rows, flush_right=[3])


def _layer_rows(layer: Layer, label: str, indent: str) -> Iterator[list[str]]:
    number, is_complete = layer.parameters
    count = f"{'' if is_complete else '≥ '}{number:,}" if number else "" if is_complete else "?"
    yield [label, layer.kind, alternatives(layer.notations) or "-", count]
    for child in layer.children:
        is_last = child is layer.children[-1]
        name = child.name.removeprefix(f"{layer.name}.")
        branch, below = ("└─ ", "   ") if is_last else ("├─ ", "│  ")
        yield from _layer_rows(child, indent + branch + name, indent + below)


def _step_table(data_set: DataSet, language: str) -> list[str]:
    rows = [[heading.render(language) for heading in _OF_STEPS]]
    for step in steps_of(data_set):
        name, size = step.step or _JOINED.render(language), "?" if step.size is None else step.size
        line = line_of(step) if step.step else ""
        rows.append([name, str(line), str(size), columns_notation(step, limit=None)])
    return aligned(rows)
