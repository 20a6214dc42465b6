"""A function that takes `**kwargs` is given a keyword that it does not know.

Its signature accepts any keyword, so no type checker sees the slip. The rule follows contracts
that were measured on real MindSpore.

Bad:

    ms.set_auto_parallel_context(gradient_mean=True)

Good:

    ms.set_auto_parallel_context(gradients_mean=True)

Fix: Renames the keyword to one that is spelt almost the same. It is unsafe, as it is a guess.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.contracts import ContractBroken
from msls.rules.common.arguments import keyword_site
from msls.rules.contracts._shared import tell
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, short_name
from msls.text.language import Text
from msls.text.spelling import close_names

RULE = Rule(
    "MS756",
    "refused-keyword",
    __doc__,
    """接受 `**kwargs` 的函数收到了它不认识的关键字参数。

它的签名接受任何关键字，所以类型检查器发现不了。此规则依据在真实 MindSpore 上实测得到的参数约束。

Fix: 把关键字改为拼写相近的那个。这是猜测，因此是不安全的修复。
""",
)

MESSAGE = Text("`{api}` has no keyword `{name}`", "`{api}` 没有关键字参数 `{name}`")
NEAR = Text("{message}; did you mean `{near}`?", "{message}；是否想写 `{near}`？")

_SIMILARITY = 0.8


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    if fact.clause.sort != "keyword":
        return
    name, call = fact.clause.slot, fact.made or fact.call
    site, fix = keyword_site(call, name), None
    message = MESSAGE.format(api=short_name(fact.name), name=name)
    for near in close_names(name, fact.clause.tolerated, _SIMILARITY):
        message = NEAR.format(message=message, near=near)
        fix = site and Fix(WRITE.format(text=near), replace(site, near))
    tell(fact, report, site or call.site, message, [fix])
