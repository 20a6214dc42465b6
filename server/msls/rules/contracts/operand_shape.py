"""An operator refuses a tensor's rank, or sizes that differ between its arguments.

This covers the operators that no other rule knows in detail. The rule follows
contracts that were measured on real MindSpore.

Bad:

    print(ops.Eig()(ops.ones((3, 2))))

Good:

    print(ops.Eig()(ops.ones((3, 3))))
"""

from __future__ import annotations

from msls.interpreter.facts.contracts import ContractBroken
from msls.rules.contracts._shared import refuse, shown
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text

RULE = Rule(
    "MS753",
    "operand-shape",
    __doc__,
    """算子不接受张量的维数，或不接受各参数之间不一致的尺寸。

此规则涵盖其他规则没有详细了解的算子，依据在真实 MindSpore 上实测得到的参数约束。
""",
)

SHAPE = Text("the shape {shape}", "形状 {shape}")
SHAPES = Text("the shapes {shapes}", "形状 {shapes}")
ITEMS = Text("{shape}", " {shape}")
BESIDE = Text("{what} beside {other}", "{what}（另一方为 {other}）")


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    clause = fact.clause
    own = fact.given[clause.slot]
    if clause.sort == "rank":
        refuse(fact, report, SHAPE.format(shape=shown(own)))
    elif clause.sort == "items" and fact.trait in ("ranks", "sizes"):
        refuse(fact, report, SHAPES.format(shapes=shown(own)))
    elif clause.sort in ("shape", "tie", "count"):
        what = (SHAPE if own.about.shape else ITEMS).format(shape=shown(own))
        if clause.others[0] != clause.slot:
            what = BESIDE.format(what=what, other=shown(fact.given[clause.others[0]]))
        refuse(fact, report, what)
