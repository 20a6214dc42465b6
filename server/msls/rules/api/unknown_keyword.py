"""A function, layer or method of MindSpore has no such keyword.

Keywords differ from PyTorch's (`axis` for `dim`, `has_bias` for `bias`, `learning_rate` for `lr`),
between functions, and between releases. A Primitive takes its attributes when it is made, not
when it is called.

Bad:

    print(ops.softmax(Tensor([[1.0, 2.0]]), dim=-1))

Good:

    print(ops.softmax(Tensor([[1.0, 2.0]]), axis=-1))

Fix: Renames the keyword, moves it to the constructor, or removes one that MindSpore does not need.
Only a rename to a keyword of the same meaning is safe, where no release takes the old one,
and so is the rewrite of an older release's keyword.
"""

from __future__ import annotations

from functools import lru_cache

from msls.fixes import arguments
from msls.fixes.expressions import is_literal
from msls.fixes.fix import Fix, combine, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.layers import construction_of
from msls.knowledge.api import Api, Symbol
from msls.knowledge.api.corrections import OTHER_KEYWORDS_IN_GRAPH
from msls.knowledge.effects import Mode
from msls.knowledge.renames import NEEDLESS_KEYWORDS, SYNONYMS
from msls.rules.api import _upgrading
from msls.rules.api._shared import DID_YOU_MEAN, judge_symbol, nearest, own_symbol, tell, whose
from msls.rules.common.arguments import keyword_site
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, listed, short_name
from msls.text.language import Text
from msls.text.spelling import is_opposite
from msls.values.base import Site

RULE = Rule(
    "MS703",
    "unknown-keyword",
    __doc__,
    """MindSpore 的函数、层或方法没有这个关键字参数。

参数名与 PyTorch 不同（`dim` 写作 `axis`，`bias` 写作 `has_bias`，`lr` 写作 `learning_rate`），
各函数之间、各版本之间也有差异。Primitive 的属性在创建时传入，而不是在调用时。

Fix: 重命名该参数、把它移到构造函数，或删除 MindSpore 不需要的参数。只有改为同义的参数名，
且没有任何版本接受原名时，才是安全的修复；改写旧版本的参数名也是安全的。
""",
)

MESSAGE = Text("`{api}` has no keyword `{name}`", "`{api}` 没有关键字参数 `{name}`")
NOT_AT_CALL = Text(
    "a call of `{api}` takes no keyword `{name}`", "调用 `{api}` 时不接受关键字参数 `{name}`"
)
MIXED = Text("no overload of `{api}` takes {names} together", "`{api}` 没有同时接受 {names} 的重载")
CALLED = Text("it is called `{name}`", "应写作 `{name}`")
TAKES = Text("it takes {names}", "可用的参数有 {names}")
AT_CONSTRUCTION = Text("give it when the object is made", "请在创建该对象时传入")
MOVE = Text("move it to the constructor", "移到构造函数")
REMOVE = Text("remove `{name}`", "删除 `{name}`")

_MAX_LISTED = 8
# Among so few keywords, one letter is enough to go by.
_FEW = 4


def _refuses(symbol: Symbol, keywords: set[str]) -> bool:
    return bool(symbol.overloads) and not any(
        overload.any_keyword or keywords.issubset(overload.names()) for overload in symbol.overloads
    )


@lru_cache(maxsize=4096)
def _accepts(api: Api, name: str, *keywords: str) -> bool:
    symbol = api.witnesses[0].symbol(name)
    return symbol is None or not _refuses(symbol, set(filter(None, keywords)))


def _lists_its_keywords(symbol: Symbol) -> bool:
    return bool(symbol.overloads) and not any(each.any_keyword for each in symbol.overloads)


@RULE.on(BuiltinCalled, whose(_lists_its_keywords))
def check(fact: BuiltinCalled, report: Report) -> None:
    if not fact.call.keywords or _accepts(report.query.api, fact.name, *fact.call.keywords):
        return
    given = set(filter(None, fact.call.keywords))
    verdict = judge_symbol(report, fact.name, lambda s: _refuses(s, given))
    may_be_compiled = report.context.mode is not Mode.PYNATIVE
    if verdict is None or (may_be_compiled and fact.name in OTHER_KEYWORDS_IN_GRAPH):
        return
    symbol, api = own_symbol(report, fact.name), short_name(fact.name)
    unknown = [name for name in fact.call.keywords if name and _refuses(symbol, {name})]
    for name in unknown:
        _report(fact, name, symbol, report)
    if not unknown:
        names = listed(f"`{name}`" for name in fact.call.keywords)
        tell(report, verdict, fact.call.site, MIXED.format(api=api, names=names))


def _report(fact: BuiltinCalled, name: str, symbol: Symbol, report: Report) -> None:
    call = fact.call
    verdict = judge_symbol(report, fact.name, lambda each: _refuses(each, {name}))
    if verdict is None:
        return
    whole, site = arguments.argument_at(call, name), keyword_site(call, name)
    others = {each for each in call.keywords if not _refuses(symbol, {each})}
    free = [
        each
        for overload in symbol.overloads
        if others.issubset(overload.names())
        for each in overload.names()[len(call.positional) :]
        if each not in call.keywords
    ]
    meant = next((each for each in free for group in SYNONYMS if {name, each} <= group), None)
    made = report.query.api.symbol(fact.name.removesuffix(".__call__"))
    is_call = fact.name.endswith(".__call__")
    advice, fix = None, None
    accepted = {each for overload in symbol.overloads for each in overload.names()}
    if upgrade := _upgrading.of_keyword(fact, name, accepted):
        advice, fix = upgrade.advice, upgrade.fix
    elif is_call and made and not meant and not _refuses(made, {name}):
        advice, fix = AT_CONSTRUCTION, _moved(fact, name, whole)
    elif right := meant or nearest(name, free) or _spelt_out(name, free):
        is_safe = bool(meant) and not verdict.elsewhere and verdict.severity is Severity.ERROR
        advice = (CALLED if meant else DID_YOU_MEAN).format(name=right)
        fix = Fix(WRITE.format(text=right), replace(site, right), is_safe)
    elif name in NEEDLESS_KEYWORDS or verdict.elsewhere:
        fix = Fix(REMOVE.format(name=name), arguments.remove_argument(call, name))
    elif 0 < len(set(free)) <= _MAX_LISTED and not symbol.overloads[0].any_positional:
        advice = TAKES.format(names=listed(f"`{each}`" for each in dict.fromkeys(free)))
    claim = (NOT_AT_CALL if is_call else MESSAGE).format(api=short_name(fact.name), name=name)
    tell(report, verdict, site or call.site, claim, advice, [fix])


def _spelt_out(name: str, free: list[str]) -> str | None:
    """The one keyword that this abbreviates, as `p` does `prob`, or that abbreviates it."""
    alike = {
        each
        for each in free
        if (each.startswith(name) or (len(each) > 2 and name.startswith(each)))
        and not is_opposite(name, each)
    }
    is_clear = len(alike) == 1 and (len(name) > 2 or len(set(free)) <= _FEW)
    return alike.pop() if is_clear else None


def _moved(fact: BuiltinCalled, name: str, whole: Site | None) -> Fix | None:
    made, value = construction_of(fact.receiver), fact.call.sites.get(name)
    if not (made and whole and value and is_literal(value.node) and made.leaves_out(name)):
        return None
    added = arguments.append_keyword(made.call, name, value.text)
    return Fix(MOVE, combine(arguments.remove_argument(fact.call, name), added))
