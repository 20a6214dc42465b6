"""A Cell that is built again with the same arguments is copied, not evaluated again.

Most of a model zoo is the same few blocks. Only code that is evaluated alone is spared in this way.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from msls.operators.registry import Construction
from msls.values.arguments import Call, Native
from msls.values.base import Unknown, Value
from msls.values.objects import (
    Bound,
    Class,
    DictValue,
    Entries,
    External,
    Function,
    Instance,
    ListValue,
    Module,
    Object,
    clock,
)
from msls.values.plain import Const, DType, Scalar, Tensor, TupleValue

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

_NEVER_CHANGE = (Const, Scalar, Unknown, DType, External, Module)


class Blueprint(NamedTuple):
    """`steps` is what building it took. A copy costs as many, so that budgets end alike."""

    instance: Instance
    steps: int


class _UniqueError(Exception):
    """A value can change, or holds on to the call that made it."""


def built(machine: Machine, kind: Value, call: Call, build: Callable[[], Instance]) -> Instance:
    try:
        key = _key_of_call(machine, kind, call)
    except _UniqueError:
        return build()
    known, steps_left = machine.blueprints.get(key), machine.steps_left
    if known is not None and known.steps < steps_left:
        machine.steps_left -= known.steps
        return _copied(known.instance, 0)
    defined, instance = len(machine.defined), build()
    if machine.steps_left > 0 and len(machine.defined) == defined:
        with suppress(_UniqueError):
            copy = _copied(instance, instance.born)
            machine.blueprints[key] = Blueprint(copy, steps_left - machine.steps_left)
    return instance


def _key_of_call(machine: Machine, kind: Value, call: Call) -> Hashable:
    context = machine.context
    if context.alone is None or machine.frame.function is None or context.gradient:
        raise _UniqueError
    return (
        (machine.heap.revision, context.assumed, context.release_guarded, context.caught),
        (call.site.node, call.more_positional, call.more_keywords, *call.keywords),
        tuple(map(_key_of, (kind, *call.values))),
    )


def _key_of(value: Value) -> Hashable:
    """A finding may point to where a value came from, so that is a part of it."""
    if isinstance(value, Const):
        return type(value.value), value.value, value.origin
    if isinstance(value, (External, DType)):
        return value.name, getattr(value, "from_numpy", None)
    if isinstance(value, Unknown):
        return value.marks
    if isinstance(value, Scalar):
        return value.kind, value.size, value.marks, value.origin
    if isinstance(value, TupleValue):
        return value.items is None, tuple(map(_key_of, value.items or ())), value.origin
    if isinstance(value, Native) or _is_global(value):
        return value
    raise _UniqueError


def _is_global(value: Value) -> bool:
    if isinstance(value, Function):
        return isinstance(value.closure, Module)
    return isinstance(value, Class) and isinstance(value.parent, Module)


def _copied(root: Instance, since: int) -> Instance:
    """Of all that `root` holds, which must have been born with it or later."""
    copies: dict[Value, Value] = {}

    def copy(value: Value) -> Value:
        if isinstance(value, _NEVER_CHANGE):
            return value
        if value not in copies:
            copies[value] = fresh(value)
        return copies[value]

    def fresh(value: Value) -> Value:
        if isinstance(value, (Instance, ListValue, DictValue)) and value.born >= since:
            twin: Object = value.copied(born=next(clock))
            copies[value] = twin
            twin.slots = {name: copy(held) for name, held in value.slots.items()}
            return twin
        if isinstance(value, Construction):
            if since and any(isinstance(each, Instance) for each in value.call.values):
                raise _UniqueError
            return value
        if isinstance(value, TupleValue):
            return value.mapped(copy)
        if isinstance(value, Tensor):
            return value.copied()
        if isinstance(value, Entries):
            return Entries({k: (name, copy(v)) for k, (name, v) in value.pairs.items()}, value.open)
        if isinstance(value, Bound):
            return Bound(copy(value.function), copy(value.receiver))
        if _is_global(value):
            return value
        raise _UniqueError

    twin = copy(root)
    assert isinstance(twin, Instance)
    return twin
