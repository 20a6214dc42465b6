"""The Cells that run a network with its loss or train it, and mixed precision."""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.training import TrainingBuilt
from msls.interpreter.models import cells, gradients, optimizers
from msls.interpreter.models.externals import keep_settings
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import attribute, method, model
from msls.interpreter.python.definitions import mro_of
from msls.interpreter.state.cells import AUTO_PREFIX
from msls.interpreter.state.layers import builtin_name, construction_of
from msls.interpreter.state.training import WeightGradients, setting
from msls.knowledge.training import (
    LOSS_SCALERS,
    SCALED_TRAIN_STEP,
    TRAIN_STEP,
    WITH_EVAL,
    WITH_LOSS,
)
from msls.values.arguments import Call, made_up_call
from msls.values.base import UNKNOWN, Mark, Value
from msls.values.constants import truth_of
from msls.values.objects import OPEN, External, Instance
from msls.values.plain import FALSE, NONE, TRUE, Const, TupleValue, as_str, is_none
from msls.values.tensors import Role, Tensor

_GRAD_OPERATION = "mindspore.ops.GradOperation"


@method(*(f"{api}.__init__" for api in (WITH_LOSS, WITH_EVAL, TRAIN_STEP, SCALED_TRAIN_STEP)))
def _initialise(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    keep_settings(machine, builtin_name(wrapper), wrapper, call)
    machine.heap.write(wrapper, OPEN, NONE)
    machine.heap.write(wrapper, AUTO_PREFIX, FALSE)
    if wrapper.is_a(TRAIN_STEP) and isinstance(wrapper.mro[0], External):
        network, optimizer = setting(wrapper, "network"), setting(wrapper, "optimizer")
        machine.emit(TrainingBuilt(wrapper, network, optimizer, call))
    return NONE


def with_loss(
    machine: MindSporeMachine, network: Value, loss: Value, call: Call, casts: bool = False
) -> TupleValue:
    """The loss, the outputs and the labels. Where the columns are not known, neither are these."""
    data = call.replacing(call.positional[:1], {}) if call.positional else call
    data.more_positional = not data.positional
    output, labels = machine.call(network, data), call.get(1, "label") or UNKNOWN
    if casts:
        output, labels = cells.of_any_float(output), cells.of_any_float(labels)
    value = machine.call(loss, made_up_call(call.site, output, labels, complete=True))
    return TupleValue((value, output, labels))


@method(f"{WITH_LOSS}.construct", f"{WITH_EVAL}.construct")
def _run_with_loss(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    machine.emit(BuiltinCalled(f"{builtin_name(wrapper)}.__call__", call, wrapper))
    network, loss = setting(wrapper, "backbone", "network"), setting(wrapper, "loss_fn")
    casts = wrapper.is_a(WITH_EVAL) and truth_of(setting(wrapper, "add_cast_fp32")) is not False
    results = with_loss(machine, network, loss, call, casts)
    return results if wrapper.is_a(WITH_EVAL) else (results.items or (UNKNOWN,))[0]


def train_step(machine: MindSporeMachine, network: Value, optimizer: Value, call: Call) -> Value:
    """Gives the loss."""
    loss = gradients.trace_gradient(machine, network, call, Mark.WEIGHT, call.site, has_aux=False)
    machine.call(optimizer, made_up_call(call.site, UNKNOWN, complete=True))
    return loss.with_marks(0)


@method(f"{TRAIN_STEP}.construct", f"{SCALED_TRAIN_STEP}.construct")
def _train_one_step(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    loss = train_step(machine, setting(wrapper, "network"), setting(wrapper, "optimizer"), call)
    if wrapper.is_a(SCALED_TRAIN_STEP):
        return TupleValue((loss, UNKNOWN, UNKNOWN))
    made = construction_of(wrapper)
    return loss if made and made.call.get(3, "return_grad") is None else UNKNOWN


def mixes_precision(level: Value | None) -> bool:
    return as_str(level or Const("O0")) != "O0"


@model("mindspore.amp.auto_mixed_precision")
def _auto_mixed_precision(machine: MindSporeMachine, call: Call) -> Value:
    network = call.get(0, "network") or UNKNOWN
    if isinstance(network, Instance) and mixes_precision(call.get(1, "amp_level")):
        cells.set_precision(machine, network, call)
    return network


@model("mindspore.amp.custom_mixed_precision")
def _custom_mixed_precision(machine: MindSporeMachine, call: Call) -> Value:
    network = call.get(0, "network") or UNKNOWN
    return cells.set_precision(machine, network, call) if isinstance(network, Instance) else network


@method(*(f"{api}.__init__" for api in LOSS_SCALERS))
def _initialise_scaler(machine: MindSporeMachine, scaler: Instance, call: Call) -> Value:
    keep_settings(machine, builtin_name(scaler), scaler, call)
    machine.heap.write(scaler, OPEN, NONE)
    return NONE


@method(*(f"{api}.scale" for api in LOSS_SCALERS))
def _scale(machine: MindSporeMachine, _: Instance, call: Call) -> Value:
    given = call.get(0, "inputs") or UNKNOWN
    if machine.context.gradient:
        machine.training.scaled = call.site
        machine.training.looks += 1
    return (given.alike(None) if isinstance(given, Tensor) else UNKNOWN).with_marks(given.marks)


@method(*(f"{api}.unscale" for api in LOSS_SCALERS))
def _unscale(_: MindSporeMachine, __: Instance, call: Call) -> Value:
    given = call.get(0, "inputs") or UNKNOWN
    if isinstance(given, WeightGradients):
        return given.copied(unscaled=call.site)
    return (given.alike(None) if isinstance(given, Tensor) else UNKNOWN).with_marks(given.marks)


@model("mindspore.build_train_network", "mindspore.amp.build_train_network")
def _build_train_network(machine: MindSporeMachine, made: Call) -> Value:
    network, loss = made.get(0, "network") or UNKNOWN, made.get(2, "loss_fn") or NONE
    if not is_none(loss):
        parts = made_up_call(made.site, network, loss, complete=True)
        network = machine.call(External(WITH_LOSS), parts)
    is_mixed = mixes_precision(made.get(3, "level"))
    if isinstance(network, Instance) and is_mixed:
        cells.set_precision(machine, network, made)
    parts = made_up_call(made.site, network, made.get(1, "optimizer") or UNKNOWN, complete=True)
    if is_mixed or not is_none(made.get(None, "loss_scale_manager") or NONE):
        # It may scale the loss, and then gives a tuple.
        parts.more_keywords = True
    return machine.call(External(TRAIN_STEP), parts)


@attribute(f"{TRAIN_STEP}.network", f"{TRAIN_STEP}.optimizer")
def _wrapped_part(_: MindSporeMachine, wrapper: Instance, name: str) -> Value:
    """A subclass with a `construct` of its own reads these."""
    return setting(wrapper, name)


@attribute(f"{TRAIN_STEP}.grad")
def _grad(machine: MindSporeMachine, wrapper: Instance, _: str) -> Value:
    if wrapper.origin is None:
        return UNKNOWN
    made = made_up_call(wrapper.origin, complete=True)
    flags = made.replacing((), {"get_by_list": TRUE, "sens_param": TRUE})
    operation = Instance(mro_of(machine, External(_GRAD_OPERATION)), wrapper.origin)
    keep_settings(machine, _GRAD_OPERATION, operation, flags)
    return operation


@attribute(f"{TRAIN_STEP}.weights")
def _trained(machine: MindSporeMachine, wrapper: Instance, name: str) -> Value:
    optimizer = setting(wrapper, "optimizer")
    if not isinstance(optimizer, Instance):
        return UNKNOWN
    return optimizers.parameters_of_optimizer(machine, optimizer, name)


@attribute(f"{WITH_LOSS}._backbone", f"{WITH_LOSS}._loss_fn", f"{WITH_LOSS}.backbone_network")
def _private_part(_: MindSporeMachine, wrapper: Instance, name: str) -> Value:
    return setting(wrapper, name.removeprefix("_").removesuffix("_network"))


@model("mindspore.ops.mixed_precision_cast")
def _mixed_precision_cast(_: MindSporeMachine, call: Call) -> Value:
    """It casts only floats."""
    given = call.get(1) or UNKNOWN
    is_kept = isinstance(given, Tensor) and given.role is Role.DATA
    return cells.of_any_float(given) if is_kept else UNKNOWN.with_marks(call.marks)
