"""The iterators over a data set."""

from __future__ import annotations

from msls.interpreter.facts.data_sets import IteratorMisused, Misuse
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.data_sets import DataSet, Rows
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import truth_of
from msls.values.plain import FALSE, as_int


def create(data_set: DataSet, call: Call, by_name: bool) -> Rows:
    first = 0 if by_name else 1
    epochs = as_int(call.get(first, "num_epochs"))
    as_numpy = truth_of(call.get(first + 1, "output_numpy") or FALSE)
    return Rows(data_set, call, by_name, as_numpy, epochs if epochs and epochs > 0 else None)


def start(data_set: DataSet, call: Call) -> Rows:
    return Rows(data_set, call, epochs=1)


def method(machine: MindSporeMachine, rows: Rows, name: str, site: Site) -> Value:
    if name in ("next", "get_next"):
        machine.emit(IteratorMisused(Misuse.OLD_METHOD, site, rows))
    if name == "__next__":
        return Native(lambda _: rows.element())
    return Native(lambda _: rows) if name == "__iter__" else UNKNOWN
