"""Tells a loss with extra outputs from several outputs that are all meant for the gradient."""

from __future__ import annotations

from msls.fixes.statements import enclosing, scope_at
from msls.interpreter.facts.gradients import Differentiated
from msls.interpreter.query import Query
from msls.knowledge.api import CELL
from msls.rules.bprop._flow import assigned, binding_of, parameters_behind, sources_of
from msls.rules.common.variables import held_by
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex
from msls.values.base import Mark, Unknown, Value
from msls.values.objects import Instance
from msls.values.plain import TupleValue
from msls.values.signatures import Signature, signature_of
from msls.values.tensors import Tensor

_TO_SCALAR = ("mean", "sum")


def has_extra_outputs(fact: Differentiated, query: Query) -> bool:
    """Whether the first output is a loss, and another adds to the gradient but is no objective."""
    values = fact.output.items if isinstance(fact.output, TupleValue) else None
    if values is None or len(values) < 2 or _rank(values[0]):
        return False
    scope, written = _as_written(fact.output, len(values))
    if _rank(values[0]) is None and not _is_used_as_loss(fact, scope, written):
        return False
    behind_loss = sources_of(scope, written[0]) if written else set()
    ignored = _ignored_outputs(fact, len(values))
    for place, value in enumerate(values[1:], 1):
        binding = binding_of(scope, written[place]) if written else None
        feeds_loss = binding in behind_loss
        has_gradient = value.marks & (Mark.DIFFERENTIATED_INPUT | Mark.WEIGHT) or (
            isinstance(value, Unknown)
            and binding
            and feeds_loss
            and _calls_a_network(assigned(binding), scope, fact, query)
        )
        if has_gradient and (feeds_loss or _rank(value) or place in ignored):
            return True
    return False


def _rank(value: Value) -> int | None:
    return len(value.shape) if isinstance(value, Tensor) and value.shape is not None else None


def _as_written(output: Value, count: int) -> tuple[ScopeIndex, tuple[tree.Expr, ...]]:
    site = output.origin
    if site is None or not isinstance(site.node, tree.Display) or len(site.node.items) != count:
        return ScopeIndex(None, ()), ()
    return scope_at(site), site.node.items


def _is_used_as_loss(
    fact: Differentiated, scope: ScopeIndex, written: tuple[tree.Expr, ...]
) -> bool:
    """The first output trains weights, is reduced whole, or holds another against a label."""
    if fact.request.takes_sens or not written:
        return False
    binding = binding_of(scope, written[0])
    made = (binding and binding.value) or written[0]
    if fact.request.weights is not None or not isinstance(made, tree.Call):
        return fact.request.weights is not None
    if isinstance(made.function, tree.Attribute) and not made.arguments:
        return made.function.name in _TO_SCALAR
    behind_others = set().union(*(parameters_behind(scope, each) for each in written[1:]))
    return len(made.arguments) > 1 and bool(
        parameters_behind(scope, made.arguments[1]) - behind_others
    )


def _ignored_outputs(fact: Differentiated, count: int) -> list[int]:
    """Those that the caller unpacks and never reads, while it does read the first."""
    site = fact.call.site
    statement = next(iter(enclosing(site)[-2:]), None)
    if fact.request.api != "value_and_grad" or not isinstance(statement, tree.Assign):
        return []
    pair = statement.targets[0]
    outputs = pair.items[0] if isinstance(pair, tree.Display) and pair.items else None
    if not isinstance(outputs, tree.Display) or len(outputs.items) != count:
        return []
    scope, index = scope_at(site), site.source.index
    unread = [
        place
        for place, target in enumerate(outputs.items)
        if isinstance(target, tree.Name) and not index.references(target.id, scope)
    ]
    return [] if 0 in unread else unread


def _calls_a_network(
    node: tree.Expr | None, scope: ScopeIndex, fact: Differentiated, query: Query
) -> bool:
    """Nothing is known of a network that is handed in, so its output has no marks."""
    while isinstance(node, tree.Subscript):
        node = node.value
    forward = _forward(fact.request.function, query)
    if not isinstance(node, tree.Call) or forward is None or forward.function.index is not scope:
        return False
    bound = dict(zip((each.name for each in forward.function.positional), forward.bound))
    named = node.function
    root = named.value if isinstance(named, tree.Attribute) else named
    if not isinstance(root, tree.Name):
        return False
    if scope.is_local(root.id) and root.id not in bound:
        return root is named and isinstance(scope.bindings[root.id][-1].by, tree.Parameter)
    callee: Value | None = bound.get(root.id) or held_by(root, forward.function.closure)
    if isinstance(named, tree.Attribute) and not isinstance(callee, Unknown):
        callee = callee.slots.get(named.name) if isinstance(callee, Instance) else None
    return isinstance(callee, Unknown) or (isinstance(callee, Instance) and callee.is_a(CELL))


def _forward(function: Value, query: Query) -> Signature | None:
    if isinstance(function, Instance):
        return signature_of(query.method_of(function, "construct"))
    return signature_of(function)
