"""An operator refuses a tensor's dtype, or dtypes that differ between its arguments.

The rule follows contracts that were measured on real MindSpore, on the CPU. What
only a CPU kernel refuses is reported only where the device is known to be the CPU.

Bad:

    print(ops.Softmax()(Tensor([1, 2, 3], ms.int32)))

Good:

    print(ops.Softmax()(Tensor([1, 2, 3], ms.float32)))

Fix: Casts the tensor to a dtype that is taken; of two that differ, either one. It is unsafe, as a
cast may lose digits.
"""

from __future__ import annotations

from functools import partial

from msls.fixes.fix import Fix, combine, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.contracts import ContractBroken
from msls.knowledge.dtypes import FLOATS
from msls.rules.common.casts import CAST, cast, dtype_name, width_of
from msls.rules.common.inputs import at_either_end
from msls.rules.common.precision import may_be_cast_unseen, may_mix_precision, note_mixed_precision
from msls.rules.contracts._shared import refuse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE
from msls.text.language import Text
from msls.values.tensors import Tensor

RULE = Rule(
    "MS754",
    "refused-dtype",
    __doc__,
    """算子不接受张量的 dtype，或不接受各参数之间不一致的 dtype。

此规则依据在真实 MindSpore 的 CPU 版上实测得到的参数约束。
仅由 CPU 内核拒绝的情形，只在已知设备为 CPU 时报告。

Fix: 把张量转换为可接受的 dtype；两者不一致时，可转换任意一方。
转换可能损失精度，因此是不安全的修复。
""",
)

DTYPE = Text("{dtype}", " {dtype}")
BESIDE = Text("{dtype} beside {other}", " {dtype}（另一方为 {other}）")

RULE.on(BuiltinCalled, may_mix_precision)(note_mixed_precision)


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    clause = fact.clause
    if clause.sort in ("dtype", "type"):
        refuse(fact, report, DTYPE.format(dtype=fact.trait), _to_accepted(fact, report))
    elif clause.sort == "same dtype":
        own, other = (fact.given[slot].about.dtype for slot in (clause.slot, clause.others[0]))
        if may_be_cast_unseen(report, {own, other}):
            return
        # The cast that loses nothing goes first.
        ends = sorted(
            [(other, clause.slot), (own, clause.others[0])],
            key=lambda end: width_of(end[0]),
            reverse=True,
        )
        fixes = [fix for dtype, slot in ends for fix in _casts(fact, slot, dtype, report)]
        refuse(fact, report, BESIDE.format(dtype=own, other=other), fixes)
    elif clause.sort == "items" and fact.trait == "dtypes":
        dtypes = dict.fromkeys(item.dtype for item in fact.given[clause.slot].about.items or ())
        own, other = [*filter(None, dtypes)][:2]
        if not may_be_cast_unseen(report, {own, other}):
            refuse(fact, report, BESIDE.format(dtype=other, other=own))


def _to_accepted(fact: ContractBroken, report: Report) -> list[Fix]:
    """The usual dtype of its own family, or else of the other."""
    floats, ints = ("float32", "float64", "float16"), ("int32", "int64")
    usual = floats + ints if fact.trait in FLOATS else ints + floats
    dtype = next((each for each in usual if each in fact.clause.accepted), None)
    site = fact.given[fact.clause.slot].site
    if fact.clause.sort == "dtype":
        return _casts(fact, fact.clause.slot, dtype, report)
    if site is None or dtype is None:
        return []
    spelling = report.spell(site, dtype_name(dtype))
    change = combine(replace(site, spelling.text), spelling.import_change)
    return [Fix(WRITE.format(text=spelling.text), change)]


def _casts(fact: ContractBroken, slot: str, dtype: str | None, report: Report) -> list[Fix]:
    tensor, _, site = fact.given[slot]
    if dtype is None or not isinstance(tensor, Tensor) or tensor.is_state:
        return []
    edit = partial(cast, report, dtype=dtype)
    return at_either_end(report, site, [tensor], CAST.format(dtype=dtype), edit)
