"""NumPy on constants. Networks work out their widths, depths and drop rates with it."""

from __future__ import annotations

import math
import operator as python
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import ListValue, items_of
from msls.values.plain import Const, TupleValue
from msls.values.tensors import Role, Tensor, as_number

MAX_NUMBERS = 256
_LARGEST = 2**62

_ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "add": python.add, "sub": python.sub, "subtract": python.sub, "mul": python.mul,
    "multiply": python.mul, "div": python.truediv, "divide": python.truediv,
    "floor_divide": python.floordiv, "remainder": python.mod, "sqrt": math.sqrt, "log": math.log,
    "log2": math.log2, "exp": math.exp, "abs": abs, "maximum": max, "minimum": min,
    "lcm": math.lcm, "gcd": math.gcd,
    "floor": lambda x: float(math.floor(x)),
    "ceil": lambda x: float(math.ceil(x)),
    "round": lambda x: type(x)(round(x)),
    **dict.fromkeys(("pow", "power"), lambda x, y: type(x + y)(math.pow(x, y))),
}  # fmt: skip
_REDUCTIONS: dict[str, Callable[[Any], Any]] = {
    "sum": sum, "prod": math.prod, "max": max, "min": min,
}  # fmt: skip


def vector_of(items: Sequence[Value]) -> tuple[float, ...] | None:
    numbers = [number for number in map(as_number, items) if number is not None]
    if not 0 < len(numbers) == len(items) <= MAX_NUMBERS:
        return None
    return tuple(numbers if all(isinstance(n, int) for n in numbers) else map(float, numbers))


def _numbers_in(value: Value) -> tuple[float, ...] | None:
    if isinstance(value, Tensor):
        is_plain = value.role is Role.NUMPY and value.dtype in ("int64", "float64")
        return value.numbers if is_plain else None
    return vector_of(items_of(value) or [value])


def array_of(numbers: Sequence[float]) -> Tensor:
    dtype = "int64" if all(isinstance(number, int) for number in numbers) else "float64"
    made = Tensor((len(numbers),), dtype, role=Role.NUMPY)
    made.numbers = tuple(numbers)
    return made


def folded(name: str, call: Call) -> Value | None:
    """The result of the NumPy function or method `name`, if its arguments are all constants."""
    operands = [numbers for numbers in map(_numbers_in, call.positional) if numbers]
    if not call.is_complete or not 0 < len(operands) == len(call.positional):
        return None
    if name == "unique":
        return _unique(operands[0], call)
    if call.keywords:
        return None
    try:
        return _computed(name, operands, all(isinstance(v, Const) for v in call.positional))
    except (ArithmeticError, TypeError, ValueError):
        return None


def _computed(name: str, operands: list[tuple[float, ...]], are_scalars: bool) -> Value | None:
    length = max(map(len, operands))
    if name in _ELEMENTWISE and all(len(numbers) in (1, length) for numbers in operands):
        if name == "log" and len(operands) > 1:
            return None
        rows = zip(*(numbers * (length // len(numbers)) for numbers in operands))
        results = [_ELEMENTWISE[name](*row) for row in rows]
    elif name in _REDUCTIONS and len(operands) == 1:
        results, are_scalars = [_REDUCTIONS[name](operands[0])], True
    elif name == "cumsum" and len(operands) == 1:
        results, are_scalars = list(accumulate(operands[0])), False
    else:
        return None
    if not all(abs(result) < _LARGEST for result in results):
        return None
    return Const(results[0]) if are_scalars else array_of(results)


def _unique(numbers: tuple[float, ...], call: Call) -> Value | None:
    distinct = sorted(set(numbers))
    counted = call.get(None, "return_counts")
    if len(call.values) == 1:
        return array_of(distinct)
    if len(call.values) == 2 and isinstance(counted, Const) and counted.value is True:
        return TupleValue((array_of(distinct), array_of([numbers.count(n) for n in distinct])))
    return None


def as_list(vector: Tensor) -> Value | None:
    if vector.numbers is None or vector.shape == ():
        return None
    return ListValue(TupleValue(tuple(map(Const, vector.numbers))))
