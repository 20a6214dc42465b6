"""`SequentialCell`, `CellList` and `CellDict`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msls.interpreter.models import adoption
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method, model
from msls.interpreter.python import containers
from msls.interpreter.python.registry import STDLIB
from msls.interpreter.python.stdlib.functions import make_dict
from msls.interpreter.state.cells import AUTO_PREFIX, CHILD_NAMES, TRAINING
from msls.knowledge.api.symbols import CELL
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Unknown, Value
from msls.values.objects import CONTENT, DictValue, Instance
from msls.values.plain import NONE, SliceValue, TupleValue
from msls.values.sequences import elements, held_dict, sequence_item

_SEQUENTIAL = "mindspore.nn.SequentialCell"
_CELL_LIST = "mindspore.nn.CellList"
_CELL_DICT = "mindspore.nn.CellDict"
# The methods that they share with a list, and their parameters.
_AS_OF_A_LIST = {"append": ("cell",), "extend": ("cells",), "insert": ("index", "cell")}
_AT_THE_END = ("append", "extend")


def _may_run_attributes(container: Instance) -> bool:
    """When a `SequentialCell` grows, it takes up the Cells that were set on it as attributes."""
    held = (value for name, value in container.attributes.items() if name != TRAINING)
    return container.is_a(_SEQUENTIAL) and any(
        isinstance(each, Unknown) or (isinstance(each, Instance) and each.is_a(CELL))
        for each in held
    )


def _as_in_python(
    name: str, parameters: Sequence[str], machine: MindSporeMachine, call: Call
) -> Value:
    named = (call.get(place, each) or UNKNOWN for place, each in enumerate(parameters, 1))
    given = call.replacing([*call.positional[:1], *named], {}) if parameters else call
    container = call.get(0)
    before = elements(container).items if isinstance(container, Instance) else None
    result = STDLIB.functions[name](machine, given)
    if isinstance(container, Instance) and _may_run_attributes(container):
        containers.forget_content(machine, container)
    elif isinstance(container, Instance) and before is not None and name.endswith(_AT_THE_END):
        adoption.note_children(machine, container, len(before))
    elif isinstance(container, Instance) and name.endswith(("append", "insert")):
        adoption.note_item(machine, container, given.positional[-1])
    return result


for _name, _parameters in _AS_OF_A_LIST.items():
    model(f"{_SEQUENTIAL}.{_name}", f"{_CELL_LIST}.{_name}")(
        partial(_as_in_python, f"builtins.list.{_name}", _parameters)
    )
for _name in ("update", "keys", "values", "items"):
    model(f"{_CELL_DICT}.{_name}")(partial(_as_in_python, f"builtins.dict.{_name}", ()))


@method(f"{_SEQUENTIAL}.__init__", f"{_CELL_LIST}.__init__")
def _init_container(machine: MindSporeMachine, container: Instance, call: Call) -> Value:
    only = call.positional[0] if len(call.positional) == 1 else None
    if call.more_positional:
        cells = TupleValue(None)
    elif isinstance(only, DictValue):
        entries = only.content
        cells = TupleValue(None if entries.open else tuple(v for _, v in entries.pairs.values()))
        machine.heap.write(container, CHILD_NAMES, elements(only))
    elif only is None or (isinstance(only, Instance) and container.is_a(_SEQUENTIAL)):
        cells = TupleValue(call.positional)
    else:
        cells = elements(only)
    machine.heap.write(container, CONTENT, cells)
    if (prefixes := call.get(None, "auto_prefix")) is not None:
        machine.heap.write(container, AUTO_PREFIX, prefixes)
    adoption.note_children(machine, container)
    return NONE


@method(f"{_SEQUENTIAL}.__getitem__", f"{_CELL_LIST}.__getitem__")
def _child(_: MindSporeMachine, container: Instance, call: Call) -> Value:
    index = call.get(0) or UNKNOWN
    item = sequence_item(elements(container), index)
    if not isinstance(index, SliceValue):
        return item
    part = Instance(container.mro, call.site)
    part.slots[CONTENT] = item
    return part


@method(f"{_SEQUENTIAL}.construct")
def _run_in_sequence(machine: MindSporeMachine, container: Instance, call: Call) -> Value:
    cells = elements(container).items
    if cells is None or machine.budget.steps < 0:
        return UNKNOWN.with_marks(call.marks)

    def run() -> Value:
        value = call.get(0, "input_data") or UNKNOWN
        for cell in cells:
            value = machine.call(cell, Call(call.site, [value]))
        return value

    return machine.memo.call(machine, container, call, run, by_site=True)


@method(f"{_CELL_DICT}.__init__")
def _init_dict(machine: MindSporeMachine, container: Instance, call: Call) -> Value:
    machine.heap.write(container, CONTENT, make_dict(machine, call.replacing(call.positional, {})))
    adoption.note_children(machine, container)
    return NONE


@method(f"{_CELL_DICT}.__getitem__")
def _named_child(_: MindSporeMachine, container: Instance, call: Call) -> Value:
    return containers.read_item(held_dict(container), call.get(0) or UNKNOWN)
