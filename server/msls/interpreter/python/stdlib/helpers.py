"""`itertools`, `functools`, `operator`, `copy` and `eval`, as networks use them."""

from __future__ import annotations

from functools import partial, reduce
from itertools import accumulate, product
from math import prod

from msls.interpreter.python import arithmetic, names
from msls.interpreter.python.branching import unrolled
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import model
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS
from msls.values.copying import Copier
from msls.values.objects import (
    Class,
    DictValue,
    Instance,
    Object,
)
from msls.values.plain import Lazy, TupleValue, as_int, as_str
from msls.values.sequences import concatenated, elements
from msls.values.settings import Attributes

_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "floordiv": "//", "truediv": "/"}
_MAX_COPIED_DEPTH = 24


def _unknown_iterator(call: Call) -> Value:
    return Lazy(TupleValue(None, element=UNKNOWN.with_marks(call.marks)), "iterator")


@model("itertools.repeat")
def _repeat(_: Machine, call: Call) -> Value:
    value, times = call.get(0) or UNKNOWN, as_int(call.get(1, "times"))
    items = (value,) * times if times is not None and 0 <= times <= MAX_ITEMS else None
    return Lazy(TupleValue(items, element=value), "iterator")


@model("itertools.chain")
def _chain(_: Machine, call: Call) -> Value:
    if not call.is_complete:
        return _unknown_iterator(call)
    contents = map(elements, call.positional)
    return Lazy(reduce(concatenated, contents, TupleValue(())), "iterator")


@model("itertools.product")
def _product(_: Machine, call: Call) -> Value:
    columns = [elements(value).items or () for value in call.positional]
    if call.keywords or not call.is_complete or not 0 < prod(map(len, columns)) <= MAX_ITEMS:
        return _unknown_iterator(call)
    return Lazy(TupleValue(tuple(map(TupleValue, product(*columns)))), "iterator")


@model("itertools.accumulate")
def _accumulate(machine: Machine, call: Call) -> Value:
    items = unrolled(machine, elements(call.get(0) or UNKNOWN))
    if items is None or len(call.values) > 1:
        return _unknown_iterator(call)
    sums = accumulate(items, lambda a, b: arithmetic.binary(machine, "+", a, b, call.site))
    return Lazy(TupleValue(tuple(sums)), "iterator")


@model("functools.reduce")
def _reduce(machine: Machine, call: Call) -> Value:
    function = call.get(0) or UNKNOWN
    items = unrolled(machine, elements(call.get(1) or UNKNOWN))
    if not items or not call.is_complete:
        return machine.call(UNKNOWN, call)
    return reduce(
        lambda a, b: machine.call(function, Call(call.site, (a, b))), (*call.positional[2:], *items)
    )


def _operator(symbol: str, machine: Machine, call: Call) -> Value:
    return arithmetic.binary(
        machine, symbol, call.get(0) or UNKNOWN, call.get(1) or UNKNOWN, call.site
    )


for _name, _symbol in _OPERATORS.items():
    model(f"operator.{_name}")(partial(_operator, _symbol))


class _Copier(Copier):
    def __init__(self, machine: Machine, levels: int) -> None:
        super().__init__()
        self._machine = machine
        self._levels = levels

    def in_place_of(self, value: Value, depth: int) -> Value | None:
        if depth >= self._levels:
            return value
        if isinstance(value, Attributes):
            return self.copy(DictValue(value.content), depth)
        self._machine.budget.steps -= isinstance(value, Object)
        mro = value.mro if isinstance(value, Instance) else ()
        is_customised = any(
            isinstance(c, Class) and c.slots.keys() & {"__copy__", "__deepcopy__"} for c in mro
        )
        is_too_much = depth > _MAX_COPIED_DEPTH or self._machine.budget.steps < 0
        return UNKNOWN if is_customised or is_too_much else None


@model("copy.copy")
def _copy(machine: Machine, call: Call) -> Value:
    return _Copier(machine, 1).copy(call.get(0) or UNKNOWN)


@model("copy.deepcopy")
def _deepcopy(machine: Machine, call: Call) -> Value:
    return _Copier(machine, _MAX_COPIED_DEPTH + 2).copy(call.get(0) or UNKNOWN)


@model("builtins.eval")
def _eval(machine: Machine, call: Call) -> Value:
    """Configurations name their layers in strings, such as "nn.LayerNorm". Nothing else is read."""
    first, *rest = parts = (as_str(call.get(0)) or "").split(".")
    if len(call.values) != 1 or not all(part.isidentifier() for part in parts):
        return UNKNOWN.with_marks(call.marks)
    value = names.lookup(machine, first)
    for name in rest:
        value = machine.attribute(value, name, call.site)
    return value
