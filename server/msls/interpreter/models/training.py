"""The wrappers that run a network for the user: `Model`, loss and training cells, `amp`."""

from __future__ import annotations

from msls.interpreter.facts.context import Trigger
from msls.interpreter.models import cells, compilation, declared_inputs, gradients
from msls.interpreter.models.externals import apply_builtin, keep_settings
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import attribute, method, model
from msls.interpreter.state.layers import settings_of
from msls.knowledge.behaviours import COMPILED_OPTIMIZERS
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Mark, Site, Value
from msls.values.objects import External, Instance
from msls.values.plain import FALSE, NONE, TRUE, is_none
from msls.values.tensors import Tensor

_MODEL = "mindspore.Model"


def _wrapped(wrapper: Instance, *names: str) -> Value:
    settings = settings_of(wrapper) or {}
    return next((settings[name] for name in names if name in settings), UNKNOWN)


def _with_loss(machine: MindSporeMachine, network: Value, loss: Value, call: Call) -> Value:
    """A data set's columns are not known, so a made-up call passes on as it is."""
    data = call.replacing(call.positional[:1], {}) if call.positional else call
    data.more_positional = not data.positional
    output = machine.call(network, data)
    return machine.call(
        loss, made_up_call(call.site, output, call.get(1) or UNKNOWN, complete=True)
    )


@method("mindspore.nn.WithLossCell.construct", "mindspore.nn.WithEvalCell.construct")
def _run_with_loss(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    network = _wrapped(wrapper, "backbone", "network")
    loss = _with_loss(machine, network, _wrapped(wrapper, "loss_fn"), call)
    return loss if wrapper.is_a("mindspore.nn.WithLossCell") else UNKNOWN


@method(*(f"mindspore.nn.{name}.construct" for name in COMPILED_OPTIMIZERS))
def _step(machine: MindSporeMachine, optimizer: Instance, call: Call) -> Value:
    schedule = _wrapped(optimizer, "learning_rate")
    if isinstance(schedule, Instance):
        context = compilation.compiled(machine, Trigger.TRANSFORM, call.site, strict=False)
        step = made_up_call(call.site, Tensor(None, None), complete=True)
        compilation.run_compiled(machine, schedule, step, context)
    return apply_builtin(machine, optimizer, call)


def _train(machine: MindSporeMachine, wrapper: Instance, network: Value, call: Call) -> Value:
    gradients.trace_gradient(machine, network, call, Mark.WEIGHT, call.site, has_aux=False)
    machine.call(_wrapped(wrapper, "optimizer"), made_up_call(call.site, UNKNOWN, complete=True))
    return UNKNOWN


@method(
    "mindspore.nn.TrainOneStepCell.construct",
    "mindspore.nn.TrainOneStepWithLossScaleCell.construct",
)
def _train_one_step(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    return _train(machine, wrapper, _wrapped(wrapper, "network"), call)


@method(f"{_MODEL}.__init__")
def _init_model(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    keep_settings(machine, _MODEL, wrapper, call)
    return NONE


def _network_in_phase(
    machine: MindSporeMachine, wrapper: Instance, training: Value, site: Site
) -> Value:
    network = _wrapped(wrapper, "network")
    if isinstance(network, Instance):
        cells.set_train(machine, network, Call(site, [training]))
    return network


@method(f"{_MODEL}.train", f"{_MODEL}.fit")
def _train_model(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    network, loss = (
        _network_in_phase(machine, wrapper, TRUE, call.site),
        _wrapped(wrapper, "loss_fn"),
    )
    if is_none(loss):
        machine.call(network, made_up_call(call.site))
        return NONE
    batch = made_up_call(call.site)
    if isinstance(network, Instance):
        batch = declared_inputs.apply_to_cell(machine, network, UNKNOWN, batch)
    _train(
        machine, wrapper, Native(lambda inputs: _with_loss(machine, network, loss, inputs)), batch
    )
    return NONE


@method(f"{_MODEL}.eval")
def _evaluate_model(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    machine.call(_network_in_phase(machine, wrapper, FALSE, call.site), made_up_call(call.site))
    return UNKNOWN


@method(f"{_MODEL}.predict")
def _predict(machine: MindSporeMachine, wrapper: Instance, call: Call) -> Value:
    network = _network_in_phase(machine, wrapper, FALSE, call.site)
    return machine.call(network, call.replacing(call.positional, {}))


@model("mindspore.amp.auto_mixed_precision")
def _auto_mixed_precision(_: MindSporeMachine, call: Call) -> Value:
    return call.get(0, "network") or UNKNOWN


@model("mindspore.build_train_network", "mindspore.amp.build_train_network")
def _build_train_network(machine: MindSporeMachine, made: Call) -> Value:
    network, loss = made.get(0, "network") or UNKNOWN, made.get(2, "loss_fn") or NONE
    if not is_none(loss):
        with_loss = made_up_call(made.site, network, loss, complete=True)
        network = machine.call(External("mindspore.nn.WithLossCell"), with_loss)
    parts = made_up_call(made.site, network, made.get(1, "optimizer") or UNKNOWN, complete=True)
    return machine.call(External("mindspore.nn.TrainOneStepCell"), parts)


@attribute("mindspore.nn.TrainOneStepCell.network", "mindspore.nn.TrainOneStepCell.optimizer")
def _wrapped_part(_: MindSporeMachine, wrapper: Instance, name: str) -> Value:
    """A subclass with a `construct` of its own reads these."""
    return _wrapped(wrapper, name)


@attribute("mindspore.nn.WithLossCell._backbone", "mindspore.nn.WithLossCell._loss_fn")
def _private_part(_: MindSporeMachine, wrapper: Instance, name: str) -> Value:
    return _wrapped(wrapper, name.removeprefix("_"))
