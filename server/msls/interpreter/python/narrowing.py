"""What a test that was not decided says of an unknown variable, in the branch behind it."""

from __future__ import annotations

from msls.interpreter.python import names
from msls.interpreter.python.definitions import mro_of
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.values.base import Unknown
from msls.values.objects import OPEN, External, Instance
from msls.values.plain import NONE, Const, Scalar


def assume(machine: Machine, node: tree.If) -> None:
    """The other branch keeps the variable Unknown for the join."""
    test = node.test
    while isinstance(test, tree.Boolean) and test.operator == "and":
        test = test.left
    if isinstance(test, tree.Compare) and test.operators == ("==",):
        _assume_word(machine, *test.operands)
    elif isinstance(test, tree.Call) and _is_test_of_class(test) and len(test.arguments) == 2:
        _assume_class(machine, node, test)


def _assume_word(machine: Machine, subject: tree.Expr, word: tree.Expr) -> None:
    """Behind `kind == "cifar"`, a second test of `kind` is decided."""
    if not (isinstance(subject, tree.Name) and isinstance(word, tree.Constant)):
        return
    held = machine.frame.scope.slots.get(subject.id)
    is_open = type(held) is Unknown or (isinstance(held, Scalar) and held.kind == "str")
    if isinstance(word.value, str) and is_open and held is not None and not held.marks:
        names.bind(machine, subject.id, Const(word.value, machine.site(word)))


def _assume_class(machine: Machine, node: tree.If, test: tree.Call) -> None:
    """Behind `isinstance(layer, Class)`, it is taken for an instance. Of several, the first."""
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
