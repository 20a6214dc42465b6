"""Questions about a call that several rules ask."""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.rules.report import Report
from msls.values.base import Value
from msls.values.objects import External, Instance, content_of, items_of
from msls.values.plain import Const, Scalar
from msls.values.tensors import Role, Tensor


def _is_data(value: Value) -> bool:
    tensors = items_of(value) or (value,)
    return all(isinstance(each, Tensor) and each.role is not Role.NUMPY for each in tensors)


def is_used_as_function(fact: BuiltinCalled, report: Report) -> bool:
    """Whether a built-in Primitive or layer is made with what its instance should be given."""
    made, call = fact.receiver, fact.call
    first = call.positional[0] if call.positional else None
    if first is None or isinstance(first, (Const, Scalar)):
        return False
    is_built_in = isinstance(made, Instance) and isinstance(made.mro[0], External)
    symbol = report.query.api.symbol(fact.name) if is_built_in else None
    if symbol is None or symbol.kind not in ("primitive", "cell") or not symbol.overloads:
        return False
    if symbol.parameters:
        return isinstance(symbol.parameters[0].default, (int, str, tuple)) and _is_data(first)
    is_setting = content_of(first) and not _is_data(first)
    return not symbol.overloads[0].any_positional and not is_setting
