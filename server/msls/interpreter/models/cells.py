"""`nn.Cell`, its containers and the built-in layers' own state."""

from __future__ import annotations

from msls.interpreter import attributes, containers
from msls.interpreter.containers import TRAINING
from msls.interpreter.externals import notice_placeholders, settings_of
from msls.interpreter.facts import CellCalled, CellReturned
from msls.interpreter.machine import Machine
from msls.interpreter.models import attribute, backward, compilation, declared_inputs, method
from msls.knowledge.api import CELL
from msls.operators.layers import LAYER_WEIGHTS
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Value
from msls.values.constants import truth_of
from msls.values.objects import CONTENT, OPEN, DictValue, Instance, ListValue
from msls.values.plain import FALSE, NONE, TRUE, Lazy, Role, SliceValue, Tensor, TupleValue, as_str

# Set by `Cell.__init__`, so it also shows that this has run.
AUTO_PREFIX = "<auto prefix>"

_SEQUENTIAL = "mindspore.nn.SequentialCell"
_CELL_LIST = "mindspore.nn.CellList"


@method(f"{CELL}.__init__")
def _init(machine: Machine, cell: Instance, call: Call) -> Value:
    machine.heap.write(cell, AUTO_PREFIX, call.get(0, "auto_prefix") or TRUE)
    return NONE


@method(f"{CELL}.__call__")
def _call(machine: Machine, cell: Instance, call: Call) -> Value:
    construct = attributes.method_of(machine, cell, "construct") or UNKNOWN
    is_outermost = machine.context.compilation is None
    context = compilation.by_global_mode(machine, cell)
    if is_outermost:
        notice_placeholders(machine, call)
    call = compilation.as_graph_inputs(machine, call.mapped(declared_inputs.as_data))
    with machine.under(context):
        if is_outermost:
            call = declared_inputs.apply_to_cell(machine, cell, construct, call)
        machine.notice(CellCalled(cell, call))
        output = backward.run_cell(machine, cell, construct, call)
        machine.notice(CellReturned(cell, call, output))
    return output


@method(f"{CELL}.set_inputs")
def _set_inputs(machine: Machine, cell: Instance, call: Call) -> Value:
    with machine.under(compilation.by_global_mode(machine, cell)):
        declared_inputs.declare_for_cell(machine, cell, call)
    return NONE


@attribute(f"{CELL}.{TRAINING}")
def _training(machine: Machine, _: Instance, __: str) -> Value:
    return UNKNOWN if machine.context.alone else FALSE


@method(f"{CELL}.set_train")
def set_train(machine: Machine, cell: Instance, call: Call) -> Value:
    pending, seen = [cell], {cell}
    while pending:
        current = pending.pop()
        machine.heap.write(current, TRAINING, call.get(0, "mode") or TRUE)
        children = [child for child in containers.child_cells(current) if child not in seen]
        seen.update(children)
        pending += children
    return cell


@method(
    *(f"{CELL}.{name}" for name in ("set_grad", "to_float", "add_flags", "add_flags_recursive"))
)
def _returns_itself(_: Machine, cell: Instance, __: Call) -> Value:
    return cell


@method(f"{CELL}.insert_child_to_cell", f"{CELL}.insert_param_to_cell", f"{CELL}.register_buffer")
def _adds_an_attribute(machine: Machine, cell: Instance, call: Call) -> Value:
    name = as_str(call.get(0, "name", "child_name", "param_name"))
    if name is None:
        machine.heap.write(cell, OPEN, NONE)
    else:
        value = call.get(1, "child_cell", "param")
        is_kept = isinstance(value, Instance) or attributes.is_parameter(value)
        machine.heap.write(cell, name, value if value and is_kept else UNKNOWN)
    return NONE


def any_weights() -> TupleValue:
    return TupleValue(None, element=Tensor(None, None, role=Role.PARAMETER).with_marks(Mark.WEIGHT))


@method(f"{CELL}.trainable_params")
def _trainable_params(_: Machine, __: Instance, call: Call) -> Value:
    return ListValue(any_weights(), call.site)


@method(f"{CELL}.get_parameters")
def _get_parameters(_: Machine, __: Instance, ___: Call) -> Value:
    return Lazy(any_weights(), "generator")


@attribute("mindspore.nn.Optimizer.parameters")
def _optimised(_: Machine, __: Instance, ___: str) -> Value:
    return any_weights()


@attribute(*(f"{layer}.{name}" for layer, names in LAYER_WEIGHTS.items() for name in names))
def _layer_weight(_: Machine, layer: Instance, name: str) -> Value:
    settings = settings_of(layer) or {}
    if name == "bias" and not truth_of(settings.get("has_bias", settings.get("bias", UNKNOWN))):
        return UNKNOWN
    return Tensor(None, None, layer.origin, Role.PARAMETER).with_marks(Mark.WEIGHT)


@method(f"{_SEQUENTIAL}.__init__", f"{_CELL_LIST}.__init__")
def _init_container(machine: Machine, container: Instance, call: Call) -> Value:
    only = call.positional[0] if len(call.positional) == 1 else None
    if call.more_positional:
        cells = TupleValue(None)
    elif isinstance(only, DictValue):
        entries = only.content
        cells = TupleValue(None if entries.open else tuple(v for _, v in entries.pairs.values()))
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
    if cells is None:
        return UNKNOWN.with_marks(call.marks)
    value = call.get(0, "input_data") or UNKNOWN
    for cell in cells:
        value = machine.call(cell, Call(call.site, [value]))
    return value
