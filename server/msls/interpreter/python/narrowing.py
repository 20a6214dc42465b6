"""Behind `isinstance(layer, Class)`, an unknown `layer` is taken for an instance of that class."""

from __future__ import annotations

from msls.interpreter.python import names
from msls.interpreter.python.definitions import mro_of
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.values.base import Unknown
from msls.values.objects import OPEN, External, Instance
from msls.values.plain import NONE


def assume(machine: Machine, node: tree.If) -> None:
    """Of several classes, the first. The other branch keeps the variable Unknown for the join."""
    test = node.test
    while isinstance(test, tree.Boolean) and test.operator == "and":
        test = test.left
    if not _is_test_of_class(test) or not isinstance(test, tree.Call) or len(test.arguments) != 2:
        return
    subject, written = (argument.value for argument in test.arguments)
    written = written.items[0] if isinstance(written, tree.Display) and written.items else written
    slots = machine.frame.scope.slots
    if not isinstance(subject, tree.Name) or type(slots.get(subject.id)) is not Unknown:
        return
    kind = machine.evaluate(written) if tree.dotted_name(written) else None
    if not isinstance(kind, External) or not machine.is_worth_assuming(kind.name):
        return
    # It may be of a subclass, which a further test would ask for.
    parts = (part for each in (node.test, *node.body) for part in tree.walk(each))
    if not any(_is_test_of_class(part) and part is not test for part in parts):
        instance = Instance(mro_of(machine, kind), machine.site(written))
        instance.slots[OPEN] = NONE
        names.bind(machine, subject.id, instance)


def _is_test_of_class(node: tree.Node) -> bool:
    return isinstance(node, tree.Call) and tree.dotted_name(node.function) == "isinstance"
