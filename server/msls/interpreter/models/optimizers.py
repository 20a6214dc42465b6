"""Optimizers, their lists of learning rates, and what is done to gradients on the way to them."""

from __future__ import annotations

from functools import partial

from msls.interpreter.facts.context import Trigger
from msls.interpreter.facts.training import OptimizerMade, OptimizerStepped
from msls.interpreter.models import compilation
from msls.interpreter.models.externals import apply_builtin, keep_settings
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.parameters import any_weight
from msls.interpreter.models.registry import attribute, method, model
from msls.interpreter.python.frames import Frame
from msls.interpreter.state.layers import builtin_name, construction_of
from msls.interpreter.state.parameters import ParameterTuple, identities_of
from msls.interpreter.state.training import (
    OPTIMISED,
    CellParameters,
    Clipped,
    Optimised,
    Rates,
    Steps,
    WeightGradients,
    entry,
    group_dicts,
    positive,
    setting,
)
from msls.knowledge import training
from msls.knowledge.behaviours import COMPILED_OPTIMIZERS
from msls.syntax import tree
from msls.values.arguments import Call, made_up_call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import MAX_ITEMS
from msls.values.objects import OPEN, DictValue, Instance, ListValue, content_of, items_of
from msls.values.plain import NONE, Lazy, Scalar, TupleValue, scalar_kind
from msls.values.sequences import elements
from msls.values.tensors import Role, Tensor

_ALL = (*training.OPTIMIZERS, *training.TORCH_LIKE_OPTIMIZERS)
_MAX_STEPS_FROM_A_GRADIENT = 4


def _initialise(api: str, machine: MindSporeMachine, optimizer: Instance, call: Call) -> Value:
    keep_settings(machine, api, optimizer, call)
    machine.heap.write(optimizer, OPEN, NONE)
    machine.training.looks += 1
    params, made = setting(optimizer, "params", "parameters"), construction_of(optimizer)
    place = made and (made.site_of("params") or made.site_of("parameters"))
    content = content_of(params)
    cell = content.cell if isinstance(content, CellParameters) else None
    items = _in_order(params, takes_iterators=api not in training.OPTIMIZERS)
    weights = ParameterTuple(items, place or call.site, any_weight())
    machine.heap.write(optimizer, OPTIMISED, Optimised(weights, cell))
    machine.emit(OptimizerMade(optimizer, api, call, params, place or call.site))
    return NONE


def _in_order(params: Value, takes_iterators: bool) -> tuple[Value, ...] | None:
    groups = group_dicts(params)
    if groups is None:
        items = elements(params).items
        return None if any(isinstance(item, DictValue) for item in items or ()) else items
    if orders := [order for group in groups if (order := entry(group, "order_params"))]:
        return items_of(orders[-1]) or None
    found: tuple[Value, ...] = ()
    for group in groups:
        weights = entry(group, "params") or UNKNOWN
        items = elements(weights).items
        if items is None or (isinstance(weights, Lazy) and not takes_iterators):
            return None
        found += items
    return found


def _step(machine: MindSporeMachine, optimizer: Instance, call: Call) -> Value:
    schedule = setting(optimizer, "learning_rate")
    is_compiled = builtin_name(optimizer).removeprefix("mindspore.nn.") in COMPILED_OPTIMIZERS
    if isinstance(schedule, Instance) and is_compiled:
        context = compilation.compiled(machine, Trigger.TRANSFORM, call.site, strict=False)
        step = made_up_call(call.site, Tensor(None, None), complete=True)
        compilation.run_compiled(machine, schedule, step, context)
    gradients = _traced_back(
        call.get(0, "gradients", "grads") or UNKNOWN, machine.training.gradients
    )
    site = call.site_of(0, "gradients", "grads") or call.site
    machine.emit(OptimizerStepped(optimizer, gradients, site, _steps(machine, optimizer)))
    return apply_builtin(machine, optimizer, call)


for _api in _ALL:
    method(f"{_api}.__init__")(partial(_initialise, _api))
    if not _api.endswith(".Optimizer"):
        method(f"{_api}.construct")(_step)


def _traced_back(given: Value, last: WeightGradients | None) -> Value:
    """A tuple that is made item by item of the last gradients, as by clipping, stands for them."""
    items = given.items if type(given) is TupleValue else None
    if not items or last is None or last.items is None or last.weights is None:
        return given
    owners, weights = dict(zip(last.items, last.weights)), []
    for item in items:
        for _ in range(_MAX_STEPS_FROM_A_GRADIENT):
            if item not in owners and isinstance(item, Tensor) and item.derivation:
                item = next(iter(item.derivation.inputs), item)
        if item not in owners:
            return given
        weights.append(owners[item])
    # They may have been unscaled on the way.
    return last.copied(items=items, weights=weights, scaled=None)


def _steps(machine: MindSporeMachine, optimizer: Instance) -> Steps:
    """From the open loops that began after the optimizer was made, and step in every round."""
    count, of_batches, _ = machine.training.steps_of_model or Steps(1, False)
    loops: list[Site] = []
    for frame in reversed(machine.frames):
        for loop in reversed(frame.loops):
            body = loop.node.body
            if loop.exits.opened < optimizer.born or _may_skip(frame, body, loop.node.end):
                return Steps(count, of_batches, tuple(loops))
            loops.append(frame.module.sites[loop.node])
            count *= loop.length or 1
            of_batches |= loop.is_over_data and loop.length is None
        running = frame.running
        if frame.function and running and _may_skip(frame, frame.function.body, running.start):
            break
    return Steps(count, of_batches, tuple(loops))


def _may_skip(frame: Frame, block: tree.Block, end: int) -> bool:
    """Whether the running statement is in an `if` of this block, or it may be left before `end`."""
    running = frame.running
    for each in (inner for top in block for inner in tree.walk_statements(top)):
        if isinstance(each, tree.If) and running and each.start <= running.start < each.end:
            return True
        is_jump = isinstance(each, tree.Keyword) and each.word in ("break", "continue")
        if (is_jump or isinstance(each, tree.Return)) and each.end <= end:
            return True
    return False


@attribute(f"{training.OPTIMIZER}.parameters", f"{training.TORCH_LIKE_OPTIMIZER}.parameters")
def parameters_of_optimizer(_: MindSporeMachine, optimizer: Instance, __: str) -> Value:
    state = OPTIMISED.of(optimizer)
    return state.weights if state else ParameterTuple(None, element=any_weight())


@attribute(f"{training.OPTIMIZER}.learning_rate")
def _learning_rate(_: MindSporeMachine, optimizer: Instance, name: str) -> Value:
    """A plain number is kept as a Parameter."""
    state, params = OPTIMISED.of(optimizer), setting(optimizer, "params", "parameters")
    is_plain = state and (state.cell or identities_of(params))
    if not is_plain or scalar_kind(setting(optimizer, name)) not in ("int", "float"):
        return UNKNOWN
    return Tensor((), "float32", optimizer.origin, Role.PARAMETER)


def _rate_list(total: Value | None, call: Call) -> Value:
    count, rate = positive(total), Scalar("float")
    if count is None:
        return ListValue(TupleValue(None, call.site, rate), call.site)
    rates = Rates((rate,) * count if count <= MAX_ITEMS else None, call.site, rate)
    rates.count = count
    return ListValue(rates, call.site)


def _rates_by_total(position: int, _: MindSporeMachine, call: Call) -> Value:
    return _rate_list(call.get(position, "total_step"), call)


for _api, _position in training.RATE_LISTS.items():
    model(_api)(partial(_rates_by_total, _position))


@model(training.PIECEWISE_RATES)
def _piecewise_rates(_: MindSporeMachine, call: Call) -> Value:
    return _rate_list((items_of(call.get(0, "milestone")) or (None,))[-1], call)


def _clip(api: str, _: MindSporeMachine, call: Call) -> Value:
    given = call.get(0, "x") or UNKNOWN
    if isinstance(given, Tensor):
        return UNKNOWN.with_marks(call.marks)
    items = items_of(given)
    alike = items and tuple(i.alike() if isinstance(i, Tensor) else UNKNOWN for i in items)
    clipped = Clipped(alike, call.site, UNKNOWN)
    clipped.api, clipped.call, clipped.given = api, call, given
    return clipped.with_marks(call.marks)


for _api in training.NORM_CLIPS:
    model(_api)(partial(_clip, _api))


@method("mindspore.nn.DistributedGradReducer.construct")
def _reduced(_: MindSporeMachine, __: Instance, call: Call) -> Value:
    given = call.get(0, "grads")
    return (
        given if isinstance(given, (WeightGradients, Clipped)) else UNKNOWN.with_marks(call.marks)
    )
