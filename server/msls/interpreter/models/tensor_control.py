"""Branches and loops on a tensor's value, which a graph must compile every way."""

from __future__ import annotations

from functools import partial

from msls.interpreter.facts.graph import BranchesJoined, LoopRepeated
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.branching import explore
from msls.interpreter.python.rounds import Rounds
from msls.knowledge.effects import Mode
from msls.syntax import tree
from msls.values.base import Mark, Value
from msls.values.tensors import Role, Tensor


def _is_tensor_test(machine: MindSporeMachine, test: Value) -> bool:
    """Whether a graph cannot decide this condition while it is compiled."""
    if machine.context.mode is Mode.PYNATIVE or not isinstance(test, Tensor):
        return False
    return bool(test.marks & Mark.GRAPH_INPUT) or test.role is Role.PARAMETER


def _is_tensor_loop(machine: MindSporeMachine, test: Value) -> bool:
    """Unlike `if`, `while` is not decided while compiling even where the tensor is a constant."""
    is_tensor = isinstance(test, Tensor) and test.role is not Role.NUMPY
    return is_tensor and machine.context.may_be_compiled


def note_alternatives(
    machine: MindSporeMachine, node: tree.Conditional, test: Value, values: list[Value]
) -> None:
    if _is_tensor_test(machine, test):
        machine.emit(BranchesJoined(machine.site(node.test), machine.site(node), None, *values))


def execute_if(machine: MindSporeMachine, node: tree.If, test: Value) -> bool | None:
    if not _is_tensor_test(machine, test):
        return None
    frame, site = machine.frame, machine.site(node.test)
    frame.run_time_tests.append(site)
    ends: list[dict[str, Value]] = []

    def run(block: tree.Block) -> bool:
        reaches_end = machine.execute(block)
        if reaches_end:
            ends.append(frame.scope.attributes)
        return reaches_end

    goes_on = explore(machine, test, [partial(run, node.body), partial(run, node.otherwise)])
    for name, first in ends[0].items() if len(ends) == 2 else ():
        second = ends[1].get(name, first)
        if second is not first:
            machine.emit(BranchesJoined(site, machine.site(node), name, first, second))
    return goes_on


def follow_while(machine: MindSporeMachine, node: tree.While, test: Value, rounds: Rounds) -> bool:
    """Two exact rounds show what changes; then one stands for all the rest."""
    if not _is_tensor_loop(machine, test):
        return False
    frame, site = machine.frame, machine.site(node.test)
    frame.run_time_tests.append(site)
    frame.run_time_loops.append(site)
    states = [frame.scope.attributes]
    while rounds.goes_on and len(states) < 3:
        rounds.run()
        states.append(frame.scope.attributes)
    for name, value in states[0].items() if rounds.goes_on else ():
        values = (value, states[1].get(name, value), states[2].get(name, value))
        if values[1] is not value:
            machine.emit(LoopRepeated(site, machine.site(node), name, values))
    rounds.run_any()
    frame.run_time_loops.pop()
    return True
