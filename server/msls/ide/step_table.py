"""A data set's summary as a table, the same in the terminal and in the editor."""

from __future__ import annotations

from collections.abc import Callable

from msls.engine.data_summary import columns_notation, steps_of
from msls.interpreter.state.data_sets import DataSet
from msls.text.language import Text

_HEADINGS = (Text("Step", "步骤"), Text("Line", "行"), Text("Rows", "行数"), Text("Columns", "列"))
_JOINED = Text("(branches)", "（多个分支）")


def line_of(step: DataSet) -> int:
    """Where its call ends, as a chain of steps starts on one line."""
    site = step.call.site
    callee = getattr(site.node, "function", site.node)
    return site.source.lines.position(callee.end)[0] + 1


def step_table(data_set: DataSet, language: str, width_of: Callable[[str], int] = len) -> list[str]:
    rows = [tuple(heading.render(language) for heading in _HEADINGS)]
    for step in steps_of(data_set):
        name, size = step.step or _JOINED.render(language), "?" if step.size is None else step.size
        line = line_of(step) if step.step else ""
        rows.append((name, str(line), str(size), columns_notation(step, limit=None)))
    widths = [max(map(width_of, column)) for column in zip(*rows)]
    padded = ((c + " " * (width - width_of(c)) for c, width in zip(row, widths)) for row in rows)
    return ["  ".join(cells).rstrip() for cells in padded]
