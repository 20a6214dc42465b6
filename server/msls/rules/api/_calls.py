"""Questions about a call that several rules ask."""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Symbol
from msls.rules.report import Report
from msls.values.base import Value
from msls.values.objects import External, Instance, content_of, items_of
from msls.values.plain import Const, Scalar
from msls.values.tensors import Role, Tensor


def _is_data(value: Value) -> bool:
    tensors = items_of(value) or (value,)
    return all(isinstance(each, Tensor) and each.role is not Role.NUMPY for each in tensors)


def may_be_taken_for_function(symbol: Symbol) -> bool:
    """Whether it is a Primitive or a layer whose constructor has no place for data."""
    if symbol.kind not in ("primitive", "cell") or not symbol.overloads:
        return False
    if symbol.parameters:
        return isinstance(symbol.parameters[0].default, (int, float, str, tuple))
    return not symbol.overloads[0].any_positional


def is_used_as_function(fact: BuiltinCalled, report: Report) -> bool:
    """Whether a built-in Primitive or layer is made with what its instance should be given."""
    made, call = fact.receiver, fact.call
    first = call.positional[0] if call.positional else None
    if first is None or isinstance(first, (Const, Scalar)):
        return False
    is_built_in = isinstance(made, Instance) and isinstance(made.mro[0], External)
    symbol = report.query.api.symbol(fact.name) if is_built_in else None
    if symbol is None or not may_be_taken_for_function(symbol):
        return False
    return _is_data(first) or not (symbol.parameters or content_of(first))
