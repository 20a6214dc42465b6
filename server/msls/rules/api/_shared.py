"""How sure a claim about the API is, and the words for it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from string import digits
from typing import NamedTuple

from msls.fixes.fix import Fix
from msls.knowledge.api import Basis, Symbol
from msls.knowledge.api.tables import Table, all_tables, releases_where
from msls.knowledge.api.words import is_another_word
from msls.knowledge.release import label_of
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Subject
from msls.text.language import Text
from msls.text.spelling import close_names
from msls.values.base import Site

IsFaulty = Callable[[Table], bool]

USE = Text("use `{name}`", "请改用 `{name}`")
DID_YOU_MEAN = Text("did you mean `{name}`?", "是否想写 `{name}`？")

_IN_RELEASE = Text("{claim} in MindSpore {release}", "在 MindSpore {release} 中，{claim}")
_IN_GUESS = Text(
    "{claim} in MindSpore {release}, the assumed release",
    "在假定的 MindSpore {release} 中，{claim}",
)
_IN_DOCUMENTS = Text(
    "{claim} in MindSpore {release}, as documented, not run",
    "根据文档（未经运行），在 MindSpore {release} 中，{claim}",
)
_IN_NEIGHBOURS = Text(
    "{claim} in MindSpore {known}; {release} has no table",
    "在 MindSpore {known} 中，{claim}；{release} 没有对应的表",
)
_ELSEWHERE = Text("{claim} (it works in {releases})", "{claim}（在 {releases} 中可用）")
_WITH_ADVICE = Text("{claim}; {advice}", "{claim}；{advice}")
_AT_MOST = {
    Basis.DOCUMENTS: Severity.WARNING,
    Basis.NEIGHBOURS: Severity.WARNING,
    Basis.NEAREST: Severity.INFORMATION,
}
_SIMILARITY = 0.8


class Verdict(NamedTuple):
    """`elsewhere` names the releases where the code is right, if any."""

    severity: Severity
    elsewhere: str


def judge(report: Report, is_faulty: IsFaulty, is_right: IsFaulty) -> Verdict | None:
    """None unless all that is known of the release says that the code is faulty."""
    api = report.query.api
    if report.context.release_guarded or not all(map(is_faulty, api.witnesses)):
        return None
    elsewhere = releases_where(is_right)
    if report.query.release.guessed and not all(map(is_faulty, all_tables())):
        return Verdict(Severity.INFORMATION if elsewhere else Severity.WARNING, elsewhere)
    return Verdict(_AT_MOST.get(api.basis, Severity.ERROR), elsewhere)


def judge_symbol(report: Report, name: str, is_faulty: Callable[[Symbol], bool]) -> Verdict | None:
    """As `judge`, of a function, class or method that the project leaves as it is."""
    query = report.query
    # This runs for every call, so the usual case comes first.
    own = query.api.witnesses[0].symbol(name)
    owner, _, member = name.rpartition(".")
    if own is None or not is_faulty(own) or query.is_patched(owner, member):
        return None
    if any(query.is_patched(c, m) for c, m in ((name, "__init__"), (owner, "construct"))):
        return None

    def answer(table: Table) -> bool | None:
        symbol = table.symbol(name)
        if symbol is None:
            return None
        return is_faulty(symbol) or (None if _hides_its_inputs(name, symbol) else False)

    return judge(report, lambda table: answer(table) is True, lambda table: answer(table) is False)


def _hides_its_inputs(name: str, symbol: Symbol) -> bool:
    """What takes only `**kwargs`, or as a Primitive `*args`, checks them later."""
    if any(each.parameters for each in symbol.overloads):
        return False
    if name.endswith(".__call__"):
        return all(each.any_positional for each in symbol.overloads)
    return all(each.any_keyword and not each.any_positional for each in symbol.overloads)


def whose(has_trait: Callable[[Symbol], object]) -> Subject:
    """For `Rule.on`: the names whose symbol in the release has this trait."""
    return lambda name, api: (symbol := api.witnesses[0].symbol(name)) and has_trait(symbol)


def own_symbol(report: Report, name: str) -> Symbol:
    """Of a name that `whose` picked."""
    symbol = report.query.api.witnesses[0].symbol(name)
    assert symbol is not None
    return symbol


def tell(
    report: Report,
    verdict: Verdict,
    site: Site,
    claim: Text,
    advice: Text | None = None,
    fixes: Iterable[Fix | None] = (),
    related: Iterable[Note] = (),
) -> None:
    api, release = report.query.api, report.query.release
    if api.basis is Basis.DOCUMENTS:
        claim = _IN_DOCUMENTS.format(claim=claim, release=release.label)
    elif api.basis in _AT_MOST:
        known = ", ".join(label_of(table.version) for table in reversed(api.neighbours))
        claim = _IN_NEIGHBOURS.format(claim=claim, known=known, release=release.label)
    elif verdict.elsewhere:
        wording = _IN_GUESS if release.guessed else _IN_RELEASE
        claim = wording.format(claim=claim, release=release.label)
    if verdict.elsewhere:
        claim = _ELSEWHERE.format(claim=claim, releases=verdict.elsewhere)
    message = _WITH_ADVICE.format(claim=claim, advice=advice) if advice else claim
    report.add(verdict.severity, site, message, related, fixes, depends_on_release=True)


def nearest(name: str, candidates: Collection[str]) -> str | None:
    """One that differs in case or underscores only, or else by a slip of the hand."""
    return _nearest(name, frozenset(candidates))


@lru_cache(maxsize=256)
def _nearest(name: str, candidates: frozenset[str]) -> str | None:
    def plain(text: str) -> str:
        return text.lower().replace("_", "")

    public = sorted(each for each in candidates if each == each.strip("_") != name)
    same = [each for each in public if plain(each) == plain(name)]
    same.sort(key=lambda each: each[0].isupper() != name[:1].isupper())
    # Short names are all close to one another.
    close = close_names(name, public, _SIMILARITY, most=2) if len(name) > 4 else []
    # `betas` is no more `beta1` than `beta2`.
    if len(close) == 2 and close[0].rstrip(digits) == close[1].rstrip(digits) != close[0]:
        close = [each for each in close if name.endswith(each[-1])]
    return next(iter(same or [each for each in close[:1] if not is_another_word(name, each)]), None)
