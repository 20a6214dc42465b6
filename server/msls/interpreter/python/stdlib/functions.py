"""Python's built-in functions on numbers and sequences."""

from __future__ import annotations

import builtins
import math
import sys
from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any

from msls.interpreter.facts.settings import TextAsNumber
from msls.interpreter.python import arithmetic, attributes
from msls.interpreter.python.branching import decide, unrolled
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import model
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS, NotConstantError, from_python, to_python
from msls.values.objects import (
    CONTENT,
    UNKNOWN_ENTRIES,
    Class,
    DictValue,
    Entries,
    Instance,
    ListValue,
    items_of,
)
from msls.values.paths import as_text
from msls.values.plain import (
    NONE,
    Array,
    Const,
    Lazy,
    Numbered,
    Range,
    Scalar,
    SliceValue,
    Stream,
    TupleValue,
    as_dim,
    as_int,
    as_str,
    is_none,
    of_dim,
    stream_of,
)
from msls.values.sequences import any_element, elements, held_dict, merged, with_entry
from msls.values.settings import is_number_as_text

# What each returns for arguments that are not known, where that is sure.
_PURE = {
    "builtins.abs": None, "builtins.divmod": None, "builtins.float": "float",
    "builtins.max": None, "builtins.min": None, "builtins.str": "str", "math.ceil": "int",
    "math.floor": "int", "math.sqrt": "float", "math.log": "float", "math.log2": "float",
    "math.exp": "float", "math.pow": "float", "math.gcd": "int", "math.prod": None,
    "math.log10": "float", "math.lcm": "int", "math.isqrt": "int", "math.cos": "float",
    "math.sin": "float", "math.trunc": "int",
}  # fmt: skip


def folded(function: Callable[..., Any], call: Call) -> Value | None:
    """The real result of a pure function, if its arguments are constants."""
    try:
        positional = [to_python(value) for value in call.positional]
        keywords = {name: to_python(value) for name, value in call.keywords.items()}
        return (
            from_python(function(*positional, **keywords), call.site) if call.is_complete else None
        )
    except (NotConstantError, ArithmeticError, LookupError, TypeError, ValueError):
        return None


def _as_data(value: Value) -> Value:
    """An iterator as the tuple that it yields, and a constant array as its number."""
    number = value.number if isinstance(value, Array) else None
    return value.content if isinstance(value, Lazy) else value if number is None else Const(number)


def _pure(name: str, _: Machine, call: Call) -> Value:
    library, function = name.split(".")
    kind = _PURE[name]
    if function == "str" and isinstance(shown := call.get(0), Class):
        return Const(f"<class '{as_str(shown.module.slots.get('__name__'))}.{shown.name}'>")
    given = call.mapped(as_text if function == "str" else _as_data)
    result = folded(getattr(math if library == "math" else builtins, function), given)
    return result or (Scalar(kind) if kind else UNKNOWN).with_marks(call.marks)


for _name in _PURE:
    model(_name)(partial(_pure, _name))


@model("builtins.int")
def _int(_: Machine, call: Call) -> Value:
    return folded(int, call) or Scalar("int", as_dim(call.get(0))).with_marks(call.marks)


@model("builtins.round")
def _round(_: Machine, call: Call) -> Value:
    # Rounding to a huge number of digits would take for ever.
    few_digits = abs(as_int(call.get(1, "ndigits")) or 0) < 100
    return (folded(round, call) if few_digits else None) or UNKNOWN.with_marks(call.marks)


@model("builtins.bool")
def _bool(machine: Machine, call: Call) -> Value:
    truth = decide(machine, call.get(0) or NONE)
    return Scalar("bool").with_marks(call.marks) if truth is None else Const(truth)


@model("builtins.len")
def _len(machine: Machine, call: Call) -> Value:
    value = held_dict(call.get(0) or UNKNOWN)
    if isinstance(value, Stream):
        machine.note_length(value, call)
    if isinstance(value, (Array, Stream)):
        return of_dim(value.length)
    if isinstance(value, Instance) and CONTENT not in value.slots:
        measure = attributes.method_of(machine, value, "__len__")
        return of_dim(as_dim(machine.call(measure, Call(call.site))) if measure else None)
    items = elements(value).items
    return of_dim(None if items is None else len(items))


@model("builtins.range")
def _range(machine: Machine, call: Call) -> Value:
    for text in filter(is_number_as_text, call.positional):
        machine.emit(TextAsNumber(call.site, text, "int"))
    bounds = [bound for bound in map(as_int, call.positional) if bound is not None]
    if call.is_complete and 0 < len(bounds) == len(call.positional) < 4 and bounds[2:] != [0]:
        # Python itself cannot take the length of a longer one.
        return Range(range(*bounds)[: sys.maxsize], MAX_ITEMS)
    stop = as_dim(call.get(1) or call.get(0))
    return Lazy(TupleValue(None, element=Scalar("int")), "range", stop)


def _content(call: Call) -> TupleValue:
    given = call.get(0)
    content = TupleValue(()) if given is None else elements(given)
    return TupleValue(content.items, call.site, content.element)


@model("builtins.tuple")
def _tuple(_: Machine, call: Call) -> Value:
    return _content(call)


@model("builtins.list")
def _list(_: Machine, call: Call) -> Value:
    return ListValue(_content(call), call.site)


@model("builtins.sorted")
def _sorted(_: Machine, call: Call) -> Value:
    return folded(sorted, call.mapped(_as_data)) or ListValue(TupleValue(None), call.site)


@model("builtins.reversed")
def _reversed(_: Machine, call: Call) -> Value:
    content = _content(call)
    return Lazy(
        TupleValue(content.items and content.items[::-1], None, content.element), "iterator"
    )


@model("builtins.enumerate")
def _enumerate(_: Machine, call: Call) -> Value:
    content, start = _content(call), as_int(call.get(1, "start") or Const(0))
    if content.items is None or start is None:
        stream = stream_of(call.get(0))
        pair = (Numbered if stream else TupleValue)((Scalar("int"), any_element(content)))
        numbered = Lazy(TupleValue(None, element=pair), "iterator")
        numbered.drawn_from = stream
        return numbered
    pairs = (TupleValue((Const(n), item)) for n, item in enumerate(content.items, start))
    return Lazy(TupleValue(tuple(pairs)), "iterator")


@model("builtins.zip")
def _zip(_: Machine, call: Call) -> Value:
    contents = [elements(value) for value in call.positional]
    columns = [content.items for content in contents if content.items is not None]
    if call.more_positional:
        return Lazy(TupleValue(None, element=UNKNOWN.with_marks(call.marks)), "iterator")
    if len(columns) < len(contents):
        row = TupleValue(tuple(map(any_element, contents)))
        return Lazy(TupleValue(None, element=row), "iterator")
    return Lazy(TupleValue(tuple(map(TupleValue, zip(*columns)))), "iterator")


@model("builtins.map")
def _map(machine: Machine, call: Call) -> Value:
    rows = unrolled(machine, elements(_zip(machine, call.without_first())))
    if rows is None:
        return Lazy(TupleValue(None, element=UNKNOWN.with_marks(call.marks)), "iterator")
    function = call.get(0) or UNKNOWN
    results = [machine.call(function, Call(call.site, items_of(row) or ())) for row in rows]
    return Lazy(TupleValue(tuple(results)), "iterator")


@model("builtins.filter")
def _filter(machine: Machine, call: Call) -> Value:
    test, content = call.get(0) or UNKNOWN, elements(call.get(1) or UNKNOWN)
    items = unrolled(machine, content)
    verdicts = [
        decide(machine, item if is_none(test) else machine.call(test, Call(call.site, [item])))
        for item in items or ()
    ]
    if items is None or None in verdicts:
        return Lazy(TupleValue(None, element=any_element(content)), "filter")
    return Lazy(TupleValue(tuple(compress(items, verdicts)), call.site), "filter")


@model("builtins.sum")
def _sum(machine: Machine, call: Call) -> Value:
    items = _content(call).items
    if items is None:
        return UNKNOWN.with_marks(call.marks)
    total = call.get(1, "start") or Const(0)
    for item in items:
        total = arithmetic.binary(machine, "+", total, item, call.site)
    return total


def _quantifier(decisive: bool, machine: Machine, call: Call) -> Value:
    items = _content(call).items
    truths = {None} if items is None else {decide(machine, item) for item in items}
    if decisive in truths or None not in truths:
        return Const(decisive == (decisive in truths))
    return Scalar("bool").with_marks(call.marks)


model("builtins.any")(partial(_quantifier, True))
model("builtins.all")(partial(_quantifier, False))


@model("builtins.slice")
def _slice(_: Machine, call: Call) -> Value:
    bounds = [NONE, *call.positional] if len(call.positional) == 1 else list(call.positional)
    return SliceValue(*[*bounds, NONE, NONE, NONE][:3]) if call.is_complete else UNKNOWN


@model("builtins.dict", "collections.OrderedDict")
def make_dict(_: Machine, call: Call) -> Value:
    return DictValue(updated(Entries({}), call), call.site)


def updated(entries: Entries, call: Call) -> Entries:
    """`entries` after `update` with these arguments."""
    source = call.get(0)
    source = source and held_dict(source)
    if isinstance(source, DictValue):
        entries = merged(entries, source)
    elif source is not None:
        rows = elements(source).items
        if rows is None:
            entries = UNKNOWN_ENTRIES
        for row in rows or ():
            pair = items_of(row) or ()
            entries = with_entry(entries, *pair) if len(pair) == 2 else UNKNOWN_ENTRIES
    if call.more_keywords:
        entries = UNKNOWN_ENTRIES
    for name, value in call.keywords.items():
        entries = with_entry(entries, Const(name), value)
    return entries
