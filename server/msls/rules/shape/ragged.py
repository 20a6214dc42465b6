"""A Tensor is made from rows of different lengths.

Pad the rows to one length first.

Bad:

    print(Tensor([[4, 8, 15], [16, 23]]))

Good:

    print(Tensor([[4, 8, 15], [16, 23, 0]]))
"""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals

RULE = Rule(
    "MS523",
    "ragged-data",
    __doc__,
    """用长度不一的行创建 Tensor。

应先把各行填充到相同的长度。
""",
)

report_refusals(RULE, Fault.RAGGED)
