"""`nn.Cell`, its containers and the built-in layers' own state."""

from __future__ import annotations

from functools import lru_cache, partial

from msls.interpreter.facts.cells import CellCalled, CellReturned, LayerApplied
from msls.interpreter.facts.training import NetworkRun
from msls.interpreter.models import adoption, backward, compilation, declared_inputs
from msls.interpreter.models.barriers import follow_through_numpy
from msls.interpreter.models.externals import apply_builtin, notice_placeholders
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import all_models, attribute, method, model
from msls.interpreter.python import attributes, lost_writes
from msls.interpreter.state.cells import (
    AUTO_PREFIX,
    CASTS,
    HOOKED_INPUTS,
    HOOKED_OUTPUT,
    TRAINING,
    cells_within,
    is_parameter,
)
from msls.interpreter.state.inputs import DECLARED, as_data
from msls.interpreter.state.layers import builtin_name, cast_dtype, current_settings
from msls.interpreter.state.parameters import built_in_parameters
from msls.interpreter.state.training import PHASE
from msls.knowledge.api import CELL, Api
from msls.knowledge.api.symbols import PRIMITIVE
from msls.knowledge.dtypes import FLOATS
from msls.knowledge.traits import Kind, apis_where, traits_of
from msls.operators.registry import NO_SETTINGS, dtype_of
from msls.operators.weights import has_bias, weight_shapes
from msls.syntax import tree
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Mark, Markable, Value
from msls.values.constants import truth_of
from msls.values.objects import OPEN, Bound, External, Function, Instance, Slot
from msls.values.plain import FALSE, NONE, TRUE, Const, DType, TupleValue, as_str, is_none
from msls.values.tensors import Role, Tensor

_WITH_WEIGHTS = {name: traits_of(name) for name in apis_where(lambda layer: layer.weights)}
_PHASES = {True: Value(), False: Markable(), None: UNKNOWN}
_HOOKS = {"register_forward_pre_hook": HOOKED_INPUTS, "register_forward_hook": HOOKED_OUTPUT}
# With any of these slots, a layer's call takes the long way.
_SPECIAL = frozenset((CASTS, DECLARED, HOOKED_INPUTS, HOOKED_OUTPUT))
_ACTIVATIONS = {traits_of(name).activation: name for name in apis_where(lambda t: t.activation)}


@method(f"{CELL}.__init__")
def _init(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    machine.heap.write(cell, AUTO_PREFIX, call.get(0, "auto_prefix") or TRUE)
    return NONE


@method(f"{CELL}.__call__")
def _call(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    construct = attributes.method_of(machine, cell, "construct") or UNKNOWN
    is_outermost = machine.context.compilation is None
    context = compilation.by_global_mode(machine, cell)
    if is_outermost:
        notice_placeholders(machine, call)
    if TRAINING in cell.slots and call.is_written and not machine.context.gradient:
        functions = (frame.function for frame in reversed(machine.frames))
        if not any(function and function.name == "construct" for function in functions):
            machine.emit(NetworkRun(cell, call))
    call = compilation.as_graph_inputs(machine, call.mapped(as_data))
    if CASTS in cell.slots:
        call = call.mapped(of_any_float)
    if HOOKED_INPUTS in cell.slots:
        call = made_up_call(call.site, UNKNOWN.with_marks(call.marks))
    with machine.under(context):
        if is_outermost:
            call = declared_inputs.apply_to_cell(machine, cell, construct, call)
        machine.emit(CellCalled(cell, call))
        output = backward.run_cell(machine, cell, construct, call)
        if CASTS in cell.slots:
            output = _after_casts(cell, output)
        machine.emit(CellReturned(cell, call, output))
    return UNKNOWN.with_marks(output.marks) if HOOKED_OUTPUT in cell.slots else output


def call_built_in(machine: MindSporeMachine, instance: Instance, call: Call) -> Value | None:
    """A short cut for the commonest call of all. It does what `__call__` would."""
    context, slots = machine.context, instance.slots
    name = builtin_name(instance)
    kind = _plain_kind(machine.api, name)
    if kind is None or machine.process.patches.slots or not _SPECIAL.isdisjoint(slots):
        return None
    if kind == "primitive":
        machine.budget.steps -= 2
        output = apply_builtin(machine, instance, call)
    else:
        is_settled = context.compilation or context.mode is compilation.global_mode(machine)
        if not is_settled or CellCalled in machine.watched or CellReturned in machine.watched:
            return None
        if context.compilation is None:
            notice_placeholders(machine, call)
        machine.budget.steps -= 4
        call = compilation.as_graph_inputs(machine, call.mapped(as_data))
        output = apply_builtin(machine, instance, call)
        if LayerApplied in machine.watched:
            machine.emit(LayerApplied(call, output))
    return follow_through_numpy(machine, name, call, output) if context.gradient else output


@lru_cache(maxsize=4096)
def _plain_kind(api: Api, name: str) -> str | None:
    """Of a built-in layer or Primitive whose call has no model of its own."""
    symbol, modelled = api.symbol(name), all_models().functions
    if symbol is None or symbol.kind not in ("cell", "primitive") or name == CELL:
        return None
    own = [each for each in (name, *symbol.bases) if each not in (CELL, PRIMITIVE)]
    has_model = any(f"{each}.{m}" in modelled for each in own for m in ("__call__", "construct"))
    is_callable = CELL in symbol.bases or PRIMITIVE in symbol.bases
    return symbol.kind if is_callable and not has_model else None


@method(f"{CELL}.set_inputs")
def _set_inputs(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    with machine.under(compilation.by_global_mode(machine, cell)):
        declared_inputs.declare_for_cell(machine, cell, call)
    return NONE


@attribute(f"{CELL}.{TRAINING}")
def _training(machine: MindSporeMachine, _: Instance, __: str) -> Value:
    return UNKNOWN if machine.context.alone else FALSE


@method(f"{CELL}.set_train")
def set_train(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    mode = call.get(0, "mode") or TRUE
    if isinstance(mode, Const):
        mode = Const(mode.value, call.site)
    _write_throughout(machine, cell, TRAINING, mode)
    if machine.training.loops_of_model:
        site = call.site if truth_of(mode) is False else None
        machine.training.set_to_inference.update(dict.fromkeys(cells_within(cell), site))
    machine.heap.write(cell, PHASE, _PHASES[truth_of(mode)])
    return cell


@method(f"{CELL}.to_float")
def _to_float(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    given = call.get(0, "dst_type")
    _write_throughout(machine, cell, CASTS, given if isinstance(given, DType) else NONE)
    return cell


@method(*(f"{CELL}.{name}" for name in ("to", "half", "float", "double", "bfloat16")))
def set_precision(machine: MindSporeMachine, cell: Instance, _: Call) -> Value:
    _write_throughout(machine, cell, CASTS, NONE)
    return cell


def _write_throughout(machine: MindSporeMachine, cell: Instance, slot: Slot, value: Value) -> None:
    for each in cells_within(cell):
        machine.heap.write(each, slot, value)


def _after_casts(cell: Instance, output: Value) -> Value:
    """What a Cell makes for itself may be cast too. A layer's shape function knows its own."""
    if isinstance(cell.mro[0], External):
        layer, cast = traits_of(builtin_name(cell)), cell.slots[CASTS]
        if cast_dtype(cell, layer):
            return output
        if layer.kind is Kind.BATCH_NORM and isinstance(cast, DType) and isinstance(output, Tensor):
            return output.copied(dtype=cast.name)
    return output.mapped(of_any_float) if isinstance(output, TupleValue) else of_any_float(output)


def of_any_float(value: Value) -> Value:
    if not isinstance(value, Tensor) or value.dtype not in FLOATS:
        return value
    cast = value.alike(None).with_marks(value.marks)
    cast.origin, cast.derivation = value.origin, value.derivation
    return cast


@method(f"{CELL}.add_flags", f"{CELL}.add_flags_recursive")
def _add_flags(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    """A flag is an attribute, here or throughout."""
    for name in call.keywords:
        _write_throughout(machine, cell, name, UNKNOWN)
    if call.more_keywords:
        _write_throughout(machine, cell, OPEN, NONE)
    return cell


def _register_hook(slot: Slot, machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    hook = call.get(0, "hook_fn", "hook")
    if not (isinstance(hook, Function) and _returns_nothing(hook)):
        machine.heap.write(cell, slot, NONE)
    # It may be called at any time, and change what it reaches.
    return machine.call(UNKNOWN, call)


def _returns_nothing(function: Function) -> bool:
    returns = function.index.of_kind(tree.Return)
    return isinstance(function.node, tree.FunctionDef) and not any(each.value for each in returns)


for _name, _slot in _HOOKS.items():
    method(f"{CELL}.{_name}")(partial(_register_hook, _slot))


@method(f"{CELL}.set_grad")
def _returns_itself(_: MindSporeMachine, cell: Instance, __: Call) -> Value:
    return cell


@method(f"{CELL}.insert_child_to_cell", f"{CELL}.insert_param_to_cell", f"{CELL}.register_buffer")
def _adds_an_attribute(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    name = as_str(call.get(0, "name", "child_name", "param_name"))
    value = call.get(1, "child_cell", "param")
    if name is None:
        machine.heap.write(cell, OPEN, NONE)
        if isinstance(value, Instance):
            lost_writes.forget_alike(machine, cell, value)
    else:
        is_kept = isinstance(value, Instance) or is_parameter(value)
        adoption.note_attribute(machine, cell, name, value or UNKNOWN, renames=False)
        machine.heap.write(cell, name, value if value and is_kept else UNKNOWN)
    return NONE


@attribute(*(f"{api}.{name}" for api, layer in _WITH_WEIGHTS.items() for name in layer.weights))
def _layer_weight(_: MindSporeMachine, layer: Instance, name: str) -> Value:
    if CASTS not in layer.slots and (own := (built_in_parameters(layer) or {}).get(name)):
        return own.tensor
    traits = traits_of(builtin_name(layer))
    settings = current_settings(layer, traits) or NO_SETTINGS
    if name == "bias" and not (settings and has_bias(traits, settings)):
        is_absent = has_bias(traits, settings) is False and isinstance(layer.mro[0], External)
        return Const(None, layer.origin) if is_absent else UNKNOWN
    shape = weight_shapes(traits, settings).get(name)
    given = UNKNOWN if CASTS in layer.slots else settings.get("dtype", NONE)
    dtype = "float32" if settings and is_none(given) else dtype_of(given)
    return Tensor(shape, dtype, layer.origin, Role.PARAMETER).with_marks(Mark.WEIGHT)


@attribute(
    *(
        f"{api}.{name}"
        for api, layer in _WITH_WEIGHTS.items()
        for name in (layer.takes, layer.gives, layer.bias == "has_bias" and layer.bias)
        # A normalised shape may be kept in another form than it was given in.
        if name and layer.kind is not Kind.LAYER_NORM
    )
)
def _layer_size(_: MindSporeMachine, layer: Instance, name: str) -> Value:
    settings = current_settings(layer, traits_of(builtin_name(layer))) or NO_SETTINGS
    return settings.get(name, UNKNOWN)


@attribute(*(f"{api}.{each.primitive}" for api, each in _WITH_WEIGHTS.items() if each.primitive))
def _inner_primitive(machine: MindSporeMachine, layer: Instance, _: str) -> Value:
    """A subclass that prepares its own weights calls this in place of the layer's `construct`."""
    traits = traits_of(builtin_name(layer))
    if not traits.weights:
        return UNKNOWN

    def run(call: Call) -> Value:
        x, weight = call.get(0), call.get(1)
        own = _layer_weight(machine, layer, traits.weights[0])
        fits = isinstance(weight, Tensor) and isinstance(own, Tensor) and weight.shape == own.shape
        if not fits or not isinstance(x, Tensor):
            return UNKNOWN.with_marks(call.marks)
        output = apply_builtin(machine, layer, call.replacing([x.alike(None)], {}))
        output = (output.alike(x.dtype) if isinstance(output, Tensor) else output).with_marks(
            call.marks
        )
        return TupleValue((output, UNKNOWN, UNKNOWN)) if traits.kind is Kind.LAYER_NORM else output

    return Native(run, held=[layer])


@attribute(f"{CELL}.__setattr__", f"{CELL}.__getattr__")
def _by_name(machine: MindSporeMachine, cell: Instance, name: str) -> Value:
    """No methods, since a class that has these is taken to customise its attributes."""
    return Bound(External(f"builtins.{name.strip('_')}"), cell)


@model("mindspore.nn.get_activation")
def _get_activation(machine: MindSporeMachine, call: Call) -> Value:
    layer = _ACTIVATIONS.get(as_str(call.get(0, "activation")) or "")
    return machine.call(External(layer), call.replacing((), {})) if layer else UNKNOWN
