"""Values to and from plain Python data, for work that Python itself does best."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count

from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import DictValue, External, ListValue, Object, content_of, items_of
from msls.values.plain import Const, DType, Scalar, TupleValue
from msls.values.tensors import Role, Tensor

# Longer sequences and strings and larger numbers are not kept exactly.
MAX_ITEMS = 1024
MAX_TEXT = 4096
MAX_BITS = 256
_MAX_NESTING = 12


class NotConstantError(Exception):
    pass


def to_python(value: Value) -> object:
    visits = count()

    def convert(current: Value, depth: int) -> object:
        if isinstance(current, Const):
            return current.value
        items = items_of(current)
        # A list may hold itself, or another list many times over.
        if items is None or depth > _MAX_NESTING or next(visits) > MAX_ITEMS:
            raise NotConstantError
        converted = [convert(item, depth + 1) for item in items]
        return converted if isinstance(current, ListValue) else tuple(converted)

    return convert(value, 0)


def from_python(data: object, origin: Site | None = None) -> Value:
    if isinstance(data, (tuple, list)):
        fits = len(data) <= MAX_ITEMS
        content = TupleValue(tuple(from_python(i, origin) for i in data) if fits else None, origin)
        return ListValue(content, origin) if isinstance(data, list) else content
    if isinstance(data, str) and len(data) > MAX_TEXT:
        return Scalar("str")
    if isinstance(data, int) and data.bit_length() > MAX_BITS:
        return Scalar("int")
    return Const(data, origin) if isinstance(data, (int, float, str, type(None))) else UNKNOWN


def key_of(value: Value) -> Hashable | None:
    """What stands for `value` as a dict key; None if that is not known."""
    if isinstance(value, Const):
        return (value.value,)
    if isinstance(value, (External, DType)):
        return value.name
    if isinstance(value, Tensor) and value.role is Role.PARAMETER:
        return value.origin
    if isinstance(value, TupleValue):
        try:
            data = to_python(value)
            hash(data)
        except (NotConstantError, TypeError):
            return None
        return (data,)
    return value if isinstance(value, Object) else None


def truth_of(value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if (content := content_of(value)) is not None:
        return None if content.items is None else bool(content.items)
    if isinstance(value, DictValue):
        return bool(value.content.pairs) or (None if value.content.open else False)
    # An instance may define `__len__` or `__bool__`; the interpreter looks into that.
    return True if isinstance(value, DType) else None
