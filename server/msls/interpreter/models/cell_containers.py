"""`SequentialCell`, `CellList` and `CellDict`."""

from __future__ import annotations

from msls.interpreter import containers
from msls.interpreter.containers import CHILD_NAMES
from msls.interpreter.machine import Machine
from msls.interpreter.models import method
from msls.interpreter.models.python_builtins import make_dict
from msls.interpreter.models.python_containers import CELL_DICT
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.objects import CONTENT, DictValue, Instance
from msls.values.plain import NONE, SliceValue, TupleValue

_SEQUENTIAL = "mindspore.nn.SequentialCell"
_CELL_LIST = "mindspore.nn.CellList"


@method(f"{_SEQUENTIAL}.__init__", f"{_CELL_LIST}.__init__")
def _init_container(machine: Machine, container: Instance, call: Call) -> Value:
    only = call.positional[0] if len(call.positional) == 1 else None
    if call.more_positional:
        cells = TupleValue(None)
    elif isinstance(only, DictValue):
        entries = only.content
        cells = TupleValue(None if entries.open else tuple(v for _, v in entries.pairs.values()))
        machine.heap.write(container, CHILD_NAMES, containers.elements(only))
    elif only is None or (isinstance(only, Instance) and container.is_a(_SEQUENTIAL)):
        cells = TupleValue(call.positional)
    else:
        cells = containers.elements(only)
    machine.heap.write(container, CONTENT, cells)
    return NONE


@method(f"{_SEQUENTIAL}.__getitem__", f"{_CELL_LIST}.__getitem__")
def _child(_: Machine, container: Instance, call: Call) -> Value:
    index = call.get(0) or UNKNOWN
    item = containers.sequence_item(containers.elements(container), index)
    if not isinstance(index, SliceValue):
        return item
    part = Instance(container.lineage, call.site)
    part.slots[CONTENT] = item
    return part


@method(f"{_SEQUENTIAL}.construct")
def _run_in_sequence(machine: Machine, container: Instance, call: Call) -> Value:
    cells = containers.elements(container).items
    if cells is None or machine.steps_left < 0:
        return UNKNOWN.with_marks(call.marks)

    def run() -> Value:
        value = call.get(0, "input_data") or UNKNOWN
        for cell in cells:
            value = machine.call(cell, Call(call.site, [value]))
        return value

    return machine.memo.call(machine, container, call, run)


@method(f"{CELL_DICT}.__init__")
def _init_dict(machine: Machine, container: Instance, call: Call) -> Value:
    machine.heap.write(container, CONTENT, make_dict(machine, call.replacing(call.positional, {})))
    return NONE


@method(f"{CELL_DICT}.__getitem__")
def _named_child(_: Machine, container: Instance, call: Call) -> Value:
    return containers.read_item(containers.held_dict(container), call.get(0) or UNKNOWN)
