"""Finds the call that failed where PyNative, running ahead, has raised at a later one."""

from __future__ import annotations

from collections.abc import Iterator

from msls.engine.logs.calls import CALLED_AS, key_of
from msls.engine.logs.evidence import Evidence
from msls.knowledge.logs import Failure, Reading
from msls.project.source import Source
from msls.rules.finding import Span
from msls.rules.report import span_of
from msls.syntax import tree


def earlier_call(
    failure: Failure, reading: Reading, evidence: Evidence, source: Source, statement: Span
) -> Span | None:
    """`statement` is where it was raised, in `source`. None if nothing points away from there."""
    key = key_of(reading.operator)
    is_spelt_out = key in CALLED_AS or reading.operator.startswith("Inplace")
    if not (failure.is_deferred or (failure.may_be_deferred and is_spelt_out)):
        return None
    names = CALLED_AS.get(key, (key,))
    written = list(_calls_of(source, names))
    impossible = [call for call in written if _cannot_run(key, _numbers(call))]
    if len(impossible) == 1:
        return _name_of(source, impossible[0])
    is_here = any(statement.start <= call.start < statement.end for call in written)
    if is_here and not failure.is_raised_on_reading:
        return None
    function = source.module.function_at(statement.start)
    start = function.start if function else statement.start
    if before := [call for call in written if start <= call.start and call.end <= statement.start]:
        return _name_of(source, max(before, key=lambda call: call.end))
    return _last_run(evidence, names, statement) or (
        _name_of(source, written[0]) if len(written) == 1 else _giver(evidence, source, statement)
    )


def _calls_of(source: Source, names: tuple[str, ...]) -> Iterator[tree.Call]:
    for call in source.index.of_kind(tree.Call):
        function = call.function
        name = function.name if isinstance(function, tree.Attribute) else tree.dotted_name(function)
        if name and key_of(name) in names:
            yield call


def _name_of(source: Source, call: tree.Call) -> Span:
    """In a chain of calls over several lines, it is the name that is on the call's own line."""
    return Span(source.path, call.function.end - 1, call.function.end)


def _numbers(call: tree.Call) -> list[int]:
    """The ints that are written as its arguments, or in a tuple that is one."""
    values = [argument.value for argument in call.arguments if not argument.keyword]
    found = []
    for node in values[-1].items if values and isinstance(values[-1], tree.Display) else values:
        sign = -1 if isinstance(node, tree.Unary) and node.operator == "-" else 1
        number = node.operand if isinstance(node, tree.Unary) else node
        if isinstance(number, tree.Constant) and type(number.value) is int:
            found.append(sign * number.value)
    return found


def _cannot_run(key: str, numbers: list[int]) -> bool:
    """Whatever the tensor is."""
    if key == "transpose" and len(numbers) > 2:
        return len(set(numbers)) < len(numbers) or max(numbers) >= len(numbers)
    return key == "reshape" and (numbers.count(-1) > 1 or min(numbers, default=0) < -1)


def _run_before(evidence: Evidence, statement: Span) -> Iterator[tuple[str, Span]]:
    """What the script has called by then, the latest first."""
    spans = ((each.name, span_of(each.call.site)) for each in reversed(evidence.calls))
    return (
        each for each in spans if each[1].path != statement.path or each[1].end <= statement.end
    )


def _last_run(evidence: Evidence, names: tuple[str, ...], statement: Span) -> Span | None:
    return next(
        (at for name, at in _run_before(evidence, statement) if key_of(name) in names), None
    )


def _giver(evidence: Evidence, source: Source, statement: Span) -> Span | None:
    """The last call before the statement, if that reads its result."""
    _, last = next(_run_before(evidence, statement), (None, None))
    if last is None or last.path != source.path:
        return None
    for scope in source.index.scopes():
        for name, bindings in scope.bindings.items():
            reads = scope.references.get(name, ())
            is_read = any(statement.start <= each.start < statement.end for each in reads)
            if is_read and any(b.by.start <= last.start < b.by.end for b in bindings):
                return last
    return None
