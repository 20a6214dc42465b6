"""A Primitive is called with one input fewer than it needs.

Many Primitives have no signature to go by. The rule follows contracts that were
measured on real MindSpore.

Bad:

    print(ops.SigmoidCrossEntropyWithLogits()(ops.ones((2, 3))))

Good:

    print(ops.SigmoidCrossEntropyWithLogits()(ops.ones((2, 3)), ops.ones((2, 3))))
"""

from __future__ import annotations

from msls.interpreter.facts.contracts import ContractBroken
from msls.rules.contracts._shared import tell
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import INPUT, short_name
from msls.text.language import Text, counted

RULE = Rule(
    "MS755",
    "missing-input",
    __doc__,
    """调用 Primitive 时少传了一个输入。

许多 Primitive 没有可供参照的签名。此规则依据在真实 MindSpore 上实测得到的约定。
""",
)

MESSAGE = Text(
    "`{api}` needs {needed}, and is given {count}", "`{api}` 需要 {needed}，只传入了 {count} 个"
)


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    if fact.clause.sort == "missing":
        count = len(fact.call.positional)
        needed = counted(count + 1, INPUT)
        message = MESSAGE.format(api=short_name(fact.name), needed=needed, count=count)
        tell(fact, report, fact.call.site, message)
