"""Ties Python's semantics together."""

from __future__ import annotations

from msls.interpreter.python import attributes, calls, names
from msls.interpreter.python.expressions import EVALUATORS
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.statements import EXECUTORS
from msls.syntax import tree
from msls.values.base import Value
from msls.values.objects import Function, Pending


class PythonMachine(Machine):
    def evaluate(self, node: tree.Expr) -> Value:
        if type(node) is not tree.Name:
            return EVALUATORS[type(node)](self, node)
        value = self.frame.scope.slots.get(node.id)
        if value is None or type(value) is Pending or type(value) is Function:
            return names.lookup(self, node.id)
        return value

    def execute(self, block: tree.Block) -> bool:
        frame, budget = self.frame, self.budget
        for statement in block:
            budget.steps -= 1
            frame.executed.add(statement)
            frame.running, frame.is_raising = statement, False
            if not EXECUTORS[type(statement)](self, statement):
                return False
        return True

    call = calls.call_value
    attribute = attributes.read_attribute
