"""Reporting what rests on a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from msls.fixes.fix import Fix
from msls.interpreter.facts.checkpoints import StateLoaded, WeightsLoaded
from msls.interpreter.state.checkpoints import File
from msls.interpreter.state.parameters import Parameter
from msls.knowledge.api import CELL
from msls.knowledge.checkpoints import MAY_KEEP_A_PARAMETER
from msls.knowledge.training import MODEL
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.wording import kind_of, listed
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import DictValue, Instance, ListValue
from msls.values.plain import TupleValue, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

_WRITTEN = Text("`{file}` is written here", "`{file}` 在此处写出")
_GIVEN = Text("the given weights", "传入的权重")
_AND_MORE = Text("{names} and {count} more", "{names} 等另外 {count} 个")
_OBJECT = Text("an instance of `{name}`", "`{name}` 的实例")
DEFINED = Text("`{name}` is made here", "`{name}` 在此处创建")
_MAX_SHOWN = 3


def source_of(file: File | None) -> Text:
    return Text(f"`{file.name}`", f"`{file.name}`") if file else _GIVEN


def some(names: Sequence[str]) -> Text:
    shown = listed(f"`{name}`" for name in names[:_MAX_SHOWN])
    more = len(names) - _MAX_SHOWN
    return _AND_MORE.format(names=shown, count=more) if more > 0 else Text(shown, shown)


def pairs_of(fact: WeightsLoaded | StateLoaded) -> Iterator[tuple[Parameter, str, Tensor]]:
    """Each Parameter that is loaded, with its key and what it gets."""
    for parameter in fact.network.items:
        key = fact.keys.get(parameter.name or "")
        if key is not None and isinstance(weight := fact.weights[key], Tensor):
            yield parameter, key, weight


def sure_kind(value: Value) -> Text | None:
    """What it is, if that is surely no Parameter."""
    if isinstance(value, Tensor):
        step = value.derivation
        may_be_kept = step is not None and step.operator.rpartition(".")[2] in MAY_KEEP_A_PARAMETER
        is_plain = value.role is Role.NUMPY or (value.role is Role.DATA and not may_be_kept)
        return kind_of(value) if is_plain else None
    if isinstance(value, Instance):
        is_known = value.is_a(CELL) or value.is_a(MODEL)
        return _OBJECT.format(name=value.class_name) if is_known else None
    is_data = isinstance(value, (DictValue, ListValue, TupleValue)) or is_none(value)
    return kind_of(value) if is_data or scalar_kind(value) else None


def is_numpy(value: Value) -> bool:
    return isinstance(value, Tensor) and value.role is Role.NUMPY


def certainty(report: Report) -> Severity:
    """A test that msls could not decide may keep the values away."""
    return Severity.WARNING if report.is_on_undecided_branch else Severity.ERROR


def tell(
    report: Report,
    severity: Severity,
    site: Site,
    file: File | None,
    message: Text,
    notes: Iterable[Note] = (),
    fixes: Iterable[Fix | None] = (),
) -> None:
    if file is not None:
        notes = [*notes, (file.origin, _WRITTEN.format(file=file.name))]
        severity = severity if file.is_sure else min(severity, Severity.WARNING)
    report.add(min(severity, certainty(report)), site, message, notes, fixes)
