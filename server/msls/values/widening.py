"""Whether one more round of a loop changed anything that matters.

Counters, running sums and logs change in every round, and nothing is lost by forgetting their
exact values. Another shape or one more layer matters.
"""

from __future__ import annotations

from msls.values.base import Unknown, Value
from msls.values.join import join, join_all
from msls.values.objects import (
    CONTENT,
    UNKNOWN_ENTRIES,
    Bound,
    Entries,
    Function,
    Instance,
    Object,
)
from msls.values.plain import Const, Lazy, Stream, TupleValue, scalar_kind
from msls.values.tensors import Tensor

_MAX_DEPTH = 4


def widened(old: Value | None, new: Value | None, depth: int = 0) -> Value | None:
    """What stands for `new` and for what later rounds make of it; None if the change matters.

    It is `new` itself where that already does.
    """
    if old is None or new is None or old is new:
        return new
    if depth > _MAX_DEPTH:
        return None
    if isinstance(new, Unknown):
        return new if isinstance(old, Unknown) or scalar_kind(old) else None
    if scalar_kind(old) and scalar_kind(new):
        return join(new, old) if isinstance(new, Const) else new
    if type(old) is not type(new):
        return None
    if isinstance(old, Tensor) and isinstance(new, Tensor):
        return _widened_tensor(old, new)
    if isinstance(old, TupleValue) and isinstance(new, TupleValue):
        return _widened_items(old, new, depth + 1)
    if isinstance(old, Entries) and isinstance(new, Entries):
        return _widened_entries(old, new, depth + 1)
    if isinstance(old, Object) and isinstance(new, Object):
        return new if _is_made_anew(old, new, depth + 1) else None
    if isinstance(old, Stream) and isinstance(new, Stream):
        return new if new.is_like(old) else None
    if isinstance(old, Bound) and isinstance(new, Bound):
        return new if widened(old.receiver, new.receiver, depth + 1) else None
    return new


def is_like(one: Value, other: Value) -> bool:
    """Whether a loop's two elements differ only in counters, and not in what the user wrote."""
    if isinstance(one, Const) and isinstance(other, Const):
        is_counted = type(one.value) is type(other.value) is int and not one.origin
        return is_counted or join(one, other) is one
    if isinstance(one, TupleValue) and isinstance(other, TupleValue) and one.items and other.items:
        return len(one.items) == len(other.items) and all(map(is_like, one.items, other.items))
    if isinstance(one, Tensor) and isinstance(other, Tensor):
        return one is other if one.identity else _widened_tensor(one, other) is not None
    return one is other


def added_items(old: Value | None, new: Value | None) -> tuple[Value, ...]:
    """What a round appended to a list."""
    if not (isinstance(old, TupleValue) and isinstance(new, TupleValue)) or old.items is None:
        return ()
    kept = (new.items or ())[: len(old.items)]
    return (new.items or ())[len(old.items) :] if kept == old.items else ()


def _widened_tensor(old: Tensor, new: Tensor) -> Value | None:
    if (old.shape, old.last, old.dtype, old.role) != (new.shape, new.last, new.dtype, new.role):
        return None
    if old.leading != new.leading:
        return None
    return new if new.numbers in (None, old.numbers) else new.copied(numbers=None)


def _widened_items(old: TupleValue, new: TupleValue, depth: int) -> Value | None:
    if old.items is None or new.items is None:
        return new if old.items is new.items else None
    if added := added_items(old, new):
        is_log = all(map(_is_data, added))
        return TupleValue(None, new.origin, join_all(new.items)) if is_log else None
    items = tuple(filter(None, (widened(a, b, depth) for a, b in zip(old.items, new.items))))
    if not len(old.items) == len(new.items) == len(items):
        return None
    return new if items == new.items else TupleValue(items, new.origin)


def _widened_entries(old: Entries, new: Entries, depth: int) -> Value | None:
    if old.pairs.keys() != new.pairs.keys():
        is_log = all(_is_data(value) for _, value in (*old.pairs.values(), *new.pairs.values()))
        return UNKNOWN_ENTRIES if is_log else None
    pairs = {}
    for key, (name, value) in new.pairs.items():
        if (wider := widened(old.pairs[key][1], value, depth)) is None:
            return None
        pairs[key] = (name, wider)
    return new if pairs == new.pairs else Entries(pairs, new.open)


def _is_made_anew(old: Object, new: Object, depth: int) -> bool:
    """Each round makes its own at one place, and does not build on that of the round before."""
    if old.origin != new.origin or old.slots.keys() != new.slots.keys():
        return False
    if isinstance(new, Function):
        return True
    return all(widened(old.slots[name], held, depth) for name, held in new.slots.items())


def _is_data(value: Value, depth: int = 0) -> bool:
    """False for what networks are built of."""
    if isinstance(value, (Instance, Function, Bound)) or depth > _MAX_DEPTH:
        return False
    if isinstance(value, Tensor):
        return not value.is_state
    content = value.content if isinstance(value, Lazy) else value
    content = content.slots.get(CONTENT, content) if isinstance(content, Object) else content
    if isinstance(content, Entries):
        return all(_is_data(item, depth + 1) for _, item in content.pairs.values())
    items = content.items if isinstance(content, TupleValue) else None
    return all(_is_data(item, depth + 1) for item in items or ())
