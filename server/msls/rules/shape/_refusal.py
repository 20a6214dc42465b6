"""Reports what a shape function refuses in its own words."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from msls.fixes.fix import Fix
from msls.operators.facts import Fault, Refused
from msls.rules.common.operations import defined_at, on_cpu, refuse, subject
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.rules.wording import VALUE_COMES_FROM
from msls.values.base import Value
from msls.values.dimensions import describe
from msls.values.objects import items_of
from msls.values.plain import Const, as_dim
from msls.values.tensors import Tensor


def _shown(field: object) -> object:
    if isinstance(field, Tensor):
        return shape_text(field)
    if isinstance(field, Const):
        return field.value
    if not isinstance(field, Value):
        return field
    items = items_of(field)
    return as_dim(field) or "?" if items is None else describe(tuple(map(as_dim, items)))


def report_refusals(
    rule: Rule, fault: Fault, mend: Callable[[Refused], Iterable[Fix | None]] = lambda _: ()
) -> None:
    """Each tensor and each value that the message names gets a note on where it came from."""

    def check(fact: Refused, report: Report) -> None:
        site = fact.op.call.site
        # A misspelt keyword, for one, explains why a setting is missing.
        if fact.fault is not fault or report.is_explained([site], site):
            return
        # A default of 0 is often a placeholder that every caller overrides.
        if fault is Fault.SIZE and report.context.assumed and report.context.alone:
            return
        op, fields = fact.op, fact.fields
        shown = {name: _shown(field) for name, field in fields.items()}
        message, at_most = fact.message.format(operator=subject(op), **shown), Severity.ERROR
        if fact.only_on_cpu:
            message, at_most = on_cpu(report, message)
        notes: list[Note] = [defined_at(op)]
        for field in fields.values():
            if isinstance(field, Tensor):
                notes += history(field)
            elif isinstance(field, Value):
                notes.append((field.origin, VALUE_COMES_FROM))
        refuse(report, op, message, notes, mend(fact), at_most, fact.behaviour)

    rule.on(Refused)(check)
