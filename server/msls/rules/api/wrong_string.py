"""A string argument is none of the allowed values.

Most are case sensitive: `nn.Conv2d` refuses `pad_mode="SAME"`, though the pools take it, and the
CPU is `"CPU"`.

Bad:

    print(nn.Conv2d(1, 4, 3, pad_mode="SAME"))

Good:

    print(nn.Conv2d(1, 4, 3, pad_mode="same"))

Fix: Writes the value that was probably meant. It is safe where only the case is wrong, and the
string is written in the call itself.
"""

from __future__ import annotations

from functools import lru_cache

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Api, Symbol
from msls.knowledge.api.symbols import Strings
from msls.knowledge.renames import STRINGS
from msls.rules.api._shared import judge_symbol, nearest, own_symbol, tell, whose
from msls.rules.common.arguments import argument
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, listed, short_name, shortened
from msls.text.language import Text
from msls.text.spelling import close_names
from msls.values.plain import as_str

RULE = Rule(
    "MS705",
    "wrong-string",
    __doc__,
    """字符串参数不在允许的取值之内。

多数取值区分大小写：`nn.Conv2d` 不接受 `pad_mode="SAME"`（池化层则接受），CPU 应写作 `"CPU"`。

Fix: 改为可能想写的值。仅大小写有误、且字符串直接写在调用中时，是安全的修复。
""",
)

MESSAGE = Text('`{api}` refuses `{name}="{given}"`', '`{api}` 不接受 `{name}="{given}"`')
ALLOWED = Text("it takes {allowed}", "可用的取值有 {allowed}")

_SIMILARITY = 0.8


@RULE.on(BuiltinCalled, whose(lambda symbol: symbol.strings))
def check(fact: BuiltinCalled, report: Report) -> None:
    for name, position, strings in _string_parameters(report.query.api, fact.name):
        given = as_str(fact.call.get(position, name))
        if given is not None and given not in strings.allowed and not strings.accepts(given):
            _report(fact, own_symbol(report, fact.name), name, given, report)


@lru_cache(maxsize=1024)
def _string_parameters(api: Api, name: str) -> list[tuple[str, int | None, Strings]]:
    symbol = api.witnesses[0].symbol(name)
    assert symbol is not None
    return [(each, symbol.positions.get(each), strings) for each, strings in symbol.strings.items()]


def _report(fact: BuiltinCalled, symbol: Symbol, name: str, given: str, report: Report) -> None:
    value, site = argument(fact, symbol, name)
    verdict = judge_symbol(
        report, fact.name, lambda s: name in s.strings and not s.strings[name].accepts(given)
    )
    if verdict is None or value is None:
        return
    if not given and report.context.assumed and value.origin != site:
        # An empty default is there to be given.
        verdict = verdict._replace(severity=Severity.INFORMATION)
    allowed = symbol.strings[name].spellings
    synonym = STRINGS.get(given.lower())
    by_lower = {each.lower(): each for each in allowed}
    close = (by_lower[each] for each in close_names(given.lower(), by_lower, _SIMILARITY))
    right = synonym if synonym in allowed else nearest(given, allowed) or next(close, None)
    fix = None
    if right is not None:
        is_safe = right.lower() == given.lower() and value.origin == site and not verdict.elsewhere
        fix = Fix(WRITE.format(text=f'"{right}"'), with_string(value.origin, right), is_safe)
    claim = MESSAGE.format(api=short_name(fact.name), name=name, given=shortened(given))
    advice = ALLOWED.format(allowed=listed(f'"{each}"' for each in allowed))
    related = [(value.origin, VALUE_COMES_FROM)]
    tell(report, verdict, site or fact.call.site, claim, advice, [fix], related)
