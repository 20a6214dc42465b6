"""Reading what a backward function returns."""

from __future__ import annotations

from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.gradients import BackwardEvaluated
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Unknown, Value
from msls.values.objects import DictValue, items_of
from msls.values.plain import TupleValue, scalar_kind
from msls.values.tensors import Role, Tensor

GRADIENT_TAKEN = Text("the gradient is taken here", "在此处求梯度")


def is_bare(returned: Returned) -> bool:
    """Whether a backward function returns one tensor or number, in no tuple."""
    value = returned.value
    if isinstance(value, Tensor):
        return value.role is not Role.NUMPY
    if isinstance(value, Unknown):
        return returned.site is not None and _is_arithmetic(returned.site.node)
    return scalar_kind(value) in ("int", "float")


def _is_arithmetic(node: tree.Node) -> bool:
    """Whether no tuple could come of this expression."""
    if not isinstance(node, tree.Binary):
        return isinstance(node, tree.Unary)
    operands = (node.left, node.right)
    if node.operator == "+":
        return any(map(_is_arithmetic, operands))
    return not any(isinstance(n, tree.Display) for operand in operands for n in tree.walk(operand))


def has_weight_part(returned: Returned) -> bool:
    """Whether it has the form `(input gradients), weight gradients`."""
    items = items_of(returned.value) or ()
    return (
        len(items) == 2
        and isinstance(items[0], TupleValue)
        and isinstance(items[1], (DictValue, TupleValue))
    )


def input_gradients(fact: BackwardEvaluated, returned: Returned) -> tuple[Value, ...] | None:
    if is_bare(returned):
        return (returned.value,)
    takes_tuples = any(isinstance(value, TupleValue) for value in fact.inputs or ())
    return None if has_weight_part(returned) or takes_tuples else items_of(returned.value)
