"""Python's unary, binary and comparison operators."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msls.interpreter import containers
from msls.interpreter.facts import ListAddedToTuple, SizeComparedWithNone
from msls.operators.numbers import as_number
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
from msls.values.plain import (
    Const,
    DType,
    Lazy,
    Role,
    Scalar,
    Tensor,
    TupleValue,
    as_dim,
    as_int,
    is_none,
    marked,
    of_dim,
    scalar_kind,
)

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine

_PYTHON: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow, "<<": operator.lshift,
    ">>": operator.rshift, "|": operator.or_, "&": operator.and_, "^": operator.xor,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.inv}
_ON_TENSORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "**": "pow", "@": "matmul",
    "//": "floor_divide", "%": "remainder",
}  # fmt: skip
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


def unary(symbol: str, operand: Value, site: Site) -> Value:
    if isinstance(operand, Const):
        try:
            return from_python(_UNARY[symbol](operand.value), site)
        except TypeError:
            return UNKNOWN
    if isinstance(operand, Tensor):
        return marked(operand.alike(), operand.marks)
    if isinstance(operand, Scalar) and operand.kind in ("int", "float"):
        size = dimensions.multiply(operand.size, -1) if symbol == "-" else None
        return Scalar(operand.kind, size).with_marks(operand.marks)
    return UNKNOWN.with_marks(operand.marks)


def binary(machine: Machine, symbol: str, left: Value, right: Value, site: Site) -> Value:
    marks = left.marks | right.marks
    if symbol in "&|^" and all(isinstance(o, Tensor) and o.dtype == "bool" for o in (left, right)):
        return _on_tensors(machine, "logical_and", left, right, site)
    if isinstance(left, Tensor) or isinstance(right, Tensor):
        return _on_tensors(machine, _ON_TENSORS.get(symbol), left, right, site)
    if scalar_kind(left) in _NUMBERS and scalar_kind(right) in _NUMBERS:
        return marked(_on_numbers(symbol, left, right, site), marks)
    if content_of(left) is not None or content_of(right) is not None:
        return _on_sequences(machine, symbol, left, right, site)
    if scalar_kind(left) == "str":
        if symbol == "+" and isinstance(left, Const) and isinstance(right, Const):
            return _folded(symbol, left.value, right.value, site)
        if symbol == "%" and isinstance(left, Const) and not _WIDE_FIELD.search(str(left.value)):
            with suppress(NotConstantError):
                return _folded(symbol, left.value, to_python(right), site)
        return Scalar("str").with_marks(marks)
    return UNKNOWN.with_marks(marks)


def _on_tensors(machine: Machine, name: str | None, left: Value, right: Value, site: Site) -> Value:
    operands = (left, right)
    if name is None or any(isinstance(operand, (Unknown, Object)) for operand in operands):
        return UNKNOWN.with_marks(left.marks | right.marks)
    only_numpy = all(o.role is Role.NUMPY for o in operands if isinstance(o, Tensor))
    library = "numpy" if only_numpy else "mindspore.ops"
    return machine.call(External(f"{library}.{name}"), Call(site, operands))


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
            result = containers.concatenated(first, second)
        else:
            machine.notice(ListAddedToTuple(site, isinstance(left, ListValue)))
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
    if _notice_size_against_none(machine, symbol, left, right, site) and machine.context.inferring:
        # It is never true, but what it guards has faults of its own to show.
        return Scalar("bool")
    outcome: bool | None
    left, right = _unwrapped(left), _unwrapped(right)
    if symbol in ("is", "is not"):
        outcome = _is_same(left, right)
    elif symbol in ("in", "not in"):
        outcome = _contains(right, left)
    elif isinstance(left, Tensor) or isinstance(right, Tensor):
        result = _on_tensors(machine, "equal", left, right, site)
        return result.with_marks(marks)
    elif symbol in ("==", "!="):
        outcome = is_equal(left, right)
    else:
        outcome = _ordered(symbol, left, right)
    if outcome is not None:
        return Const(outcome != (symbol in ("is not", "not in", "!=")))
    is_plain = symbol[0] in "in" or not (isinstance(left, Unknown) or isinstance(right, Unknown))
    return (Scalar("bool") if is_plain else UNKNOWN).with_marks(marks)


def _unwrapped(value: Value) -> Value:
    """An element of a constant vector compares like its number."""
    is_element = isinstance(value, Tensor) and value.origin is None
    number = as_number(value) if is_element else None
    return value if number is None else Const(number)


def _notice_size_against_none(
    machine: Machine, symbol: str, left: Value, right: Value, site: Site
) -> bool:
    if symbol in ("in", "not in"):
        content = content_of(right) if is_none(left) else None
        sizes = [*(content.items or [content.element])] if content is not None else []
    else:
        sizes = [right if is_none(left) else left] if is_none(left) or is_none(right) else []
    for size in sizes:
        if isinstance(size, Scalar) and size.is_axis:
            machine.notice(SizeComparedWithNone(site, size))
            return True
    return False


def _is_same(left: Value, right: Value) -> bool | None:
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
        return False if all(e.name.startswith("builtins.") for e in (left, right)) else None
    for one, other in ((left, right), (right, left)):
        # A name such as `nn.ReLU` is never None; one such as `os.altsep` may be.
        if isinstance(one, External) and one.name.startswith(("mindspore.", "builtins.")):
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
