"""`def`, `lambda` and `class`."""

from __future__ import annotations

from msls.interpreter.facts.context import Context
from msls.interpreter.facts.python import DefinitionParsed
from msls.interpreter.python import names
from msls.interpreter.python.frames import Frame
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Unknown, Value
from msls.values.objects import Class, External, Function, Pending

_STEPS_FOR_A_DEFINITION = 300
_MAX_MRO = 64


def execute_definition(machine: Machine, node: tree.FunctionDef | tree.ClassDef) -> bool:
    names.bind(machine, node.name.id, _define(machine, node))
    return True


def execute_deferred(machine: Machine, node: tree.Deferred) -> bool:
    """A definition in another file is parsed and evaluated only if it is used."""
    frame = machine.frame
    registers = (
        machine.registering_decorator in frame.module.source.text[node.start : node.start + 80]
    )
    is_wanted = isinstance(frame.scope, Class) or machine.options.is_in_focus(node)
    if (frame.module is machine.main and is_wanted) or registers:
        definition = node.load()
        machine.emit(DefinitionParsed())
        return machine.execute((definition,))
    scope = frame.scope
    earlier = scope.slots.get(node.name)

    def compute() -> Value:
        machine.coverage.parsed[frame.module.source].add(node.name)
        definition = node.load()
        if not isinstance(definition, (tree.FunctionDef, tree.ClassDef)):
            return UNKNOWN
        # Its decorators and bases see what the name meant before, as in `class Net(Net)`.
        current = scope.slots[node.name]
        scope.slots[node.name] = earlier or UNKNOWN
        steps_left, machine.budget.steps = machine.budget.steps, _STEPS_FOR_A_DEFINITION
        try:
            with machine.inside(Frame(frame.module, scope)), machine.under(Context()):
                return _define(machine, definition)
        finally:
            scope.slots[node.name] = current
            machine.budget.steps = steps_left

    names.bind(machine, node.name, Pending(compute))
    return True


def _define(machine: Machine, node: tree.FunctionDef | tree.ClassDef) -> Value:
    decorators = [(machine.evaluate(decorator), decorator) for decorator in node.decorators]
    is_class = isinstance(node, tree.ClassDef)
    value = (
        _make_class(machine, node)
        if isinstance(node, tree.ClassDef)
        else make_function(machine, node)
    )
    for decorator, expression in reversed(decorators):
        decorated = machine.call(decorator, Call(machine.site(expression), [value]))
        # A class decorator that is not understood nearly always returns the class.
        if not (is_class and isinstance(decorated, Unknown)):
            value = decorated
    return value


def make_function(machine: Machine, node: tree.FunctionDef | tree.Lambda) -> Value:
    frame = machine.frame
    defaults = {p.name: machine.evaluate(p.default) for p in node.parameters if p.default}
    closure = names.enclosing_function_scope(frame.scope)
    function = Function(node, frame.module, closure, defaults, frame.defining_class)
    is_method = isinstance(frame.scope, Class)
    if frame.module is machine.main and isinstance(node, tree.FunctionDef):
        if is_method:
            machine.coverage.methods.setdefault(frame.scope, []).append(function)
        else:
            _evaluate_later(machine, function)
    return function


def _make_class(machine: Machine, node: tree.ClassDef) -> Value:
    frame = machine.frame
    bases = [
        UNKNOWN if argument.star else machine.evaluate(_without_subscript(argument.value))
        for argument in node.bases
        if argument.keyword is None
    ]
    parent = names.enclosing_function_scope(frame.scope)
    definition = Class(node, frame.module, parent, _linearised(machine, bases))
    with machine.inside(Frame(frame.module, definition)):
        machine.execute(node.body)
    if frame.module is machine.main:
        _evaluate_later(machine, definition)
    return definition


def _evaluate_later(machine: Machine, definition: Function | Class) -> None:
    machine.coverage.defined.append(definition)
    if machine.context.release_guarded:
        machine.coverage.defined_under_guard.add(definition)


def _without_subscript(base: tree.Expr) -> tree.Expr:
    return base.value if isinstance(base, tree.Subscript) else base


def mro_of(machine: Machine, value: Value) -> tuple[Value, ...]:
    """A class and its bases, in method resolution order."""
    if isinstance(value, Class):
        return (value, *value.mro)
    if isinstance(value, External):
        return (value, *map(External, machine.bases_of(value.name) or ()))
    return (UNKNOWN,)


def _linearised(machine: Machine, bases: list[Value]) -> tuple[Value, ...]:
    """Python's own order, C3. Where that refuses the bases, the first that is left goes next."""
    lines = [list(mro_of(machine, base)) for base in bases]
    lines.append([line[0] for line in lines])
    order: list[Value] = []
    while lines := [line for line in lines if line]:
        waiting = {_identity(later) for line in lines for later in line[1:]}
        heads = [line[0] for line in lines]
        order.append(next((each for each in heads if _identity(each) not in waiting), heads[0]))
        if len(order) > _MAX_MRO:
            return (UNKNOWN,)
        placed = _identity(order[-1])
        lines = [[each for each in line if _identity(each) != placed] for line in lines]
    return tuple(order)


def _identity(base: Value) -> object:
    return base.name if isinstance(base, External) else base
