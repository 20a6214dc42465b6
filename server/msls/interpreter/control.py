"""Compound statements: branches, loops, `with` and `try`."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from msls.interpreter import containers, expressions, names, targets, tensor_control
from msls.interpreter.api_use import import_works
from msls.interpreter.branching import explore, is_tensor_loop, is_tensor_test, unrolled
from msls.interpreter.context import Loop, Rounds
from msls.interpreter.facts import LoopedOverDynamicSize
from msls.interpreter.records import OpenFile
from msls.syntax import tree
from msls.values.base import UNKNOWN, Mark
from msls.values.dimensions import Polynomial
from msls.values.heap import Junction
from msls.values.plain import Lazy

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

_MAX_WHILE_ROUNDS = 64
_EXPECTS_AN_EXCEPTION = ("raises", "assertRaises", "assertRaisesRegex", "suppress")
_WHAT_MINDSPORE_RAISES = frozenset(
    "BaseException Exception TypeError ValueError RuntimeError AttributeError IndexError".split()
)
_A_NAME_IS_MISSING = ("ImportError", "ModuleNotFoundError", "AttributeError")
_ANYTHING = ("Exception", "BaseException")
# A `try` this short that catches anything asks whether something works.
_MAX_PROBE = 2


def execute_if(machine: Machine, node: tree.If) -> bool:
    holds, test = expressions.truth(machine, node.test)
    if holds is None and is_tensor_test(machine, test):
        return tensor_control.execute_if(machine, node, test)
    machine.frame.decisions.setdefault(node, set()).add(holds)
    if holds is not None:
        return machine.execute(node.body if holds else node.otherwise)
    return explore(
        machine, test, [partial(machine.execute, b) for b in (node.body, node.otherwise)]
    )


def execute_match(machine: Machine, node: tree.Match) -> bool:
    def run(case: tree.Case) -> bool:
        for name in case.names:
            names.bind(machine, name, UNKNOWN)
        return machine.execute(case.body)

    subject = machine.evaluate(node.subject)
    return explore(machine, subject, [*(partial(run, case) for case in node.cases), lambda: True])


def execute_for(machine: Machine, node: tree.For) -> bool:
    iterable = machine.evaluate(node.iterable)
    if isinstance(iterable, Lazy) and isinstance(iterable.count, Polynomial):
        machine.notice(LoopedOverDynamicSize(machine.site(node), iterable.count))
    content = containers.elements(iterable)

    def rounds() -> Rounds:
        known = unrolled(machine, content)
        for element in known or ():
            if machine.steps_left < 0:
                break
            targets.assign(machine, node.target, element)
            yield True
        else:
            if known is not None:
                return
        targets.forget_assigned(machine, node.body)
        targets.assign(machine, node.target, containers.any_element(content))
        yield False

    return _loop(machine, node, rounds())


def execute_while(machine: Machine, node: tree.While) -> bool:
    def rounds() -> Rounds:
        # `while True` ends by a `break`, and one round stands for all.
        for _ in range(0 if isinstance(node.test, tree.Constant) else _MAX_WHILE_ROUNDS):
            holds, test = expressions.truth(machine, node.test)
            if holds is False:
                return
            if is_tensor_loop(machine, test):
                yield from tensor_control.rounds_of_while(machine, node)
                return
            if holds is None or machine.steps_left < 0:
                break
            yield True
        targets.forget_assigned(machine, node.body)
        yield False

    return _loop(machine, node, rounds())


def _loop(machine: Machine, node: tree.For | tree.While, rounds: Rounds) -> bool:
    frame = machine.frame
    frame.forks += 1
    exits = Junction(machine.heap)

    def run_body() -> bool:
        repeats = Junction(machine.heap)
        frame.loops.append(Loop(exits, repeats))
        reaches_end = machine.execute(node.body)
        frame.loops.pop()
        return repeats.close(reaches_end)

    goes_on = True
    with closing(rounds):
        for is_exact in rounds:
            goes_on = (
                run_body() if is_exact else explore(machine, UNKNOWN, [run_body, lambda: True])
            )
            if not goes_on:
                break
    goes_on = goes_on and machine.execute(node.otherwise)
    frame.forks -= 1
    return exits.close(goes_on)


def execute_with(machine: Machine, node: tree.With) -> bool:
    expects = False
    for item in node.items:
        manager = machine.evaluate(item.manager)
        if item.target is not None:
            entered = manager if isinstance(manager, OpenFile) else UNKNOWN
            targets.assign(machine, item.target, entered)
        if isinstance(item.manager, tree.Call):
            expects |= _last_name(item.manager.function) in _EXPECTS_AN_EXCEPTION
    if not expects:
        return machine.execute(node.body)
    with machine.under(machine.context._replace(caught=True)):
        return explore(machine, UNKNOWN, [partial(machine.execute, node.body), lambda: True])


def execute_try(machine: Machine, node: tree.Try) -> bool:
    imports = {import_works(machine, statement) for statement in node.body}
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
    """Whether the program goes on after an error of the kinds that MindSpore raises."""
    if _caught_by(handler).isdisjoint(_WHAT_MINDSPORE_RAISES):
        return False
    last = handler.body[-1]
    call = last.value if isinstance(last, tree.Evaluate) else None
    exits = isinstance(call, tree.Call) and _last_name(call.function) in ("exit", "_exit")
    return not (exits or isinstance(last, tree.Raise))
