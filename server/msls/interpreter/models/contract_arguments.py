"""A value in the terms of a contract."""

from __future__ import annotations

from collections.abc import Hashable

from msls.interpreter.state.layers import builtin_name
from msls.knowledge.api import CELL, Api
from msls.knowledge.contracts.clauses import NOT_KNOWN, Argument
from msls.knowledge.dtypes import DTYPE_NAMES
from msls.values.base import Value
from msls.values.objects import Class, External, Instance, ListValue, derives_from, items_of
from msls.values.plain import Const, DType, Scalar, TupleValue
from msls.values.tensors import Role, Tensor

_NUMPY_DTYPES = {name for name in DTYPE_NAMES if name.startswith("numpy.")}
_KINDS = {type(None): "None", bool: "bool", int: "int", float: "float", str: "str"}


def kind_of(value: Value, api: Api) -> str:
    if isinstance(value, Const):
        return _KINDS.get(type(value.value), "")
    if isinstance(value, Tensor):
        # Without axes, it may be one of NumPy's scalars, which pass for numbers.
        return "Tensor" if value.role is not Role.NUMPY else "ndarray" if value.shape else ""
    if isinstance(value, Scalar):
        return value.kind
    if isinstance(value, (TupleValue, ListValue)):
        return "list" if isinstance(value, ListValue) else "tuple"
    if isinstance(value, Instance):
        return "Cell" if value.is_a(CELL) and _is_only_a_cell(value) else ""
    if isinstance(value, External) and value.name in _NUMPY_DTYPES:
        return "numpy.dtype"
    if isinstance(value, External) and (symbol := api.symbol(value.name)):
        return {"dtype": "dtype", "cell": "class"}.get(symbol.kind, "")
    if isinstance(value, Class):
        return "class" if derives_from(value.mro, CELL) else ""
    if isinstance(value, DType):
        return "numpy.dtype" if value.from_numpy else "dtype"
    return ""


def _is_only_a_cell(cell: Instance) -> bool:
    """The probe was a plain layer. A container can also be iterated over and indexed."""
    return not builtin_name(cell).endswith(("CellList", "SequentialCell", "CellDict"))


def described(value: Value, api: Api, is_item: bool = False) -> Argument:
    kind = kind_of(value, api)
    if isinstance(value, Const):
        return Argument(kind, value.value)
    if isinstance(value, Tensor):
        return Argument(kind, ..., value.shape, value.dtype) if kind else NOT_KNOWN
    if kind.endswith("dtype"):
        name = value.name if isinstance(value, (DType, External)) else None
        return Argument(kind, DTYPE_NAMES.get(name or "", name) or ...)
    if not is_item and (items := items_of(value)) is not None:
        return Argument(kind, items=tuple(described(item, api, True) for item in items))
    return Argument(kind)


def looks_of(value: Value, api: Api, is_item: bool = False) -> Hashable:
    """All of `described` that a clause about one argument can depend on, and quicker to make."""
    if isinstance(value, Const):
        return type(value.value), value.value
    if isinstance(value, Tensor):
        return value.role, value.shape and len(value.shape), value.dtype
    if not is_item and (items := items_of(value)) is not None:
        return type(value), *[looks_of(item, api, True) for item in items]
    return described(value, api, True)
