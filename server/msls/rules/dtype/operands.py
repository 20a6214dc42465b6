"""The operands of a matrix product, a concatenation or a stack differ in dtype.

Arithmetic promotes its operands, but these operators do not. A Parameter that is made from a NumPy
array is float64 unless told otherwise.

Bad:

    basis = ms.Parameter(Tensor(np.eye(3)))
    print(ops.matmul(ops.ones((4, 3)), basis))

Good:

    basis = ms.Parameter(Tensor(np.eye(3), ms.float32))
    print(ops.matmul(ops.ones((4, 3)), basis))

Fix: Gives either tensor the other's dtype, where it is made or by a cast; first the one that is not
float32. All are unsafe, as a cast may lose digits.
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.operators.facts import (
    DTypeRefused,
    Use,
)
from msls.rules.common.operations import subject
from msls.rules.common.precision import may_mix_precision, note_mixed_precision
from msls.rules.dtype._shared import refuse_dtype
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import items_of
from msls.values.tensors import Tensor

RULE = Rule(
    "MS602",
    "operand-dtypes",
    __doc__,
    """矩阵乘法、拼接或堆叠的操作数 dtype 不同。

算术运算会提升操作数的类型，但这些算子不会。未指定时，由 NumPy 数组创建的 Parameter 是 float64。

Fix: 让其中一个张量改用另一个的 dtype：在创建处指定，或加以转换；优先改不是 float32 的一方。
转换可能损失精度，因此都是不安全的修复。
""",
)

MESSAGE = Text(
    "`{operator}` needs operands of one dtype but gets {first} and {second}",
    "`{operator}` 要求操作数的 dtype 相同，却得到 {first} 和 {second}",
)

RULE.on(BuiltinCalled, may_mix_precision)(note_mixed_precision)


@RULE.on(DTypeRefused)
def check(fact: DTypeRefused, report: Report) -> None:
    if fact.use not in (Use.FACTOR, Use.PART):
        return
    op, dtype = fact.op, fact.tensor.dtype
    message = MESSAGE.format(operator=subject(op), first=fact.needed, second=dtype)
    first = (items_of(op.get(0)) or [op.get(0)])[0]
    # Of the two, the one that is not float32 is the likelier mistake.
    if dtype == "float32" and isinstance(first, Tensor):
        fact = DTypeRefused(op, first, fact.use, dtype)
    refuse_dtype(report, fact, message, only_on_cpu=fact.use is Use.PART)
