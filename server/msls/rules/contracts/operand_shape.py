"""An operator refuses a tensor's rank, or sizes that differ between its arguments.

This covers the operators that no other rule knows in detail. The rule follows
contracts that were measured on real MindSpore.

Bad:

    print(ops.SigmoidCrossEntropyWithLogits()(ops.ones((2, 3)), ops.ones((2, 1))))

Good:

    print(ops.SigmoidCrossEntropyWithLogits()(ops.ones((2, 3)), ops.ones((2, 3))))
"""

from __future__ import annotations

from msls.interpreter.facts.contracts import ContractBroken, Given
from msls.rules.contracts._shared import refuse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.dimensions import describe
from msls.values.tensors import Tensor

RULE = Rule(
    "MS753",
    "operand-shape",
    __doc__,
    """算子不接受张量的维数，或不接受各参数之间不一致的尺寸。

此规则涵盖其他规则没有详细了解的算子，依据在真实 MindSpore 上实测得到的约定。
""",
)

SHAPE = Text("the shape {shape}", "形状 {shape}")
BESIDE = Text("the shape {shape} beside {other}", "形状 {shape}（另一方为 {other}）")


def _shown(given: Given) -> str:
    value = given.value
    return describe(value.shape) if isinstance(value, Tensor) else repr(given.about.value)


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    clause = fact.clause
    if clause.sort == "rank":
        refuse(fact, report, SHAPE.format(shape=_shown(fact.given[clause.slot])))
    elif clause.sort in ("shape", "tie"):
        own, other = (_shown(fact.given[slot]) for slot in (clause.slot, clause.others[0]))
        refuse(fact, report, BESIDE.format(shape=own, other=other))
