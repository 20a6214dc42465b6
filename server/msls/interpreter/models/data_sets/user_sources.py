"""Runs the source of a GeneratorDataset for a few rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from msls.interpreter.models.data_sets.samples import sampling
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python import attributes, calls
from msls.syntax import tree
from msls.values.arguments import Generator, Native, made_up_call
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.dimensions import RowSymbol, of_symbol
from msls.values.objects import (
    CONTENT,
    Bound,
    Function,
    Instance,
    ListValue,
    content_of,
    is_fully_known,
)
from msls.values.plain import NONE, Const, Lazy, Scalar, TupleValue, as_int
from msls.values.sequences import concatenated, elements
from msls.values.signatures import signature_of
from msls.values.tensors import Derivation, Tensor

_MAX_ROWS = 8


class Row(NamedTuple):
    value: Value
    site: Site | None


class Sampled(NamedTuple):
    """`is_indexed` says whether the source has `__getitem__`."""

    rows: Sequence[Row] = ()
    size: int | None = None
    is_indexed: bool | None = None


def sample_source(
    machine: MindSporeMachine, source: Value, site: Site, by_number: bool = True
) -> Sampled:
    """Unless it is indexed `by_number`, the project's own sampler says what an index is."""
    with sampling(machine):
        if isinstance(source, Instance):
            return _of_instance(machine, source, site, by_number)
        if isinstance(source, (Function, Bound, Native)):
            return _of_callable(machine, source, site)
        is_indexed = isinstance(source, Tensor) or content_of(source) is not None
        is_iterated = isinstance(source, Generator)
        known = True if is_indexed else False if is_iterated else None
        return _of_iterable(machine, source, site)._replace(is_indexed=known)


def _of_instance(
    machine: MindSporeMachine, source: Instance, site: Site, by_number: bool
) -> Sampled:
    def method(name: str) -> Value | None:
        return attributes.method_of(machine, source, name)

    length, get_item = method("__len__"), method("__getitem__")
    size = as_int(machine.call(length, made_up_call(site, complete=True))) if length else None
    if get_item:
        # An empty list in `__init__` is often filled by code that is not followed.
        indices: list[Value] = [Scalar("int", of_symbol(RowSymbol("index")))]
        if not by_number:
            indices = [UNKNOWN]
        elif size:
            indices = [Const(index) for index in sorted({0, size // 2, size - 1})]
        rows = [row for index in indices for row in _returned(machine, get_item, site, index)]
        return Sampled(rows, size or None, True)
    if not is_fully_known(source.mro):
        return Sampled()
    if not (start := method("__iter__") or method("__call__")):
        return Sampled(is_indexed=False)
    sampled = _of_callable(machine, start, site)
    if not sampled.rows and (step := method("__next__")):
        sampled = Sampled(_returned(machine, step, site))
    return Sampled(sampled.rows, size or sampled.size, False)


def _returned(machine: MindSporeMachine, method: Value, site: Site, *given: Value) -> list[Row]:
    call, signature = made_up_call(site, *given, complete=True), signature_of(method)
    if signature is None or not isinstance(method, Bound) or isinstance(method.function, Native):
        return [Row(machine.call(method, call), None)]
    returns = calls.run_function(machine, signature.function, call.with_first(*signature.bound))
    # Falling off the end, on a path that may never be taken, says nothing of the rows.
    return [Row(value, at) for at, value in returns if at is not None or len(returns) == 1]


def _of_callable(machine: MindSporeMachine, function: Value, site: Site) -> Sampled:
    call, signature = made_up_call(site, complete=True), signature_of(function)
    if signature and getattr(signature.function.node, "suspends", False):
        made = Generator(signature.function, call.with_first(*signature.bound))
        return _of_generator(machine, made)
    return _of_iterable(machine, machine.call(function, call), site)._replace(is_indexed=False)


def _of_iterable(machine: MindSporeMachine, source: Value, site: Site) -> Sampled:
    if isinstance(source, Generator):
        return _of_generator(machine, source)
    if isinstance(source, Tensor):
        row = source.derived(source.shape and source.shape[1:])
        row.origin, row.derivation = source.origin, Derivation("", site, (source,))
        return Sampled([Row(row, None)], source.length if isinstance(source.length, int) else None)
    if not isinstance(source, Lazy) and content_of(source) is None:
        return Sampled()
    content = elements(source)
    rows = _spread((content.element,) if content.items is None else content.items)
    return Sampled([Row(row, row.origin) for row in rows], len(content.items or ()) or None)


def _spread(items: Sequence[Value]) -> Sequence[Value]:
    return items if len(items) <= _MAX_ROWS else [*items[: _MAX_ROWS - 1], items[-1]]


def _of_generator(machine: MindSporeMachine, generator: Generator) -> Sampled:
    function = generator.function
    assert isinstance(function, Function)
    rows: list[Row] = []
    # A list on the heap keeps its true length through loops that are skipped.
    tally = ListValue(TupleValue(()))

    def note(node: tree.Yield, value: Value) -> None:
        site = machine.site(node.value or node)
        content = elements(value) if node.delegates else TupleValue((value,))
        rows.extend(Row(row, site) for row in _spread(content.items or (content.element,)))
        added = TupleValue(content.items and (NONE,) * len(content.items))
        machine.heap.write(tally, CONTENT, concatenated(tally.content, added))

    outer, machine.on_yield = machine.on_yield, note
    calls.run_function(machine, function, generator.call, even_if_it_suspends=True)
    machine.on_yield = outer
    if machine.budget.steps <= 0 or all(isinstance(row.value, Unknown) for row in rows):
        return Sampled(rows or [Row(UNKNOWN, None)], None, False)
    return Sampled(rows, len(tally.content.items or ()) or None, False)
