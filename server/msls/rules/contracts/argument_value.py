"""An argument has the right type, and a value that MindSpore refuses.

It is a number out of range, a sequence of the wrong length, a string that is not allowed, or an
axis that the tensor does not have. The rule follows contracts that were measured
on real MindSpore.

Bad:

    print(nn.Conv2d(3, 8, 3, stride=0))

Good:

    print(nn.Conv2d(3, 8, 3, stride=1))
"""

from __future__ import annotations

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.interpreter.facts.contracts import ContractBroken
from msls.rules.contracts._shared import refuse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, shortened
from msls.text.language import Text

RULE = Rule(
    "MS752",
    "argument-value",
    __doc__,
    """参数的类型正确，取值却不被 MindSpore 接受。

可能是超出范围的数、长度不对的序列、不允许的字符串，或张量没有的轴。
此规则依据在真实 MindSpore 上实测得到的约定。
""",
)

VALUE = Text("{value}", " {value}")
OF_LENGTH = Text("a sequence of length {length}", "长度为 {length} 的序列")
AXIS = Text("axis {axis} of a tensor of rank {rank}", " {rank} 维张量的第 {axis} 轴")


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    clause = fact.clause
    value, about, site = fact.given[clause.slot]
    if clause.sort in ("int", "float"):
        refuse(fact, report, VALUE.format(value=shortened(repr(about.value))))
    elif clause.sort == "each":
        items = ("?" if item.value is ... else repr(item.value) for item in about.items or ())
        refuse(fact, report, VALUE.format(value=shortened(f"({', '.join(items)})")))
    elif clause.sort == "length":
        refuse(fact, report, OF_LENGTH.format(length=fact.trait))
    elif clause.sort == "axis":
        rank = len(fact.given[clause.others[0]].about.shape or ())
        refuse(fact, report, AXIS.format(axis=about.value, rank=rank))
    elif clause.sort == "text":
        text = str(about.value)
        fixes = [
            Fix(
                WRITE.format(text=f'"{each}"'),
                with_string(value.origin, each),
                value.origin == site,
            )
            for each in clause.accepted
            if each.lower() == text.lower()
        ]
        refuse(fact, report, VALUE.format(value=f'"{shortened(text)}"'), fixes)
