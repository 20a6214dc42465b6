"""The form of a call, as the table of operator support names it."""

from __future__ import annotations

from msls.knowledge.operator_support import call_form
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import ListValue
from msls.values.plain import DType, TupleValue, is_none, scalar_kind
from msls.values.tensors import Role, Tensor


def _kind(value: Value) -> str:
    if isinstance(value, Tensor):
        return "ndarray" if value.role is Role.NUMPY else "Tensor"
    if isinstance(value, (TupleValue, ListValue)):
        return "list" if isinstance(value, ListValue) else "tuple"
    if isinstance(value, DType):
        return "dtype"
    return "None" if is_none(value) else scalar_kind(value) or "?"


def form_of(call: Call) -> str | None:
    return call_form(map(_kind, call.positional), call.keywords) if call.is_complete else None
