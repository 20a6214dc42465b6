"""`batch` and its relatives."""

from __future__ import annotations

from typing import Optional

from msls.interpreter.facts.data_sets import ColumnsMiscounted, Counted, RaggedRowsBatched
from msls.interpreter.models.data_sets.mapping import following, forgetting, site_of, with_results
from msls.interpreter.models.data_sets.pipelines import Run, call_with
from msls.interpreter.models.data_sets.samples import (
    column_of,
    is_given,
    look_up,
    merged,
    names_of,
    value_of,
)
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.data_sets import Batching, Column, DataSet
from msls.operators.registry import dims_of
from msls.project.source import Source
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import MAX_ITEMS, truth_of
from msls.values.dimensions import BatchSymbol, Dim, of_symbol
from msls.values.objects import DictValue, ListValue, content_of, items_of
from msls.values.plain import FALSE, TupleValue, as_int, as_str
from msls.values.tensors import Tensor, as_leading


class _Axes(dict[tuple[tree.Node, bool, Optional[int]], Dim]):
    """Those of one file. A pipeline that is built in each epoch has the same axis each time."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def __missing__(self, key: tuple[tree.Node, bool, int | None]) -> Dim:
        node, is_short, example = key
        symbol = BatchSymbol("N", is_short, Site(self._source, node), example)
        return self.setdefault(key, of_symbol(symbol))


def _axis(rows: int | None, size: int | None, drops: bool | None, site: Site) -> Dim:
    """Only where a short last batch is certain does the axis count as one that varies."""
    if drops or size == 1 or (size and rows and rows % size == 0):
        return size
    if drops is None:
        return None
    axes = site.source.derived(_Axes)
    if size and rows:
        return rows if rows < size else axes[site.node, True, rows % size]
    return axes[site.node, False, size]


def _stacked(
    data_set: DataSet, step: str, call: Call, size: int | None, drops: bool | None
) -> DataSet:
    rows = data_set.size
    axis = _axis(rows, size, drops, call.site)
    known = tuple(
        column._replace(
            shape=None if column.shape is None else (axis, *column.shape),
            raggedness=None,
            batching=Batching(call, column.name),
            presumed=(None, None, None),
            leading=column.leading and as_leading((axis, *column.leading)),
        )
        for column in data_set.known
    )
    made = following(data_set, step, call, known)
    made.size = None
    if rows is not None and size and (drops is not None or rows % size == 0):
        made.size = rows // size if drops else -(-rows // size)
    made.batches = None if data_set.batches is None else data_set.batches + 1
    made.batch_size = size
    return made


def _size_and_drop(call: Call) -> tuple[int | None, bool | None]:
    size = as_int(call.get(0, "batch_size"))
    return size if size and size > 0 else None, truth_of(call.get(1, "drop_remainder") or FALSE)


def batch(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    size, drops = _size_and_drop(call)
    rows: DataSet = data_set
    if is_given(call.get(None, "per_batch_map")):
        rows = _mapped_by_batch(machine, data_set, call)
    elif is_given(call.keywords.get("pad_info")):
        return padded_batch(machine, data_set, call)
    elif (size or 0) > 1 and data_set.size != 1:
        for column in data_set.known:
            if column.raggedness:
                machine.emit(RaggedRowsBatched(call, column))
    made = _stacked(rows, "batch", call, size, drops)
    made.inputs = (data_set,)
    return made


def _mapped_by_batch(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    """The rows that the function's results would be, taken apart again."""
    named = call.get(None, "input_columns")
    inputs = look_up(machine, data_set, named, site_of(call, None, "input_columns"))
    if inputs == []:
        inputs = list(data_set.columns) if data_set.columns else None
    size, drops = _size_and_drop(call)
    count = size if drops and size and size <= MAX_ITEMS else None
    samples = [value_of(column) for column in inputs or ()]
    lists = [ListValue(TupleValue((s,) * count if count else None, element=s)) for s in samples]
    function = call.get(None, "per_batch_map") or UNKNOWN
    run = Run(machine, "batch", call, site_of(call, None, "per_batch_map"))
    labels = [*(column.name for column in inputs or ()), "BatchInfo"]
    result = call_with(run, function, [*lists, UNKNOWN] if inputs else None, labels)
    outputs = names_of(call.get(None, "output_columns"))
    if inputs is None or outputs is None:
        return forgetting(data_set, "batch", call)
    names = outputs or tuple(column.name for column in inputs)
    parts = result.items if isinstance(result, TupleValue) else None
    if parts is not None and len(parts) != len(names):
        written = call.site_of(None, "output_columns") or call.site_of(None, "input_columns")
        fact = ColumnsMiscounted(Counted.RESULT, call, len(parts), function.origin, names, written)
        machine.emit(fact)
        return forgetting(data_set, "batch", call)
    results = [_row_of(part, count, part in lists, call.site) for part in parts or ()]
    return with_results(data_set, "batch", call, inputs, results or None, names)


def _row_of(part: Value, count: int | None, is_as_given: bool, site: Site) -> Column:
    """The function may give any number of rows. They are known if it gives `count`."""
    if isinstance(part, Tensor) and part.shape and count and part.shape[0] == count:
        return Column("", part.shape[1:], part.dtype, part.origin or site)
    content = content_of(part)
    if content is not None and (len(content.items) == count if content.items else is_as_given):
        rows = dict.fromkeys(content.items or (content.element,))
        return merged([column_of(row, site) for row in rows])
    return Column("", origin=site)


def _padded(
    machine: MindSporeMachine, data_set: DataSet, call: Call, info: Value | None
) -> DataSet:
    entries = info.content.pairs.values() if isinstance(info, DictValue) else ()
    names = TupleValue(tuple(key for key, _ in entries))
    look_up(machine, data_set, names, site_of(call, None, "pad_info"))
    shapes = {as_str(key): items_of((items_of(entry) or (None,))[0]) for key, entry in entries}
    is_known = isinstance(info, DictValue) and not info.content.open

    def padded(column: Column) -> Column:
        if sizes := shapes.get(column.name):
            return column._replace(shape=dims_of(sizes), origin=call.site)
        if is_given(info) and not is_known and column.shape:
            return column._replace(shape=(None,) * len(column.shape))
        return column._replace(leading=())

    return following(data_set, "", call, tuple(map(padded, data_set.known)))


def padded_batch(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    rows = _padded(machine, data_set, call, call.get(3, "pad_info"))
    return _stacked(rows, "padded_batch", call, *_size_and_drop(call))


def bucket_batch(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    look_up(machine, data_set, call.get(0, "column_names"), site_of(call, 0, "column_names"))
    rows = _padded(machine, data_set, call, call.get(4, "pad_info"))
    return _stacked(rows, "bucket_batch_by_length", call, None, None)
