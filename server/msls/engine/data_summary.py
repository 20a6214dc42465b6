"""A data set's steps with their columns, for `--shapes` and the editor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from msls.interpreter.state.data_sets import Column, DataSet, Layout
from msls.rules.finding import Finding
from msls.text.language import Text
from msls.values.base import Value
from msls.values.notation import notation_of, short_dtype
from msls.values.objects import items_of
from msls.values.tensors import Tensor

_MAX_COLUMNS = 6


class DataSummary(NamedTuple):
    """A function may return several data sets, such as one to train on and one to test on."""

    data_sets: Sequence[DataSet]
    findings: list[Finding]
    notes: Sequence[Text] = ()


def data_sets_in(value: Value) -> list[DataSet]:
    return [each for each in items_of(value) or (value,) if isinstance(each, DataSet)]


def steps_of(data_set: DataSet) -> list[DataSet]:
    """From its source on. Where two meet, they are those of the first."""
    steps = [data_set]
    while steps[-1].inputs:
        steps.append(steps[-1].inputs[0])
    return steps[::-1]


def line_of(step: DataSet) -> int:
    """Where its call ends, as a chain of steps starts on one line."""
    site = step.call.site
    callee = getattr(site.node, "function", site.node)
    return site.source.lines.position(callee.end)[0] + 1


def _column_notation(column: Column) -> str:
    if column.layout is Layout.ENCODED and not column.batching:
        return "encoded"
    if column.dtype == "str" and column.shape == ():
        return "str"
    return notation_of(Tensor(column.shape, column.dtype)) or short_dtype(column.dtype or "?")


def columns_notation(data_set: DataSet, limit: int | None = _MAX_COLUMNS) -> str:
    """Like `image: f32[N,3,32,32], label: i32[N]`. An ellipsis says that there may be more."""
    parts = [f"{column.name}: {_column_notation(column)}" for column in data_set.known]
    has_more = data_set.is_open or len(parts) > len(parts[:limit])
    return ", ".join(parts[:limit] + ["…"] * has_more)
