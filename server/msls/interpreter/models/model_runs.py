"""`Model`: a data set's batch goes through the network, the loss, the optimizer and callbacks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from msls.interpreter.facts.training import (
    CallbacksGiven,
    LeftInInference,
    MetricsFed,
    ModelRun,
    ResultMissing,
    TrainingBuilt,
)
from msls.interpreter.models import cells, compilation, declared_inputs, training
from msls.interpreter.models.callbacks import Hooks
from msls.interpreter.models.checkpoints import note_callbacks
from msls.interpreter.models.externals import keep_settings
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import attribute, method
from msls.interpreter.state.data_sets import row_of, size_of
from msls.interpreter.state.training import (
    Steps,
    layers_with_phases,
    metric_names,
    positive,
    setting,
)
from msls.knowledge.effects import Mode
from msls.knowledge.training import MODEL, MOMENTS
from msls.syntax import tree
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import truth_of
from msls.values.objects import Class, DictValue, Entries, Instance, items_of
from msls.values.plain import FALSE, NONE, TRUE, Const, Scalar, as_int, is_none

_BEFORE, _AFTER = MOMENTS[:3], MOMENTS[3:]
# For `train` and `fit`: the places of `callbacks`, `dataset_sink_mode` and `sink_size`.
_PLACES = {"train": (2, 3, 4), "fit": (4, 5, 7)}


@method(f"{MODEL}.__init__")
def _initialise(machine: MindSporeMachine, model: Instance, call: Call) -> Value:
    keep_settings(machine, MODEL, model, call)
    network = setting(model, "network")
    if isinstance(network, Instance) and training.mixes_precision(setting(model, "amp_level")):
        cells.set_precision(machine, network, call)
    machine.emit(TrainingBuilt(model, network, setting(model, "optimizer"), call))
    return NONE


def _in_phase(machine: MindSporeMachine, network: Value, is_training: bool, site: Site) -> Value:
    if isinstance(network, Instance):
        cells.set_train(machine, network, Call(site, [TRUE if is_training else FALSE]))
    return network


def _batch(machine: MindSporeMachine, data: Value, network: Value, loss: Value, site: Site) -> Call:
    row = row_of(data)
    if row is not None and (is_none(loss) or len(row) == 2):
        return made_up_call(site, *row, complete=True)
    batch = made_up_call(site)
    if isinstance(network, Instance) and not is_none(loss):
        return declared_inputs.apply_to_cell(machine, network, UNKNOWN, batch)
    return batch


def _with_loss(machine: MindSporeMachine, model: Instance, batch: Call) -> Value:
    network, loss = setting(model, "network"), setting(model, "loss_fn")
    casts = training.mixes_precision(setting(model, "amp_level"))
    return (training.with_loss(machine, network, loss, batch, casts).items or (UNKNOWN,))[0]


def _hooks(machine: MindSporeMachine, model: Instance, name: str, call: Call, place: int) -> Hooks:
    given = call.get(place, "callbacks") or NONE
    machine.emit(CallbacksGiven(model, name, given, call.site_of(place, "callbacks") or call.site))
    known = {"network": setting(model, "network"), "cur_step_num": Scalar("int")}
    return Hooks(machine, given, name, call.site, **known)


def _train(name: str, machine: MindSporeMachine, model: Instance, call: Call) -> Value:
    data, site = call.get(1, "train_dataset") or UNKNOWN, call.site
    network, loss, optimizer = (setting(model, n) for n in ("network", "loss_fn", "optimizer"))
    machine.emit(ModelRun(model, name, call, data, True, network, loss))
    hooks = _hooks(machine, model, name, call, _PLACES[name][0])
    step = network if is_none(loss) else Native(partial(_with_loss, machine, model))
    batch = _batch(machine, data, network, loss, site)
    validation = (call.get(2, "valid_dataset") if name == "fit" else None) or NONE
    machine.training.trained_models.add(model)
    with _in_loop(machine, site):
        hooks.run("train", _BEFORE)
        _in_phase(machine, network, True, site)
        _in_phase(machine, loss, True, site)
        with _in_loop(machine, batch.site, _steps(name, call)):
            if is_none(optimizer):
                machine.call(step, batch)
            else:
                training.train_step(machine, step, optimizer, batch)
        hooks.run("train", _AFTER[:1])
        note_callbacks(machine, network, call.get(_PLACES[name][0], "callbacks") or NONE)
        if not is_none(validation):
            _evaluate(machine, model, name, call, validation, hooks)
        hooks.run("train", _AFTER[1:2])
        if as_int(call.get(0, "epoch")) != 1:
            _note_phase(machine, network, site)
        hooks.run("train", _AFTER[2:])
    return NONE


for _name in _PLACES:
    method(f"{MODEL}.{_name}")(partial(_train, _name))


def _note_phase(machine: MindSporeMachine, network: Value, run: Site) -> None:
    state = machine.training
    is_eager = compilation.global_mode(machine) is Mode.PYNATIVE
    if is_eager and isinstance(network, Instance) and state.set_to_inference.get(network):
        layers = filter(state.set_to_inference.get, layers_with_phases(network))
        if (layer := next(layers, None)) and not state.set_phase_unseen:
            machine.emit(LeftInInference(layer, state.set_to_inference[layer] or run, run))


@contextmanager
def _in_loop(machine: MindSporeMachine, site: Site, steps: Steps | None = None) -> Iterator[None]:
    state = machine.training
    outer = state.loops_of_model, state.steps_of_model
    state.loops_of_model, state.steps_of_model = (*state.loops_of_model, site), steps
    try:
        yield
    finally:
        state.loops_of_model, state.steps_of_model = outer


def _steps(name: str, call: Call) -> Steps:
    _, sink_mode, sink_size = _PLACES[name]
    first = as_int(call.get(sink_size + 1, "initial_epoch") or Const(0))
    last, size = positive(call.get(0, "epoch")), size_of(call.get(1, "train_dataset"))
    may_sink = truth_of(call.get(sink_mode, "dataset_sink_mode") or FALSE) is not False
    if may_sink and as_int(call.get(sink_size, "sink_size") or Const(-1)) != -1:
        return Steps(1, of_batches=False)
    # A callback may stop the run early.
    given = call.get(_PLACES[name][0], "callbacks") or NONE
    if last is None or first is None or not all(map(_never_stops, items_of(given) or (given,))):
        return Steps(size or 1, of_batches=False)
    return Steps(max(last - first, 1) * (size or 1), of_batches=size is None)


def _never_stops(callback: Value) -> bool:
    if not isinstance(callback, Instance):
        return is_none(callback)
    scopes = (
        scope
        for base in callback.mro
        if isinstance(base, Class)
        for scope in base.module.source.index.scopes(base.module.source.index.scope(base.node))
    )
    callees = (call.function for scope in scopes for call in scope.calls)
    asks = any(isinstance(f, tree.Attribute) and f.name == "request_stop" for f in callees)
    return not asks and not callback.is_a("mindspore.EarlyStopping")


def _evaluate(
    machine: MindSporeMachine, model: Instance, name: str, call: Call, data: Value, hooks: Hooks
) -> None:
    network = setting(model, "eval_network")
    loss: Value = NONE
    if is_none(network):
        network, loss = setting(model, "network"), setting(model, "loss_fn")
    machine.emit(ModelRun(model, name, call, data, False, network, loss))
    hooks.run("eval", _BEFORE)
    _in_phase(machine, network, False, call.site)
    _in_phase(machine, loss, False, call.site)
    batch = _batch(machine, data, network, loss, call.site)
    if is_none(loss):
        machine.emit(MetricsFed(model, machine.call(network, batch), call.site))
    else:
        _with_loss(machine, model, batch)
    if model in machine.training.trained_models:
        # It sets its own network back.
        machine.training.set_to_inference.clear()
    hooks.run("eval", _AFTER)


@method(f"{MODEL}.eval")
def _eval(machine: MindSporeMachine, model: Instance, call: Call) -> Value:
    hooks = _hooks(machine, model, "eval", call, 1)
    _evaluate(machine, model, "eval", call, call.get(0, "valid_dataset") or UNKNOWN, hooks)
    names = metric_names(setting(model, "metrics"))
    if not names:
        return UNKNOWN
    return DictValue(_Results(names, model), call.site)


class _Results(Entries):
    def __init__(self, names: list[str], model: Instance) -> None:
        super().__init__({(name,): (Const(name), UNKNOWN) for name in names})
        self._names, self._made = tuple(names), model.origin

    def missing(self, key: str, site: Site) -> ResultMissing:
        index = site.at(site.node.index) if isinstance(site.node, tree.Subscript) else site
        return ResultMissing(index, key, self._names, self._made)


@method(f"{MODEL}.predict")
def _predict(machine: MindSporeMachine, model: Instance, call: Call) -> Value:
    network = _in_phase(machine, setting(model, "network"), False, call.site)
    return machine.call(network, call.replacing(call.positional, {}))


@attribute(f"{MODEL}.predict_network", f"{MODEL}._network")
def _network(_: MindSporeMachine, model: Instance, __: str) -> Value:
    return setting(model, "network")
