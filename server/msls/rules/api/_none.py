"""Whether a None is the value, or only holds the place of one that other code will put there."""

from __future__ import annotations

from msls.fixes.statements import enclosing, scope_at
from msls.rules.common.variables import held_by
from msls.rules.report import Report
from msls.syntax import tree
from msls.values.base import Site, Unknown, Value
from msls.values.objects import OPEN, Instance


def is_surely_none(value: Value, written: Site, report: Report) -> bool:
    """`written` is the expression that gave it."""
    # A function that ends without a `return` gives a None with no origin.
    if value.origin is None or _is_returned(value.origin):
        return any(_is_final(call, report) for call in _calls_that_give(written))
    # The bias of a layer that was made without one.
    if isinstance(value.origin.node, tree.Call):
        return isinstance(written.node, tree.Attribute) and not report.context.assumed
    is_open = report.context.assumed or report.context.alone
    return not is_open and _is_never_replaced(written, report)


def _is_returned(origin: Site) -> bool:
    is_literal = isinstance(origin.node, tree.Constant)
    return is_literal and any(isinstance(node, tree.Return) for node in enclosing(origin))


def _calls_that_give(written: Site) -> list[tree.Call]:
    node = written.node
    bindings = scope_at(written).bindings.get(node.id, ()) if isinstance(node, tree.Name) else ()
    earlier = [each.value for each in bindings if each.by.end <= node.start]
    return [each for each in (node, *earlier[-1:]) if isinstance(each, tree.Call)]


def _is_final(call: tree.Call, report: Report) -> bool:
    """A class that is evaluated alone may leave a method to its subclasses."""
    callee = held_by(call.function, report.query.frame.scope)
    return not (report.context.alone and isinstance(callee, Unknown))


def _is_never_replaced(written: Site, report: Report) -> bool:
    node, query = written.node, report.query
    if isinstance(node, tree.Attribute):
        owner = held_by(node.value, query.frame.scope)
        sources = {written.source, query.main.source}
        writes = sum(len(each.index.attribute_writes(node.name)) for each in sources)
        return isinstance(owner, Instance) and OPEN not in owner.slots and writes == 1
    bindings = scope_at(written).bindings.get(node.id, ()) if isinstance(node, tree.Name) else ()
    return len(bindings) == 1 and isinstance(bindings[0].by, tree.Parameter)
