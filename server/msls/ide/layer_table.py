"""A network's summary as a table, the same in the terminal and in the editor."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from msls.engine.layer_tree import Layer
from msls.engine.summary import NetworkSummary
from msls.text.language import Text
from msls.values.notation import notation_of

_HEADINGS = (
    Text("Layer", "层"),
    Text("Type", "类型"),
    Text("Output", "输出"),
    Text("Parameters", "参数量"),
)
_INPUT = Text("(input)", "（输入）")
_MAX_ALTERNATIVES = 3

Row = tuple[str, str, str, str]


def alternatives(notations: list[str]) -> str:
    """The shapes that one place has in different calls."""
    hidden = len(notations) - _MAX_ALTERNATIVES
    return " | ".join(notations[:_MAX_ALTERNATIVES] + [f"+{hidden}"] * (hidden > 0))


def _rows(layer: Layer, label: str, indent: str) -> Iterator[Row]:
    number, is_complete = layer.parameters
    count = f"{'' if is_complete else '≥ '}{number:,}" if number else "" if is_complete else "?"
    yield label, layer.kind, alternatives(layer.notations) or "-", count
    for child in layer.children:
        is_last = child is layer.children[-1]
        name = child.name.removeprefix(f"{layer.name}.")
        branch, below = ("└─ ", "   ") if is_last else ("├─ ", "│  ")
        yield from _rows(child, indent + branch + name, indent + below)


def layer_table(
    summary: NetworkSummary, language: str, width_of: Callable[[str], int] = len
) -> list[str]:
    inputs = ", ".join(notation_of(value) or "?" for value in summary.inputs)
    rows = [
        tuple(heading.render(language) for heading in _HEADINGS),
        (_INPUT.render(language), "", inputs, ""),
        *_rows(summary.network, summary.network.kind, ""),
    ]
    widths = [max(map(width_of, column)) for column in zip(*rows)]

    def line(row: tuple[str, ...]) -> str:
        *gaps, last_gap = (" " * (width - width_of(cell)) for cell, width in zip(row, widths))
        return "  ".join([*map(str.__add__, row, gaps), last_gap + row[-1]]).rstrip()

    return list(map(line, rows))
