"""Keys that are equal where two values are alike in all that evaluation can see."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from msls.values.base import UNKNOWN, Unknown, Value
from msls.values.objects import (
    Bound,
    DictValue,
    Entries,
    External,
    Instance,
    ListValue,
    Object,
)
from msls.values.plain import NONE, Const, DType, Lazy, Range, Scalar, SliceValue, TupleValue
from msls.values.tensors import Tensor


class Fingerprints:
    """A finding may point to where a value came from, so that is a part of it.

    An object keeps its fingerprint until it, or something that it holds, changes.
    """

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def of(self, value: Value, holder: Object | None = None) -> Hashable:
        maker = _MAKERS.get(type(value))
        if maker is not None:
            made: Hashable = maker(self, value, holder)
            return made
        # It is like no other, but may hold what can change.
        return (value, *[self.of(each, holder) for each in value.held]) if value.held else value

    def of_object(self, value: Object, holder: Object | None = None) -> Hashable:
        if holder is not None:
            value.holders += (holder,)
        if value.fingerprint is None:
            # An object that holds itself is like no other.
            value.fingerprint = value
            parts: list[object] = [type(value), value.origin, *value.slots]
            if isinstance(value, Instance):
                parts.append(self.of(value.mro[0]))
            for held in value.slots.values():
                parts.append(held if held is NONE or held is UNKNOWN else self.of(held, value))
            value.fingerprint = self._numbers.setdefault(tuple(parts), len(self._numbers))
        return value.fingerprint


def _of_tensor(_: Fingerprints, tensor: Tensor, holder: Object | None) -> Hashable:
    if holder is not None:
        tensor.holders += (holder,)
    sizes = tensor.shape, tensor.last, tensor.numbers, tensor.literal, tensor.sized_by
    return sizes, tensor.leading, tensor.dtype, tensor.role, tensor.marks, tensor.origin


def _of_tuple(prints: Fingerprints, value: TupleValue, holder: Object | None) -> Hashable:
    if value.choices or value.leading:
        return value
    if value.items is None:
        return None, prints.of(value.element, holder), value.origin
    return (value.origin, *[prints.of(item, holder) for item in value.items])


def _of_entries(prints: Fingerprints, value: Entries, holder: Object | None) -> Hashable:
    held = [prints.of(item, holder) for _, item in value.pairs.values()]
    return (value.open, *value.pairs, *held)


_MAKERS: dict[type[Value], Callable[[Fingerprints, Any, Any], Any]] = {
    Const: lambda _, value, __: (type(value.value), value.value, value.origin),
    Unknown: lambda _, value, __: (value.marks,) if value.marks else UNKNOWN,
    Scalar: lambda _, v, __: (v.kind, v.size, v.is_axis, v.marks, v.origin),
    External: lambda _, value, __: value.name,
    DType: lambda _, value, __: (value.name, value.from_numpy),
    Range: lambda _, value, __: value.numbers,
    Lazy: lambda prints, value, holder: (value.kind, value.count, prints.of(value.content, holder)),
    SliceValue: lambda prints, value, _: (slice, *map(prints.of, value.bounds)),
    Bound: lambda prints, v, holder: (prints.of(v.function, holder), prints.of(v.receiver, holder)),
    Tensor: _of_tensor,
    TupleValue: _of_tuple,
    Entries: _of_entries,
    Object: Fingerprints.of_object,
    Instance: Fingerprints.of_object,
    ListValue: Fingerprints.of_object,
    DictValue: Fingerprints.of_object,
}
