"""Calling functions, classes and instances."""

from __future__ import annotations

from functools import partial

from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.misuse import DataCalled
from msls.interpreter.facts.python import (
    FunctionCompiled,
    GeneratorCalled,
    RecursionCut,
)
from msls.interpreter.python import attributes, containers, lost_writes, settings
from msls.interpreter.python.frames import Frame
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.values.arguments import Call, Generator, Native
from msls.values.base import UNKNOWN, Mark, Unknown, Value
from msls.values.heap import Junction
from msls.values.join import join_all
from msls.values.objects import (
    OPEN,
    Bound,
    Class,
    DictValue,
    Entries,
    External,
    Function,
    Instance,
    Mro,
    Scope,
    Slot,
)
from msls.values.pictures import Drawn, Picture
from msls.values.plain import NONE, Array, Const, DType, Scalar, TupleValue, as_str, is_none, marked

_MAX_DEPTH = 48
_MAX_RECURSION = 6


def call_value(machine: Machine, callee: Value, call: Call) -> Value:
    budget = machine.budget
    budget.steps -= 1
    if type(callee) is External:
        return machine.call_external(callee, call)
    if type(callee) is Bound:
        return call_value(machine, callee.function, call.with_first(callee.receiver))
    if type(callee) is Instance and type(callee.mro[0]) is External:  # noqa: SIM102
        if result := machine.call_built_in(callee, call):
            return result
    if budget.depth >= _MAX_DEPTH:
        return call_unknown(machine, call)
    budget.depth += 1
    try:
        if isinstance(callee, Function):
            if callee.name == "__init__":
                return _result(machine, callee, call)
            return machine.memo.call(machine, callee, call, partial(_result, machine, callee, call))
        if isinstance(callee, Native):
            return callee.run(call)
        if isinstance(callee, Class):
            return instantiate(machine, (callee, *callee.mro), call)
        if isinstance(callee, Instance) and (
            run := attributes.method_of(machine, callee, "__call__")
        ):
            return call_value(machine, run, call)
    finally:
        budget.depth -= 1
    if isinstance(callee, DType) and callee.from_numpy:
        return machine.convert(callee, call)
    if type(callee) is Drawn and len(call.values) == 1 and type(call.values[0]) is Picture:
        return call.values[0]
    if isinstance(callee, (Array, DType)) or is_none(callee):
        machine.emit(DataCalled(callee, call))
    return marked(call_unknown(machine, call), callee.marks)


def _result(machine: Machine, function: Function, call: Call) -> Value:
    return join_all([returned.value for returned in run_function(machine, function, call)])


def call_unknown(machine: Machine, call: Call) -> Value:
    marks = call.marks
    if len(call.positional) > 1 and isinstance(target := call.positional[0], Instance):
        # As in `patch(net, "construct")`, which may put another method in its place.
        name = as_str(call.positional[1])
        if name and isinstance(attributes.class_attribute(machine, target.mro, name), Function):
            machine.heap.write(target, name, UNKNOWN)
    containers.escape(machine, call.values)
    return UNKNOWN.with_marks(marks)


def instantiate(machine: Machine, mro: Mro, call: Call) -> Value:
    if isinstance(attributes.class_attribute(machine, mro, "__new__"), Function):
        return call_unknown(machine, call)
    build = partial(_initialised, machine, mro, call)
    is_own = isinstance(mro[0], Class)
    instance = machine.memo.call(machine, mro[0], call, build) if is_own else build()
    if isinstance(instance, Instance):
        if instance.origin != call.site:
            # It is a copy of one that was made elsewhere.
            instance.origin = call.site
        machine.note_created(instance, call)
    return instance


def _initialised(machine: Machine, mro: Mro, call: Call) -> Instance:
    instance = Instance(mro, call.site)
    initialiser = attributes.method_of(machine, instance, "__init__")
    with machine.under(machine.context.eager()):
        if isinstance(initialiser, Unknown):
            call_unknown(machine, call.with_first(instance))
        elif (
            call.values
            if initialiser is None
            else not is_none(call_value(machine, initialiser, call))
        ):
            # What sets its attributes was not seen, or not followed to its end.
            machine.heap.write(instance, OPEN, instance.slots.get(OPEN, NONE))
    return instance


def run_function(
    machine: Machine, function: Function, call: Call, even_if_it_suspends: bool = False
) -> list[Returned]:
    """Every way in which the call returns."""
    node = function.node
    recursion = [frame.function for frame in machine.frames].count(function)
    affordable = machine.budget.steps > 0 and recursion < _MAX_RECURSION
    # A generator's body is checked alone; calling it runs nothing yet.
    suspends = isinstance(node, tree.FunctionDef) and node.suspends and not even_if_it_suspends
    # What a made-up call leaves open stands for the data that compiled code is given.
    is_input = machine.context.may_be_compiled and not call.is_written
    hidden = UNKNOWN.with_marks(Mark.GRAPH_INPUT if is_input else 0)
    variables = _bind_arguments(function, call, hidden) if affordable and not suspends else None
    if variables is None:
        if call.keywords and machine.options.assumes_defaults:
            settings.note_refused(machine, function, call)
        if machine.context.may_be_compiled:
            if suspends:
                machine.emit(GeneratorCalled(function, call))
            elif recursion >= _MAX_RECURSION:
                machine.emit(RecursionCut(function, call))
        if suspends:
            lost_writes.note_unfollowed(machine, function)
        result = call_unknown(machine, call)
        return [
            Returned(
                None, Generator(function, call).with_marks(result.marks) if suspends else result
            )
        ]
    machine.coverage.called.add(function.site)
    if machine.context.release_guarded:
        machine.coverage.called_under_guard.add(function.site)
    if call.more_positional:
        # `*args` of unknown length forgets the items that are known, such as a wrapper's `self`.
        named = sum(p.kind is tree.ParameterKind.POSITIONAL for p in node.parameters)
        containers.escape(machine, call.positional[named:])

    junction = Junction(machine.heap)
    scope = Scope(function.closure)
    scope.slots = variables
    frame = Frame(function.module, scope, function, call.site)
    frame.exit = junction
    frame.receiver = call.positional[0] if call.positional and function.owner else None
    guards_met = machine.coverage.guards_met
    with machine.inside(frame):
        if isinstance(node, tree.Lambda):
            frame.returns.append(Returned(machine.site(node.body), machine.evaluate(node.body)))
            reaches_end = True
        elif reaches_end := machine.execute(node.body):
            frame.returns.append(Returned(None, NONE))
        if machine.context.may_be_compiled:
            machine.emit(FunctionCompiled(function))
    junction.close(reaches_end or frame.returned_directly)
    if function.module is machine.main and machine.is_heard and machine.budget.steps > 0:
        context = machine.context
        if not (
            context.alone or context.caught or context.release_guarded or frame.is_called_undecided
        ):
            machine.coverage.checked |= frame.executed
    if machine.coverage.guards_met != guards_met:
        return _depending_on_release(frame.returns)
    return frame.returns


def _depending_on_release(returns: list[Returned]) -> list[Returned]:
    """A helper such as `is_at_least(version)` returns constants, chosen by the release."""
    if isinstance(joined := join_all([returned.value for returned in returns]), Scalar):
        return [Returned(None, marked(joined, Mark.RELEASE))]
    return returns


def _bind_arguments(function: Function, call: Call, hidden: Value) -> dict[Slot, Value] | None:
    """None if the call does not fit. `hidden` is the value of what a star may hold."""
    kinds, plain = tree.ParameterKind, function.plain_parameters
    if plain is not None and len(plain) == len(call.positional) and not call.keywords:
        return dict(zip(plain, call.positional))
    variables: dict[Slot, Value] = {}
    positional = list(call.positional)
    keywords = dict(call.keywords)
    for parameter in function.node.parameters:
        name, kind = parameter.name, parameter.kind
        if kind is kinds.STAR:
            variables[name] = TupleValue(None if call.more_positional else tuple(positional))
            positional = []
        elif kind is kinds.DOUBLE_STAR:
            pairs = {(key,): (Const(key), value) for key, value in keywords.items()}
            variables[name] = DictValue(Entries(dict(pairs.items()), open=call.more_keywords))
            keywords = {}
        elif kind is kinds.POSITIONAL and positional:
            variables[name] = positional.pop(0)
        elif name in keywords:
            variables[name] = keywords.pop(name)
        elif call.more_keywords or (call.more_positional and kind is kinds.POSITIONAL):
            variables[name] = hidden
        elif name in function.defaults:
            variables[name] = function.defaults[name]
        else:
            return None
    return None if positional or keywords else variables
