"""A layer gets another dtype than its weights have.

Dense, convolutions and batch norms do not cast their input. NumPy makes float64 unless told
otherwise, one float64 operand widens a float32 array, and a Tensor of whole numbers is int64.
Cells under `to_float` or `amp` cast by themselves, and are left alone.

Bad:

    rows = Tensor(np.ones((2, 3)))
    print(nn.Dense(3, 4)(rows))

Good:

    rows = Tensor(np.ones((2, 3)), ms.float32)
    print(nn.Dense(3, 4)(rows))

Fix: Gives the tensor the dtype where it is made, or casts it. What a caller hands to a network is
cast there, and inside the network only if that is this script's own. All are unsafe, as a cast may
lose digits.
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

RULE = Rule(
    "MS601",
    "layer-input-dtype",
    __doc__,
    """层得到的 dtype 与其权重的不同。

Dense、卷积和 BatchNorm 不会转换输入的类型。未指定时 NumPy 生成 float64；一个 float64
操作数就会提升 float32 数组；
全是整数的 Tensor 是 int64。使用了 `to_float` 或 `amp` 的 Cell 会自行转换，不在此列。

Fix: 在创建张量的位置指定 dtype，或对其转换。调用方传给网络的张量在传入处转换；
仅当网络为本脚本独有时，才提供在网络内部转换的修复。转换可能损失精度，因此都是不安全的修复。
""",
)

MESSAGE = Text(
    "`{layer}` has {needed} weights but gets {dtype}",
    "`{layer}` 的权重是 {needed}，输入却是 {dtype}",
)

RULE.on(BuiltinCalled, may_mix_precision)(note_mixed_precision)


@RULE.on(DTypeRefused)
def check(fact: DTypeRefused, report: Report) -> None:
    if fact.use is Use.LAYER_INPUT:
        message = MESSAGE.format(
            layer=subject(fact.op), needed=fact.needed, dtype=fact.tensor.dtype
        )
        refuse_dtype(report, fact, message)
