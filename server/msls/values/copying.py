"""Copies of values, with all that they hold."""

from __future__ import annotations

from msls.values.base import Value
from msls.values.objects import (
    Adoption,
    Bound,
    DictValue,
    Entries,
    Instance,
    ListValue,
    Object,
    clock,
)
from msls.values.plain import Const, Stream, TupleValue
from msls.values.tensors import Tensor


def _as_it_is(tensor: Tensor) -> Tensor:
    """Freezing or renaming the original later does not reach the copy."""
    identity = tensor.identity
    if isinstance(identity, Object):
        return tensor.copied(identity=identity.copied(slots=dict(identity.slots)))
    return tensor.copied()


class Copier:
    """What two holders share, their copies share. A subclass says where copying stops."""

    def __init__(self) -> None:
        self._copies: dict[Value, Value] = {}

    def in_place_of(self, value: Value, depth: int) -> Value | None:
        """What the copy has for this value, if that is not a copy of it."""
        return None

    def copy(self, value: Value, depth: int = 0) -> Value:
        if type(value) is Const:
            return value
        found = self._copies.get(value) or self.in_place_of(value, depth)
        if found is None:
            found = self._copies[value] = self._new(value, depth + 1)
        return found

    def _new(self, value: Value, depth: int) -> Value:
        if isinstance(value, (Instance, ListValue, DictValue)):
            twin: Object = value.copied(born=next(clock), fingerprint=None, holders=())
            self._copies[value] = twin
            if isinstance(twin, Instance) and twin.adoptions:
                twin.adoptions = tuple(
                    Adoption(parent, *each[1:])
                    for each in twin.adoptions
                    if isinstance(parent := self._copies.get(each.parent), Instance)
                )
            if isinstance(twin, Instance) and twin.made_later:
                owner, weights = twin.made_later
                twin.made_later = owner, {path: _as_it_is(each) for path, each in weights.items()}
            twin.slots = {name: self.copy(held, depth) for name, held in value.slots.items()}
            return twin
        if isinstance(value, TupleValue):
            return value.mapped(lambda item: self.copy(item, depth))
        if isinstance(value, Tensor):
            return _as_it_is(value)
        if isinstance(value, Entries):
            pairs = {key: (name, self.copy(v, depth)) for key, (name, v) in value.pairs.items()}
            return Entries(pairs, value.open)
        if isinstance(value, Stream):
            return value.duplicate()
        if isinstance(value, Bound):
            return Bound(value.function, self.copy(value.receiver, depth))
        return value
