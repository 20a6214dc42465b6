"""Evaluates one file: from its top as a script, then each of its Cells and functions alone."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msls.interpreter.facts.context import Context
from msls.interpreter.facts.python import ClassEvaluated, ModuleEvaluated
from msls.interpreter.models.assumed_inputs import arguments_for, cell_inputs, has_hints
from msls.interpreter.models.input_comment import input_comment
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python import attributes, calls, modules
from msls.interpreter.state.cells import is_parameter
from msls.knowledge.api import CELL, PRIMITIVE
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.values.arguments import Native
from msls.values.base import UNKNOWN, Site, Unknown
from msls.values.heap import Junction
from msls.values.objects import OPEN, Bound, Class, Descriptor, Function, Instance
from msls.values.plain import NONE, Const
from msls.values.signatures import Signature, signature_of

# A step is a statement or a call. Once they are spent, calls are no longer followed.
_STEPS_FOR_A_SCRIPT = 100_000
_STEPS_FOR_A_STATEMENT_AFTER_THAT = 500
_STEPS_ALONE = 1_500
_STEPS_IN_FOCUS = 200
_STEPS_FOR_A_VARIANT = 60
_MAX_NESTED_DEFINITIONS = 8


def run_script(machine: MindSporeMachine) -> None:
    module = machine.main
    machine.process.modules[module.source.path] = module
    module.slots["__name__"] = Const("__main__")
    module.slots["__file__"] = Const(str(module.source.path))
    machine.budget.steps = _STEPS_ALONE if machine.options.focus else _STEPS_FOR_A_SCRIPT
    with (
        machine.inside(machine.frame),
        machine.under(Context(assumed=machine.options.assumes_defaults)),
    ):
        for statement in module.source.module.body:
            machine.budget.steps = max(machine.budget.steps, _STEPS_FOR_A_STATEMENT_AFTER_THAT)
            machine.execute((statement,))
        _run_postponed(machine)


def steps_taken(machine: MindSporeMachine) -> int:
    """By `run_script`, roughly: each import has a budget of its own."""
    return _STEPS_FOR_A_SCRIPT - machine.budget.steps + _STEPS_ALONE


def run_definitions_alone(machine: MindSporeMachine) -> None:
    """Library code has no caller here, and a script may leave some of its own unused."""
    modules.forget_what_callers_may_change(machine, machine.main)
    _run_defined(machine, set(), set(), 0)
    if machine.options.focus is None:
        machine.emit(ModuleEvaluated(machine.main))


def _run_postponed(machine: MindSporeMachine) -> None:
    postponed, machine.coverage.postponed = machine.coverage.postponed, []
    for work in postponed:
        machine.budget.steps = max(machine.budget.steps, _STEPS_ALONE)
        work()


def _run_defined(
    machine: MindSporeMachine, seen: set[int], costly: set[frozenset[str]], depth: int
) -> None:
    defined, machine.coverage.defined = machine.coverage.defined, []
    for definition in defined:
        is_wanted = depth <= _MAX_NESTED_DEFINITIONS and machine.options.is_in_focus(
            definition.node
        )
        if definition.node.start in seen or not is_wanted:
            continue
        seen.add(definition.node.start)
        run: Callable[[bool], object]
        if isinstance(definition, Class):
            machine.emit(ClassEvaluated(definition))
            run = partial(_run_class, machine, definition)
            entries = [signature_of(definition.slots.get(n)) for n in ("__init__", "construct")]
        elif depth and definition.site in machine.coverage.called:
            continue
        else:
            run = partial(_run_function, machine, Signature(definition, ()), costly)
            entries = [Signature(definition, ())]
        if _is_checked(machine, definition):
            continue
        can_assume = any(entry and has_hints(entry.function) for entry in entries)
        for assumed in (False, True) if can_assume else (False,):
            site = Site(machine.main.source, definition.node)
            # A nested definition inherits what its enclosing call assumed.
            context = Context(
                alone=site,
                assumed=assumed or machine.context.assumed or depth > 0,
                release_guarded=definition in machine.coverage.defined_under_guard,
            )
            junction = Junction(machine.heap)
            machine.gradients.barriers.clear()
            lost_before = dict(machine.lost_writes)
            _forget_what_is_rebound_after(machine, definition)
            with machine.under(context):
                run(assumed)
                _run_postponed(machine)
                _run_defined(machine, seen, costly, depth + 1)
            junction.abandon()
            machine.lost_writes = lost_before


def _is_checked(machine: MindSporeMachine, definition: Class | Function) -> bool:
    """Whether the script has been through all of it, knowing no less than would be known alone."""
    coverage = machine.coverage
    functions = [definition] if isinstance(definition, Function) else []
    if isinstance(definition, Class):
        mro = (definition, *definition.mro)
        construct = attributes.class_attribute(machine, mro, "construct")
        if not isinstance(construct, Function) or input_comment(construct):
            return False
        functions = [construct, *coverage.methods.get(definition, ())]
    return all(function.site in coverage.called for function in functions) and all(
        statement in coverage.checked
        for function in functions
        for top in function.body
        for statement in tree.walk_statements(top)
        if isinstance(statement, tree.Stmt)
    )


def _forget_what_is_rebound_after(machine: MindSporeMachine, definition: Class | Function) -> None:
    """A notebook uses `net` for many things, and the last need not be what a definition meant."""
    module = machine.main
    for name, (*earlier, last) in module.source.index.top.rebound.items():
        if any(binding.by is definition.node for binding in earlier):
            machine.heap.write(module, name, definition)
        elif last.by.start > definition.node.end:
            machine.heap.write(module, name, UNKNOWN)


def _run_function(
    machine: MindSporeMachine, signature: Signature, costly: set[frozenset[str]], assumed: bool
) -> None:
    """A model zoo has many factories that call the same things. One of them is followed fully."""
    function = signature.function
    is_variant = bool(costly) and _callees(function) in costly
    if assumed and is_variant:
        return
    budget = machine.budget.steps = _STEPS_FOR_A_VARIANT if is_variant else _STEPS_ALONE
    call = arguments_for(signature, function.site, assumed)
    named = function.module.slots.get(function.name)
    decorated = signature_of(named)
    if (
        not signature.bound
        and decorated
        and decorated.function is function
        and named is not function
    ):
        machine.call(named or UNKNOWN, call)
    else:
        calls.run_function(
            machine, function, call.with_first(*signature.bound), even_if_it_suspends=True
        )
    if budget - machine.budget.steps > _STEPS_ALONE // 4:
        costly.add(_callees(function))


def _callees(function: Function) -> frozenset[str]:
    nodes = (call.function for call in function.index.calls)
    return frozenset(filter(None, map(tree.dotted_name, nodes)))


def _run_class(machine: MindSporeMachine, definition: Class, assumed: bool) -> None:
    steps = machine.budget.steps = _STEPS_IN_FOCUS if machine.options.focus else _STEPS_ALONE
    site = Site(machine.main.source, definition.node.name)
    mro = (definition, *definition.mro)
    initialiser = signature_of(attributes.class_attribute(machine, mro, "__init__"), (UNKNOWN,))
    called: set[Site] = set()
    machine.coverage.called = called
    instance = calls.instantiate(machine, mro, arguments_for(initialiser, site, assumed))
    if not isinstance(instance, Instance):
        instance = Instance(mro, site)
        instance.slots[OPEN] = NONE
    # A method that `__init__` replaces may be no more than the source of another.
    methods = machine.coverage.methods.get(definition, [])
    methods = [each for each in methods if not isinstance(instance.slots.get(each.name), Unknown)]
    _forget_what_other_methods_set(machine, instance, methods, called)
    if instance.is_a(CELL) or instance.is_a(PRIMITIVE):
        machine.budget.steps = steps
        construct = signature_of(attributes.method_of(machine, instance, "construct"))
        machine.call(instance, cell_inputs(machine, instance, construct, site, assumed))
    for method in methods if not assumed else ():
        if method.site not in called and machine.options.is_in_focus(method.node):
            _run_method(machine, instance, method)


def _run_method(machine: MindSporeMachine, instance: Instance, method: Function) -> None:
    machine.budget.steps = _STEPS_ALONE // 4
    held = method.owner.slots.get(method.name) if method.owner else None
    junction = Junction(machine.heap)
    call = arguments_for(None, method.site, assumed=False)
    if isinstance(held, Native) and signature_of(held):
        machine.call(Bound(held, instance), call)
    else:
        is_plain = not isinstance(held, Descriptor) or held.kind == "property"
        receiver = instance if is_plain else UNKNOWN
        calls.run_function(machine, method, call.with_first(receiver), even_if_it_suspends=True)
    junction.abandon()


def _forget_what_other_methods_set(
    machine: MindSporeMachine, instance: Instance, methods: list[Function], ran: set[Site]
) -> None:
    """A user may call a setter at any time. What `construct` itself reaches is no setter."""
    by_name = {method.name: method for method in methods}
    reached = {
        name
        for name, m in by_name.items()
        if name in ("construct", "bprop") or isinstance(m.owner and m.owner.slots.get(name), Native)
    }
    others = [each for each in methods if each.name not in reached and each.site not in ran]
    pending = list(reached) if others else []
    while pending:
        caller = by_name[pending.pop()]
        scopes = caller.module.source.index.scopes(caller.index)
        callees = (call.function for scope in scopes for call in scope.calls)
        mentioned = {each.name for each in callees if isinstance(each, tree.Attribute)}
        pending += (mentioned & by_name.keys()) - reached
        reached.update(pending)
    for method in others:
        if method.name in reached:
            continue
        for statement in (s for top in method.body for s in tree.walk_statements(top)):
            for target in targets_of(statement):
                if isinstance(target, tree.Attribute) and not is_parameter(
                    instance.slots.get(target.name)
                ):
                    machine.heap.write(instance, target.name, UNKNOWN)
