"""Branches and loops on a tensor's value, which a graph must compile every way."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msls.interpreter.branching import explore
from msls.interpreter.graph_facts import BranchesJoined, LoopRepeated
from msls.interpreter.rounds import Rounds
from msls.syntax import tree
from msls.values.base import Value

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine


def execute_if(machine: Machine, node: tree.If, test: Value) -> bool:
    frame, site = machine.frame, machine.site(node.test)
    frame.tensor_tests.append(site)
    ends: list[dict[str, Value]] = []

    def run(block: tree.Block) -> bool:
        reaches_end = machine.execute(block)
        if reaches_end:
            ends.append(dict(frame.scope.slots))
        return reaches_end

    goes_on = explore(machine, test, [partial(run, node.body), partial(run, node.otherwise)])
    for name, first in ends[0].items() if len(ends) == 2 else ():
        second = ends[1].get(name, first)
        if second is not first:
            machine.notice(BranchesJoined(site, machine.site(node), name, first, second))
    return goes_on


def follow_while(machine: Machine, node: tree.While, rounds: Rounds) -> None:
    """Two exact rounds show what changes; then one stands for all the rest."""
    frame, site = machine.frame, machine.site(node.test)
    frame.tensor_tests.append(site)
    frame.tensor_loops.append(site)
    states = [dict(frame.scope.slots)]
    while rounds.goes_on and len(states) < 3:
        rounds.run()
        states.append(dict(frame.scope.slots))
    for name, value in states[0].items() if rounds.goes_on else ():
        values = (value, states[1].get(name, value), states[2].get(name, value))
        if values[1] is not value:
            machine.notice(LoopRepeated(site, machine.site(node), name, values))
    rounds.run_any()
    frame.tensor_loops.pop()
