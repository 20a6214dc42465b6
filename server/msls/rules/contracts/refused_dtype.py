"""An operator refuses a tensor's dtype, or dtypes that differ between its arguments.

The rule follows contracts that were measured on real MindSpore, on the CPU. What
only a CPU kernel refuses is reported only where the device is known to be the CPU.

Bad:

    print(ops.Softmax()(Tensor([1, 2, 3], ms.int32)))

Good:

    print(ops.Softmax()(Tensor([1, 2, 3], ms.float32)))
"""

from __future__ import annotations

from msls.interpreter.facts.contracts import ContractBroken
from msls.rules.contracts._shared import refuse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text

RULE = Rule(
    "MS754",
    "refused-dtype",
    __doc__,
    """算子不接受张量的 dtype，或不接受各参数之间不一致的 dtype。

此规则依据在真实 MindSpore 的 CPU 版上实测得到的约定。
仅由 CPU 内核拒绝的情形，只在已知设备为 CPU 时报告。
""",
)

DTYPE = Text("{dtype}", " {dtype}")
BESIDE = Text("{dtype} beside {other}", " {dtype}（另一方为 {other}）")


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    clause = fact.clause
    if clause.sort in ("dtype", "type"):
        refuse(fact, report, DTYPE.format(dtype=fact.trait))
    elif clause.sort == "same dtype":
        own, other = (fact.given[slot].about.dtype for slot in (clause.slot, clause.others[0]))
        refuse(fact, report, BESIDE.format(dtype=own, other=other))
    elif clause.sort == "items" and fact.trait == "dtypes":
        dtypes = dict.fromkeys(item.dtype for item in fact.given[clause.slot].about.items or ())
        own, other = [*filter(None, dtypes)][:2]
        refuse(fact, report, BESIDE.format(dtype=other, other=own))
