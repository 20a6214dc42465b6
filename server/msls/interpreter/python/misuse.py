"""Notices None, tuples and methods where an array is expected."""

from __future__ import annotations

from msls.interpreter.facts.misuse import (
    AttributeOfNonTensor,
    OddOperand,
    OddSubscript,
    UnpackedUnevenly,
)
from msls.interpreter.python.machine import Machine
from msls.values.base import Site, Value
from msls.values.objects import Bound, External, Instance, ListValue, content_of
from msls.values.plain import Array, Const, TupleValue, is_none


def _is_odd(value: Value) -> bool:
    if type(value) is Const:
        return value.value is None
    if isinstance(value, TupleValue):
        return any(isinstance(item, Array) for item in value.items or (value.element,))
    return type(value) is Bound


def check_operands(
    machine: Machine, symbol: str, left: Value, right: Value | None, site: Site
) -> None:
    if _is_odd(left) or type(left) is Instance:
        machine.emit(OddOperand(site, symbol, left, right, True))
    elif right is not None and (_is_odd(right) or type(right) is Instance):
        machine.emit(OddOperand(site, symbol, right, left, False))


def check_subscript(machine: Machine, owner: Value, index: Value, site: Site) -> None:
    has_axes = isinstance(index, TupleValue) and content_of(owner) is not None
    is_function = type(owner) is Bound or (type(owner) is External and owner.is_definition)
    if has_axes or is_function or is_none(owner):
        machine.emit(OddSubscript(site, owner))


def check_attribute(machine: Machine, owner: Value, name: str, site: Site) -> None:
    """Of one that the owner's Python type does not have."""
    if isinstance(owner, (TupleValue, ListValue, Bound)) or is_none(owner):
        machine.emit(AttributeOfNonTensor(site, owner, name))


def check_unpacking(machine: Machine, value: Value, targets: int, site: Site) -> None:
    """Of a value whose length is known, and is another."""
    if isinstance(value, TupleValue) and _is_odd(value) and not value.is_watched:
        machine.emit(UnpackedUnevenly(site, value, targets))
