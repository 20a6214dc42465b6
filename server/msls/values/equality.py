"""Whether two values are equal, or the same; None where that is not known."""

from __future__ import annotations

from msls.values import dimensions
from msls.values.base import Unknown, Value
from msls.values.constants import NotConstantError, to_python
from msls.values.objects import (
    Class,
    DictValue,
    External,
    Function,
    ListValue,
    Object,
    content_of,
    items_of,
)
from msls.values.plain import Const, DType, Scalar, TupleValue, as_dim, is_none, scalar_kind


def is_same(left: Value, right: Value) -> bool | None:
    if isinstance(left, (Unknown, External)) or isinstance(right, (Unknown, External)):
        return _is_same_external(left, right)
    if is_none(left) or is_none(right):
        return is_none(left) and is_none(right)
    if isinstance(left, Const) and isinstance(right, Const):
        if isinstance(left.value, bool) or isinstance(right.value, bool):
            return left.value is right.value
        return None
    if isinstance(left, Object) and isinstance(right, Object):
        return left is right
    return None


def _is_same_external(left: Value, right: Value) -> bool | None:
    if isinstance(left, External) and isinstance(right, External):
        if left.name == right.name:
            return True
        # MindSpore has several names for one thing, but none for one of Python's.
        has_builtin = any(each.name.startswith("builtins.") for each in (left, right))
        return False if has_builtin and left.is_definition and right.is_definition else None
    for one, other in ((left, right), (right, left)):
        if isinstance(one, External) and one.is_definition:
            return False if is_none(other) or isinstance(other, Class) else None
    return None


def is_equal(left: Value, right: Value) -> bool | None:
    if isinstance(left, DType) and isinstance(right, DType):
        comparable = left.name and right.name and left.from_numpy == right.from_numpy
        return left.name == right.name if comparable else None
    try:
        return to_python(left) == to_python(right)
    except NotConstantError:
        pass
    if isinstance(left, Class) and isinstance(right, Class):
        return left is right
    if isinstance(left, External) or isinstance(right, External):
        return _is_same_external(left, right)
    if isinstance(left, (Scalar, Const)) and isinstance(right, (Scalar, Const)):
        if is_none(left) or is_none(right):
            return False
        if dimensions.surely_differ(as_dim(left), as_dim(right)):
            return False
        return True if as_dim(left) is not None and as_dim(left) == as_dim(right) else None
    if content_of(left) is not None and type(left) is type(right):
        return _are_items_equal(items_of(left), items_of(right))
    if is_none(left) or is_none(right):
        return (
            False
            if any(
                isinstance(v, (Function, Class, TupleValue, ListValue, DictValue))
                for v in (left, right)
            )
            else None
        )
    return None


def _are_items_equal(
    left: tuple[Value, ...] | None, right: tuple[Value, ...] | None
) -> bool | None:
    if left is None or right is None or len(left) != len(right):
        return None if left is None or right is None else False
    if not all(map(scalar_kind, left + right)):
        return None
    outcomes = set(map(is_equal, left, right))
    return False if False in outcomes else None if None in outcomes else True
