"""An argument has the right type, and a value that MindSpore refuses.

It is a number out of range, a sequence of the wrong length, a string that is not allowed, or an
axis that the tensor does not have or that is given twice. The rule follows contracts that were
measured on real MindSpore.

Bad:

    print(nn.Conv2d(3, 8, 3, stride=0))

Good:

    print(nn.Conv2d(3, 8, 3, stride=1))
"""

from __future__ import annotations

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.interpreter.facts.contracts import ContractBroken
from msls.rules.contracts._shared import refuse, shown
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, shortened
from msls.text.language import Text
from msls.text.spelling import close_names

RULE = Rule(
    "MS752",
    "argument-value",
    __doc__,
    """参数的类型正确，取值却不被 MindSpore 接受。

可能是超出范围的数、长度不对的序列、不允许的字符串，张量没有的轴，或重复的轴。
此规则依据在真实 MindSpore 上实测得到的参数约束。
""",
)

VALUE = Text("{value}", " {value}")
OF_LENGTH = Text("a sequence of length {length}", "长度为 {length} 的序列")
AXIS = Text("axis {axis} of a tensor of rank {rank}", " {rank} 维张量的第 {axis} 轴")


def _meant(text: str, accepted: tuple[str, ...]) -> list[str]:
    same = [each for each in accepted if each.lower() == text.lower()]
    return same or close_names(text, accepted, 0.8)


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    clause = fact.clause
    value, about, site = given = fact.given[clause.slot]
    if clause.sort in ("int", "float"):
        refuse(fact, report, VALUE.format(value=shortened(repr(about.value))))
    elif clause.sort == "each" or fact.trait == "repeated":
        refuse(fact, report, VALUE.format(value=shown(given)))
    elif clause.sort == "length":
        refuse(fact, report, OF_LENGTH.format(length=fact.trait))
    elif clause.sort == "axis":
        rank = len(fact.given[clause.others[0]].about.shape or ())
        refuse(fact, report, AXIS.format(axis=shown(given), rank=rank))
    elif clause.sort == "text":
        text = str(about.value)
        fixes = [
            Fix(
                WRITE.format(text=f'"{each}"'),
                with_string(value.origin, each),
                value.origin == site and each.lower() == text.lower(),
            )
            for each in _meant(text, clause.accepted)
        ]
        refuse(fact, report, VALUE.format(value=f'"{shortened(text)}"'), fixes)
