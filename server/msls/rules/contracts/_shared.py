"""How sure a broken contract is, and the words for it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from msls.fixes.expressions import is_literal
from msls.fixes.fix import Fix
from msls.interpreter.facts.contracts import ContractBroken, Given
from msls.knowledge.contracts import is_enclosed
from msls.knowledge.contracts.clauses import Argument
from msls.knowledge.contracts.tables import measured_in
from msls.knowledge.effects import Mode
from msls.knowledge.release import Version, label_of
from msls.rules.common.contracts import need_of, slot_name
from msls.rules.common.instances import is_layer_by_mistake
from msls.rules.common.shape_tests import is_behind_shape_test
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.wording import CALLED_HERE, VALUE_COMES_FROM, listed, short_name, shortened
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import Shape, describe
from msls.values.plain import is_none

_MESSAGE = Text(
    "`{api}` refuses {given} for {slot}; it takes {need}",
    "`{api}` 的{slot}不接受{given}；需要{need}",
)
_BARE = Text("`{api}` refuses {given} for {slot}", "`{api}` 的{slot}不接受{given}")
_IN_PYNATIVE = Text("{message} (measured in PyNative)", "{message}（在 PyNative 模式下实测）")
_MEASURED_ON = Text(
    "{message} (measured on MindSpore {known}, not on {release})",
    "{message}（在 MindSpore {known} 上实测，{release} 未实测）",
)
_ON_RELEASE = Text(
    "{message} (on MindSpore {release}; not confirmed on {lenient})",
    "{message}（MindSpore {release} 如此，在 {lenient} 上未得到证实）",
)
_ON_GUESS = Text(
    "{message} (on MindSpore {release}, the assumed release; not confirmed on {lenient})",
    "{message}（假定的 MindSpore {release} 如此，在 {lenient} 上未得到证实）",
)
_ONLY_ON_GUESS = Text(
    "{message} (measured only on MindSpore {release}, the assumed release)",
    "{message}（仅在假定的 MindSpore {release} 上实测）",
)
_OF_THE_CALL = ("keyword", "missing")
_MADE = Text("it is made here", "在此处创建")


def _labels(versions: Iterable[Version]) -> str:
    return listed(map(label_of, sorted(versions)))


def _as_far_as_measured(
    fact: ContractBroken, report: Report, message: Text
) -> tuple[Text, Severity]:
    release, severity = report.query.release, Severity.ERROR
    if release.version not in fact.versions:
        message = _MEASURED_ON.format(
            message=message, known=_labels(fact.versions), release=release.label
        )
        if not is_enclosed(release, fact.versions):
            severity = Severity.INFORMATION if fact.lenient else Severity.WARNING
        elif fact.lenient:
            severity = Severity.WARNING
    elif fact.lenient:
        wording = _ON_GUESS if release.guessed else _ON_RELEASE
        message = wording.format(
            message=message, release=release.label, lenient=_labels(fact.lenient)
        )
        severity = Severity.INFORMATION if release.guessed else severity
    elif release.guessed and len(measured_in(fact.name)) == 1:
        message = _ONLY_ON_GUESS.format(message=message, release=release.label)
        severity = Severity.WARNING
    return message, severity


def _is_written_out(node: tree.Node, sort: str) -> bool:
    """Whether what is refused stands in the call itself."""
    if isinstance(node, tree.Display) and sort not in ("kind", "length"):
        return all(_is_written_out(item, sort) for item in node.items)
    return is_literal(node)


def shown(given: Given) -> str:
    """A tensor by its shape, and a sequence by its items."""

    def text(about: Argument) -> str:
        if about.items is not None:
            return f"({', '.join(map(text, about.items))})"
        if about.shape is not None:
            return describe(cast(Shape, about.shape))
        return "?" if about.value is ... else repr(about.value)

    return shortened(text(given.about))


def refuse(
    fact: ContractBroken, report: Report, what: Text, fixes: Iterable[Fix | None] = ()
) -> None:
    """`what` describes the argument."""
    clause = fact.clause
    need = need_of(clause, fact.clauses)
    message = (_MESSAGE if need else _BARE).format(
        api=short_name(fact.name), given=what, slot=slot_name(clause.slot), need=need
    )
    tell(fact, report, fact.given[clause.slot].site or fact.call.site, message, fixes)


def tell(
    fact: ContractBroken,
    report: Report,
    site: Site,
    message: Text,
    fixes: Iterable[Fix | None] = (),
) -> None:
    """A rule that was written for this very fault goes first."""
    context, clause = report.context, fact.clause
    given = fact.given[clause.slot]
    is_unmeasured_mode = context.mode is not Mode.PYNATIVE and not fact.holds_in_compiled
    if context.release_guarded or (is_unmeasured_mode and context.mode is Mode.GRAPH):
        return
    if report.is_explained([call.site for call in (fact.call, fact.made) if call], site):
        return
    if is_layer_by_mistake(given.value, site, report):
        return
    message, severity = _as_far_as_measured(fact, report, message)
    if is_unmeasured_mode:
        message, severity = _IN_PYNATIVE.format(message=message), min(severity, Severity.WARNING)
    # A test that msls could not decide may keep this value away, unless it is written right here.
    is_fixed = not clause.others and (
        clause.sort in _OF_THE_CALL or _is_written_out(site.node, clause.sort)
    )
    if not is_fixed and (report.is_on_undecided_branch or context.assumed):
        severity = min(severity, Severity.INFORMATION if context.alone else Severity.WARNING)
    if not is_fixed and is_behind_shape_test(report.query):
        severity = Severity.INFORMATION
    is_open = context.alone or context.assumed or report.is_on_undecided_branch
    if not is_fixed and is_none(given.value) and is_open:
        # It holds the place of a value that comes from elsewhere, or that is not needed.
        severity = Severity.INFORMATION
    if clause.only_on_cpu and context.alone:
        # It may be on a path that is meant for another device.
        severity = min(severity, Severity.WARNING)
    others = (fact.given.get(slot) for slot in clause.others[:1])
    related: list[Note] = [
        (each.value.origin, VALUE_COMES_FROM) for each in (given, *others) if each
    ]
    if fact.made:
        is_setting = fact.made.site.contains(site)
        related.append((fact.call.site, CALLED_HERE) if is_setting else (fact.made.site, _MADE))
    report.add(
        severity,
        site,
        message,
        dict.fromkeys(related),
        fixes,
        depends_on_mode=is_unmeasured_mode,
        depends_on_release=bool(fact.lenient),
    )
