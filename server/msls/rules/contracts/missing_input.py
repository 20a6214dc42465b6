"""A call lacks its last argument, where no signature says that it is needed.

Many Primitives have no signature, a function with overloads has several, and some defaults of
`None` are refused. The rule follows contracts that were measured on real MindSpore.

Bad:

    print(ops.SigmoidCrossEntropyWithLogits()(ops.ones((2, 3))))

Good:

    print(ops.SigmoidCrossEntropyWithLogits()(ops.ones((2, 3)), ops.ones((2, 3))))
"""

from __future__ import annotations

from msls.interpreter.facts.contracts import ContractBroken
from msls.rules.common.contracts import slot_name
from msls.rules.contracts._shared import tell
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import short_name
from msls.text.language import Text

RULE = Rule(
    "MS755",
    "missing-input",
    __doc__,
    """调用时少传了最后一个参数，而签名并未表明它是必需的。

许多 Primitive 没有签名，带重载的函数有多个签名，有些默认值 `None` 本身就不被接受。
此规则依据在真实 MindSpore 上实测得到的参数约束。
""",
)

MESSAGE = Text("`{api}` also needs {slot}", "`{api}` 还需要{slot}")


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    if fact.clause.sort == "missing":
        message = MESSAGE.format(api=short_name(fact.name), slot=slot_name(fact.clause.accepted[0]))
        tell(fact, report, fact.call.site, message)
