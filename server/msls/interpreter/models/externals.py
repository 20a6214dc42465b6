"""Calling what lies outside the project: by a model, by a shape function, or not at all."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import CellCreated
from msls.interpreter.facts.gradients import WeightUse
from msls.interpreter.facts.graph import LibraryCalled
from msls.interpreter.facts.inputs import PlaceholderComputed
from msls.interpreter.models import contracts, data_sets
from msls.interpreter.models.barriers import follow_through_numpy
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import all_models, model_of
from msls.interpreter.python import calls, containers
from msls.interpreter.python.definitions import mro_of
from msls.interpreter.python.registry import Model
from msls.interpreter.state.layers import (
    CONSTRUCTION,
    builtin_name,
    construction_of,
    current_settings,
)
from msls.knowledge.api import CELL, Api, is_mindspore
from msls.knowledge.api.corrections import OWN_TO_PARAMETER
from msls.knowledge.api.symbols import PARAMETER, TENSOR
from msls.knowledge.libraries import KEEP_THEIR_ARGUMENTS
from msls.knowledge.tensor_behaviours import REFUSE_EMPTY_INPUT
from msls.knowledge.traits import Flow, Library, Traits, traits_of
from msls.operators import OPERATORS, numbers
from msls.operators.registry import NO_SETTINGS, Construction, Operation
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Value
from msls.values.objects import OPEN, DictValue, External, Instance, ListValue, Mro, items_of
from msls.values.plain import NONE, marked
from msls.values.tensors import Derivation, Role, Tensor

# Looking up a member of an Enum is slow, and every call needs this one.
_PLACEHOLDER = Role.PLACEHOLDER


class _Route(NamedTuple):
    """What the name alone says of a call.

    `announced` is the name under which rules see it. `plain_bases` are those of a built-in layer
    or Primitive that has no model of its own.
    """

    owner: str
    member: str
    announced: str | None
    has_receiver: bool
    model: Model[MindSporeMachine] | None
    is_class: bool
    plain_bases: Mro | None
    is_absent: bool


@lru_cache(maxsize=8192)
def _route(api: Api, name: str) -> _Route:
    owner, _, member = name.rpartition(".")
    symbol, modelled = api.symbol(name), all_models().functions
    is_operator = symbol is not None and symbol.kind in ("cell", "primitive")
    has_model, has_initialiser = name in modelled, f"{name}.__init__" in modelled
    is_class = is_operator or (has_initialiser and not has_model)
    has_receiver = member == "__init__" or owner == TENSOR or api.symbol(owner) is not None
    is_announced = name.startswith("mindspore.") and member not in ("__call__", "construct")
    announced = owner if member == "__init__" else name if has_receiver or not is_class else None
    is_plain = is_operator and not has_model and not has_initialiser
    bases = tuple(map(External, symbol.bases)) if symbol and is_plain else None
    return _Route(
        owner,
        member,
        announced if is_announced else None,
        has_receiver,
        model_of(name) or data_sets.model_of(name),
        is_class,
        bases,
        symbol is None and not has_receiver and is_mindspore(name) and api.lacks(owner, member),
    )


def call_external(machine: MindSporeMachine, callee: External, call: Call) -> Value:
    name, context = callee.name, machine.context
    if context.may_be_compiled and not name.startswith(("mindspore.", "builtins.list.append")):
        machine.emit(LibraryCalled(name, call))
    result = _call(machine, callee, _route(machine.api, name), call)
    return follow_through_numpy(machine, name, call, result) if context.gradient else result


def _call(machine: MindSporeMachine, callee: External, route: _Route, call: Call) -> Value:
    name, member = callee.name, route.member
    if route.plain_bases and f"{name}.__init__" not in machine.process.patches.slots:
        return _make(machine, callee, route.plain_bases, call)
    if not route.announced:
        return _evaluate(machine, callee, route, call)
    if route.has_receiver:
        receiver = call.positional[0] if call.positional else None
        is_parameter = isinstance(receiver, Tensor) and receiver.role is not Role.DATA
        is_its_own = is_parameter and member in OWN_TO_PARAMETER
        called = f"{PARAMETER}.{member}" if is_its_own else route.announced
        fact = BuiltinCalled(called, call.without_first(), receiver)
    else:
        fact = BuiltinCalled(name, call)
    machine.emit(fact)
    if not call.is_written:
        # `1 == x` is followed as `ops.equal`, but takes more than that does.
        return _evaluate(machine, callee, route, call)
    broken = contracts.check_call(machine, fact.name, fact.call, fact.receiver)
    return contracts.conclude(machine, broken, _evaluate(machine, callee, route, call))


def _evaluate(machine: MindSporeMachine, callee: External, route: _Route, call: Call) -> Value:
    name, member = callee.name, route.member
    receiver = call.positional[0] if call.positional else None
    if route.model:
        return route.model(machine, call)
    if member == "__init__" and isinstance(receiver, Instance):
        return _initialise(machine, route.owner, receiver, call.without_first())
    if member == "construct" and isinstance(receiver, Instance):
        return apply_builtin(machine, receiver, call.without_first())
    if route.is_class:
        return calls.instantiate(machine, mro_of(machine, callee), call)
    if name.startswith("numpy.") and (constant := numbers.folded(member, call)):
        if isinstance(constant, Tensor):
            constant.origin = call.site
        return constant
    # Shapes say nothing of a call whose name or keywords are refused.
    if name in OPERATORS and not (route.is_absent or machine.frame.is_raising):
        return apply_operator(machine, Operation(name, call, NO_SETTINGS, machine.emit))
    containers.forget_numbers(call.values)
    if name.partition(".")[0] not in KEEP_THEIR_ARGUMENTS:
        return calls.call_unknown(machine, call)
    if route.owner.startswith("builtins.") and isinstance(receiver, (ListValue, DictValue)):
        containers.forget_content(machine, receiver)
    result: Value = UNKNOWN
    if route.announced and route.owner == TENSOR:
        result = contracts.result_of(machine, name, call.without_first(), receiver)
    elif route.announced:
        result = contracts.result_of(machine, name, call)
    return marked(result, _marks_passed_on(traits_of(name), call))


def _make(
    machine: MindSporeMachine, callee: External, bases: tuple[Value, ...], call: Call
) -> Value:
    """A short cut for the commonest call of all. It does what `instantiate` would."""
    instance = Instance((callee, *bases), call.site)
    machine.budget.steps -= 2
    fact, eager = BuiltinCalled(callee.name, call, instance), machine.context.eager()
    if eager is machine.context:
        machine.emit(fact)
    else:
        with machine.under(eager):
            machine.emit(fact)
    broken = contracts.check_call(machine, callee.name, call, instance)
    _initialise(machine, callee.name, instance, call)
    if instance.is_a(CELL):
        machine.emit(CellCreated(instance, call))
    return contracts.conclude(machine, broken, instance)


def _initialise(machine: MindSporeMachine, base: str, instance: Instance, call: Call) -> Value:
    symbol = machine.api.symbol(base)
    if symbol is None or symbol.kind not in ("cell", "primitive"):
        calls.call_unknown(machine, call)
        machine.heap.write(instance, OPEN, NONE)
        return NONE
    keep_settings(machine, base, instance, call)
    if symbol.bases:
        machine.heap.write(instance, OPEN, NONE)
    return NONE


def keep_settings(machine: MindSporeMachine, base: str, instance: Instance, call: Call) -> None:
    machine.heap.write(instance, CONSTRUCTION, Construction(call, machine.api.symbol(base)))


def apply_builtin(machine: MindSporeMachine, instance: Instance, call: Call) -> Value:
    """Call a built-in Primitive or layer, or an instance of a subclass of one."""
    name = builtin_name(instance)
    fact = BuiltinCalled(f"{name}.__call__", call, instance)
    machine.emit(fact)
    broken = contracts.check_call(machine, fact.name, call, instance)
    traits = traits_of(name)
    settings = current_settings(instance, traits) if name in OPERATORS else None
    if settings is not None:
        construction = construction_of(instance)
        op = Operation(name, call, settings, machine.emit, instance.origin, construction)
        result = apply_operator(machine, op)
    else:
        result = contracts.result_of(machine, fact.name, call, instance)
        result = marked(result, _marks_passed_on(traits, call))
    result = contracts.conclude(machine, broken, result)
    if not traits.weights:
        return result
    if machine.gradients.weight_uses is not None:
        machine.gradients.weight_uses.append(WeightUse(call.site, None))
    return marked(result, Mark.WEIGHT)


def apply_operator(machine: MindSporeMachine, op: Operation) -> Value:
    call, traits = op.call, op.traits
    inputs = _tensors_among(call.values)
    for tensor in inputs:
        if tensor.role is _PLACEHOLDER and traits.flow is not Flow.LAYOUT:
            notice_placeholders(machine, call)
            break
    op.release = machine.platform.release
    if op.name in REFUSE_EMPTY_INPUT:
        op.require_elements()
    result = OPERATORS[op.name](op)
    site = op.made if op.made and traits.is_layer else call.site
    for output in (result,) if isinstance(result, Tensor) else _tensors_among((result,)):
        if output.origin is None and output not in inputs:
            output.origin = call.site
            output.derivation = Derivation(op.name, site, inputs, op.surprise)
            if op.made and output.role is Role.NUMPY:
                # Whatever a layer or a Primitive is given, it returns no NumPy array.
                output.role = Role.DATA
    return marked(result, _marks_passed_on(traits, call))


def _tensors_among(values: tuple[Value, ...]) -> tuple[Tensor, ...]:
    """Also those that are items of a tuple or a list."""
    found: tuple[Tensor, ...] = ()
    for value in values:
        if isinstance(value, Tensor):
            found += (value,)
        elif items := items_of(value):
            found += tuple([item for item in items if isinstance(item, Tensor)])
    return found


def notice_placeholders(machine: MindSporeMachine, call: Call) -> None:
    for value in call.values:
        if isinstance(value, Tensor) and value.role is _PLACEHOLDER:
            break
    else:
        return
    for place, value in call.by_place.items():
        if isinstance(value, Tensor) and value.role is _PLACEHOLDER:
            machine.emit(PlaceholderComputed(call.sites.get(place, call.site), value))


def _marks_passed_on(traits: Traits, call: Call) -> int:
    marks = call.marks
    if not marks or traits.flow is Flow.LAYOUT:
        return marks & Mark.RELEASE
    stops = traits.flow is Flow.DATA or traits.library is Library.NUMPY
    return marks & (Mark.RELEASE | Mark.GRAPH_INPUT) if stops else marks
