"""Compound statements: branches, `with` and `try`."""

from __future__ import annotations

from functools import partial

from msls.interpreter.python import attributes, expressions, names, narrowing, targets
from msls.interpreter.python.branching import explore
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.values.arguments import made_up_call
from msls.values.base import UNKNOWN, Mark
from msls.values.objects import Class, Instance
from msls.values.settings import OpenFile

_EXPECTS_AN_EXCEPTION = ("raises", "assertRaises", "assertRaisesRegex", "suppress")
_USUAL_ERRORS = frozenset(
    "BaseException Exception TypeError ValueError RuntimeError AttributeError IndexError".split()
)
_A_NAME_IS_MISSING = ("ImportError", "ModuleNotFoundError", "AttributeError")
_ANYTHING = ("Exception", "BaseException")
# A `try` this short that catches anything asks whether something works.
_MAX_PROBE = 2


def execute_if(machine: Machine, node: tree.If) -> bool:
    holds, test = expressions.truth(machine, node.test)
    if holds is None and (goes_on := machine.execute_run_time_if(node, test)) is not None:
        return goes_on
    machine.frame.decisions.setdefault(node, set()).add(holds)
    if holds is not None:
        return machine.execute(node.body if holds else node.otherwise)
    branches = [partial(_execute_then, machine, node), partial(machine.execute, node.otherwise)]
    return explore(machine, test, branches)


def _execute_then(machine: Machine, node: tree.If) -> bool:
    narrowing.assume(machine, node)
    return machine.execute(node.body)


def execute_match(machine: Machine, node: tree.Match) -> bool:
    def run(case: tree.Case) -> bool:
        for name in case.names:
            names.bind(machine, name, UNKNOWN)
        return machine.execute(case.body)

    subject = machine.evaluate(node.subject)
    return explore(machine, subject, [*(partial(run, case) for case in node.cases), lambda: True])


def execute_with(machine: Machine, node: tree.With) -> bool:
    expects = False
    for item in node.items:
        manager = machine.evaluate(item.manager)
        entered = manager if isinstance(manager, OpenFile) else UNKNOWN
        if isinstance(manager, Instance) and isinstance(manager.mro[0], Class):
            enter = attributes.method_of(machine, manager, "__enter__") or UNKNOWN
            machine.call(enter, made_up_call(machine.site(item.manager), complete=True))
        if item.target is not None:
            targets.assign(machine, item.target, entered)
        if isinstance(item.manager, tree.Call):
            expects |= _last_name(item.manager.function) in _EXPECTS_AN_EXCEPTION
    if not expects:
        return machine.execute(node.body)
    with machine.under(machine.context._replace(caught=True)):
        return explore(machine, UNKNOWN, [partial(machine.execute, node.body), lambda: True])


def execute_try(machine: Machine, node: tree.Try) -> bool:
    imports = {machine.import_works(statement) for statement in node.body}
    kinds = {kind for handler in node.handlers for kind in _caught_by(handler)}
    has_import = any(isinstance(each, (tree.Import, tree.ImportFrom)) for each in node.body)
    is_probe = not kinds.isdisjoint(_A_NAME_IS_MISSING) or (
        (has_import or len(node.body) <= _MAX_PROBE) and not kinds.isdisjoint(_ANYTHING)
    )

    def attempt() -> bool:
        context = machine.context
        context = context._replace(release_guarded=context.release_guarded or is_probe)
        caught = context.caught or any(map(_swallows_errors, node.handlers))
        with machine.under(context._replace(caught=caught)):
            reaches_end = machine.execute(node.body)
        with machine.under(context):
            return reaches_end and machine.execute(node.otherwise)

    def handle(handler: tree.Handler) -> bool:
        targets.forget_assigned(machine, node.body)
        if handler.target is not None:
            targets.assign(machine, handler.target, UNKNOWN)
        # A fallback is often there for another release.
        with machine.under(machine.context._replace(release_guarded=True)):
            return machine.execute(handler.body)

    attempts = [] if is_probe and False in imports else [attempt]
    handlers = [] if imports == {True} else [partial(handle, each) for each in node.handlers]
    goes_on = explore(machine, UNKNOWN, [*attempts, *handlers], Mark.RELEASE if is_probe else 0)
    return machine.execute(node.cleanup) and goes_on


def _caught_by(handler: tree.Handler) -> set[str | None]:
    caught = handler.caught
    kinds = caught.items if isinstance(caught, tree.Display) else [caught]
    return {_last_name(kind) if kind else "BaseException" for kind in kinds}


def _last_name(node: tree.Expr) -> str | None:
    if isinstance(node, tree.Attribute):
        return node.name
    return node.id if isinstance(node, tree.Name) else None


def _swallows_errors(handler: tree.Handler) -> bool:
    """Whether the program goes on after an error of the kinds that a library raises."""
    if _caught_by(handler).isdisjoint(_USUAL_ERRORS):
        return False
    last = handler.body[-1]
    call = last.value if isinstance(last, tree.Evaluate) else None
    exits = isinstance(call, tree.Call) and _last_name(call.function) in ("exit", "_exit")
    return not (exits or isinstance(last, tree.Raise))
