"""`map` and `filter`."""

from __future__ import annotations

from collections.abc import Sequence

from msls.interpreter.facts.data_sets import ColumnsMiscounted, Counted
from msls.interpreter.models.data_sets.pipelines import Run, Samples, call_with, run_operations
from msls.interpreter.models.data_sets.samples import (
    Names,
    is_given,
    look_up,
    names_of,
    stored,
    value_of,
)
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.data_sets import Column, Columns, DataSet
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site
from msls.values.objects import items_of


def following(data_set: DataSet, step: str, call: Call, known: Columns | None = None) -> DataSet:
    """Like `data_set`, with these columns if any are given. The caller changes the rest."""
    return DataSet(
        step,
        call,
        data_set.known if known is None else known,
        data_set.is_open,
        data_set.size,
        (data_set,),
        data_set.batches,
        data_set.batch_size,
    )


def forgetting(data_set: DataSet, step: str, call: Call) -> DataSet:
    made = following(data_set, step, call, ())
    made.is_open = True
    return made


def site_of(call: Call, position: int | None, name: str) -> Site:
    return call.site_of(position, name) or call.site


def map_rows(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    named = call.get(1, "input_columns")
    inputs = look_up(machine, data_set, named, site_of(call, 1, "input_columns"))
    if inputs == []:
        inputs = list(data_set.columns[:1]) if data_set.columns else None
    operations = call.get(0, "operations") or UNKNOWN
    run = Run(machine, "map", call, site_of(call, 0, "operations"))
    results = run_operations(run, operations, inputs)
    outputs = names_of(call.get(2, "output_columns"))
    if inputs is None or outputs is None:
        if outputs != ():
            return forgetting(data_set, "map", call)
        return following(data_set, "map", call, tuple(Column(c.name) for c in data_set.known))
    names = outputs or tuple(column.name for column in inputs)
    if results is not None and len(results) != len(names):
        last = (items_of(operations) or (operations,))[-1]
        written = call.site_of(2, "output_columns") or call.site_of(1, "input_columns")
        fact = ColumnsMiscounted(Counted.RESULT, call, len(results), last.origin, names, written)
        machine.emit(fact)
        return forgetting(data_set, "map", call)
    made = with_results(data_set, "map", call, inputs, results, names)
    order = call.keywords.get("column_order")
    return projected(machine, made, call, None, "column_order") if is_given(order) else made


def with_results(
    data_set: DataSet,
    step: str,
    call: Call,
    inputs: Sequence[Column],
    results: Samples,
    names: Names,
) -> DataSet:
    """As many results as inputs take their places. Any other number comes first."""
    samples = results or [Column("", origin=call.site)] * len(names)
    outputs = [stored(sample, name) for sample, name in zip(samples, names)]
    replaced = dict(zip((column.name for column in inputs), outputs))
    rest = [c for c in data_set.known if all(c.name != each.name for each in inputs)]
    if any(column.name in names for column in rest):
        return forgetting(data_set, step, call)
    if len(outputs) == len(inputs) and not data_set.is_open:
        return following(
            data_set, step, call, tuple(replaced.get(c.name, c) for c in data_set.known)
        )
    return following(data_set, step, call, (*outputs, *rest))


def projected(
    machine: MindSporeMachine, data_set: DataSet, call: Call, position: int | None, name: str
) -> DataSet:
    chosen = look_up(machine, data_set, call.get(position, name), site_of(call, position, name))
    made = following(data_set, "project", call, tuple(chosen or ()))
    made.is_open = not chosen
    return made


def filter_rows(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    named = call.get(1, "input_columns")
    inputs = look_up(machine, data_set, named, site_of(call, 1, "input_columns"))
    if inputs == []:
        inputs = list(data_set.columns) if data_set.columns else None
    run = Run(machine, "filter", call, site_of(call, 0, "predicate"))
    values = list(map(value_of, inputs)) if inputs else None
    call_with(run, call.get(0, "predicate") or UNKNOWN, values, [c.name for c in inputs or ()])
    # It may keep the rows of one size, or of some classes, only.
    made = following(
        data_set,
        "filter",
        call,
        tuple(c._replace(raggedness=None, classes=None) for c in data_set.known),
    )
    made.size = None
    return made
