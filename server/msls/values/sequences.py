"""Reading and combining the content of containers."""

from __future__ import annotations

from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS, key_of
from msls.values.join import MAX_CHOICES, choices_of, join_all
from msls.values.objects import CONTENT, UNKNOWN_ENTRIES, DictValue, Entries, Instance, content_of
from msls.values.plain import (
    Array,
    Const,
    Lazy,
    SliceValue,
    TupleValue,
    as_int,
    is_none,
    scalar_kind,
)
from msls.values.settings import ITEMS_ARE_ATTRIBUTES, Attributes


def elements(value: Value) -> TupleValue:
    """What a loop over `value` sees."""
    value = held_dict(value)
    if (content := content_of(value)) is not None:
        return content
    if isinstance(value, Lazy):
        return value.content
    if isinstance(value, DictValue) and not value.content.open:
        return TupleValue(tuple(key for key, _ in value.content.pairs.values()))
    if isinstance(value, Instance) and isinstance(cells := value.slots.get(CONTENT), TupleValue):
        return cells
    if isinstance(value, Const) and isinstance(value.value, str) and len(value.value) < MAX_ITEMS:
        return TupleValue(tuple(map(Const, value.value)))
    if isinstance(value, Array):
        return value.rows
    return TupleValue(None, element=UNKNOWN.with_marks(value.marks))


def any_element(content: TupleValue) -> Value:
    return content.element if content.items is None else UNKNOWN.with_marks(content.marks)


def concatenated(left: TupleValue, right: TupleValue) -> TupleValue:
    result = _concatenated(left, right)
    if left.choices or right.choices:
        choices = tuple(a + b for a in choices_of(left) for b in choices_of(right))
        result.choices = choices if len(choices) <= MAX_CHOICES else ()
    return result


def _concatenated(left: TupleValue, right: TupleValue) -> TupleValue:
    if left.items is None and right.items is not None:
        return TupleValue(None, element=join_all((left.element, *right.items)))
    if left.items is None or right.items is None or len(left.items + right.items) > MAX_ITEMS:
        return TupleValue(None, element=UNKNOWN.with_marks(left.marks | right.marks))
    return TupleValue(left.items + right.items)


def sequence_item(content: TupleValue, index: Value) -> Value:
    """An element or, for a slice, a tuple."""
    if isinstance(index, SliceValue):
        part = python_slice(index)
        if part and 0 < (part.stop or 0) <= len(content.leading) and (part.start or 0) >= 0:
            return TupleValue(None if part.step else content.leading[part])
        if content.items is None or part is None:
            return TupleValue(None, element=any_element(content))
        cut = TupleValue(content.items[part])
        cut.measures = content.measures
        return cut
    position = as_int(index)
    if position is not None and 0 <= position < len(content.leading):
        return content.leading[position]
    if content.items is not None and position is not None:
        return (
            content.items[position]
            if -len(content.items) <= position < len(content.items)
            else UNKNOWN
        )
    return (
        any_element(content) if scalar_kind(index) == "int" else UNKNOWN.with_marks(content.marks)
    )


def held_dict(owner: Value) -> Value:
    """The dict inside a CellDict or an instance of a subclass of dict; else `owner` itself."""
    if not isinstance(owner, Instance):
        return owner
    held = Attributes(owner) if ITEMS_ARE_ATTRIBUTES in owner.slots else owner.slots.get(CONTENT)
    return held if isinstance(held, DictValue) else owner


def with_entry(entries: Entries, key: Value, value: Value) -> Entries:
    python_key = key_of(key)
    if python_key is None or len(entries.pairs) > MAX_ITEMS:
        return UNKNOWN_ENTRIES
    # As in Python, a key that is there stays. Its origin says where a setting is declared.
    kept = entries.pairs.get(python_key, (key,))[0]
    return Entries({**entries.pairs, python_key: (kept, value)}, entries.open)


def merged(left: Entries, right: Value) -> Entries:
    if not isinstance(right := held_dict(right), DictValue):
        return UNKNOWN_ENTRIES
    # Keys that are not known may override any that are.
    kept = {} if right.content.open else left.pairs
    return Entries({**kept, **right.content.pairs}, left.open or right.content.open)


def python_slice(index: SliceValue) -> slice | None:
    if all(is_none(bound) or as_int(bound) is not None for bound in index.bounds):
        lower, upper, step = map(as_int, index.bounds)
        return None if step == 0 else slice(lower, upper, step)
    return None
