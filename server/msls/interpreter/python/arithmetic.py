"""Python's unary, binary and comparison operators."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msls.interpreter.facts.python import ListAddedToTuple
from msls.interpreter.python import misuse, settings
from msls.interpreter.python.machine import Machine
from msls.values import dimensions
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Site, Unknown, Value
from msls.values.constants import (
    MAX_BITS,
    MAX_ITEMS,
    NotConstantError,
    from_python,
    key_of,
    to_python,
    truth_of,
)
from msls.values.equality import is_equal, is_same
from msls.values.objects import (
    DictValue,
    Instance,
    ListValue,
    content_of,
)
from msls.values.plain import (
    Array,
    Const,
    Lazy,
    Scalar,
    Stream,
    TupleValue,
    as_dim,
    as_int,
    is_none,
    marked,
    of_dim,
    scalar_kind,
)
from msls.values.sequences import concatenated, held_dict

_PYTHON: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow, "<<": operator.lshift,
    ">>": operator.rshift, "|": operator.or_, "&": operator.and_, "^": operator.xor,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.inv}
_ON_SIZES = {
    "+": dimensions.add,
    "-": dimensions.subtract,
    "*": dimensions.multiply,
    "//": dimensions.floor_divide,
    "%": dimensions.remainder,
}
_WIDE_FIELD = re.compile(r"\d{3}|\*")
_NUMBERS = ("int", "float", "bool")
# No gradient flows through a comparison.
_MARKS_OF_A_TEST = Mark.RELEASE | Mark.GRAPH_INPUT


def unary(machine: Machine, symbol: str, operand: Value, site: Site) -> Value:
    misuse.check_operands(machine, symbol, operand, None, site)
    if isinstance(operand, Const):
        try:
            return from_python(_UNARY[symbol](operand.value), site)
        except TypeError:
            return UNKNOWN
    if isinstance(operand, Array):
        return machine.array_unary(symbol, operand)
    if isinstance(operand, Scalar) and operand.kind in ("int", "float"):
        size = dimensions.multiply(operand.size, -1) if symbol == "-" else None
        return Scalar(operand.kind, size).with_marks(operand.marks)
    return UNKNOWN.with_marks(operand.marks)


def binary(machine: Machine, symbol: str, left: Value, right: Value, site: Site) -> Value:
    marks = left.marks | right.marks
    if scalar_kind(left) in _NUMBERS and scalar_kind(right) in _NUMBERS:
        return marked(_on_numbers(symbol, left, right, site), marks)
    misuse.check_operands(machine, symbol, left, right, site)
    if machine.frame.is_raising:
        return machine.after_raise(UNKNOWN.with_marks(marks))
    if isinstance(left, Array) or isinstance(right, Array):
        result = machine.array_binary(symbol, left, right, site)
        return machine.after_raise(result) if machine.frame.is_raising else result
    if content_of(left) is not None or content_of(right) is not None:
        return _on_sequences(machine, symbol, left, right, site)
    if symbol == "/" and isinstance(left, Instance) and left.is_a("pathlib.Path"):
        return machine.call(machine.attribute(left, "__truediv__", site), Call(site, [right]))
    if settings.meets_number(machine, symbol, left, right, site):
        return UNKNOWN.with_marks(marks)
    if isinstance(left, Stream) and symbol == "+":
        return machine.call(machine.attribute(left, "__add__", site), Call(site, [right]))
    if scalar_kind(left) == "str":
        if symbol == "+" and isinstance(left, Const) and isinstance(right, Const):
            return _folded(symbol, left.value, right.value, site)
        if symbol == "%" and isinstance(left, Const) and not _WIDE_FIELD.search(str(left.value)):
            with suppress(NotConstantError):
                return _folded(symbol, left.value, to_python(right), site)
        return Scalar("str").with_marks(marks)
    return UNKNOWN.with_marks(marks)


def _folded(symbol: str, left: object, right: object, site: Site) -> Value:
    try:
        return from_python(_PYTHON[symbol](left, right), site)
    except (ArithmeticError, TypeError, ValueError, KeyError):
        return UNKNOWN


def _on_numbers(symbol: str, left: Value, right: Value, site: Site) -> Value:
    if isinstance(left, Const) and isinstance(right, Const):
        if symbol in ("**", "<<") and (as_int(right) or 0) > MAX_BITS:
            return UNKNOWN
        return _folded(symbol, left.value, right.value, site)
    kinds = {scalar_kind(left), scalar_kind(right)}
    if symbol == "/" or ("float" in kinds and symbol != "**"):
        return Scalar("float", origin=site)
    if kinds == {"int"} and symbol in _ON_SIZES:
        return of_dim(_ON_SIZES[symbol](as_dim(left), as_dim(right)))
    return UNKNOWN


def _on_sequences(machine: Machine, symbol: str, left: Value, right: Value, site: Site) -> Value:
    first, second = content_of(left), content_of(right)
    is_list = isinstance(left, ListValue) or isinstance(right, ListValue)
    result = None
    if symbol == "+" and first is not None and second is not None:
        if isinstance(left, ListValue) == isinstance(right, ListValue):
            result = concatenated(first, second)
        else:
            machine.emit(ListAddedToTuple(site, isinstance(left, ListValue)))
    elif symbol == "*" and "int" in (scalar_kind(left), scalar_kind(right)):
        content, times = (first, as_int(right)) if first is not None else (second, as_int(left))
        items = content.items if content is not None else None
        fits = (
            items is not None and times is not None and abs(times) * (len(items) or 1) <= MAX_ITEMS
        )
        result = TupleValue(
            items * times if fits and items is not None and times is not None else None
        )
    if result is None:
        return UNKNOWN.with_marks(left.marks | right.marks)
    result.origin = site
    return ListValue(result, site) if is_list else result


def compare(machine: Machine, symbol: str, left: Value, right: Value, site: Site) -> Value:
    marks = (left.marks | right.marks) & _MARKS_OF_A_TEST
    has_none = is_none(left) or is_none(right)
    if has_none and (special := machine.compare_with_none(symbol, left, right, site)):
        return special
    outcome: bool | None
    left, right = _unwrapped(left), _unwrapped(right)
    if symbol in ("is", "is not"):
        outcome = is_same(left, right)
    elif symbol in ("in", "not in"):
        outcome = _contains(held_dict(right), left)
    elif isinstance(left, Array) or isinstance(right, Array):
        return machine.array_binary("==", left, right, site).with_marks(marks)
    elif symbol in ("==", "!="):
        outcome = is_equal(left, right)
    else:
        outcome = _ordered(symbol, left, right)
        if outcome is None:
            settings.meets_number(machine, symbol, left, right, site)
    if outcome is not None:
        return Const(outcome != (symbol in ("is not", "not in", "!=")))
    is_plain = symbol[0] in "in" or not (isinstance(left, Unknown) or isinstance(right, Unknown))
    return (Scalar("bool") if is_plain else UNKNOWN).with_marks(marks)


def _unwrapped(value: Value) -> Value:
    """An element of a constant vector compares like its number."""
    number = value.number if isinstance(value, Array) and value.origin is None else None
    return value if number is None else Const(number)


def _ordered(symbol: str, left: Value, right: Value) -> bool | None:
    try:
        return bool(_PYTHON[symbol](to_python(left), to_python(right)))
    except (NotConstantError, TypeError):
        return None


def _contains(container: Value, item: Value) -> bool | None:
    if isinstance(container, DictValue):
        key = key_of(item)
        if key in container.content.pairs:
            return True
        is_empty = truth_of(container) is False
        return False if is_empty or (key is not None and not container.content.open) else None
    if isinstance(container, Const) and isinstance(item, Const):
        text, part = container.value, item.value
        return part in text if isinstance(text, str) and isinstance(part, str) else None
    content = container.content if isinstance(container, Lazy) else content_of(container)
    if content is None or content.items is None:
        return None
    outcomes = {is_equal(item, element) for element in content.items}
    return True if True in outcomes else None if None in outcomes else False
