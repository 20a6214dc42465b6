"""The axes that are named contradict each other, or the tensor.

A reduction names no axis twice, counted from either end. `flatten` starts before it ends, and a
reshape leaves only one size to be worked out.

Bad:

    print(ops.ones((2, 3, 4)).reshape(-1, -1, 4))

Good:

    print(ops.ones((2, 3, 4)).reshape(2, -1, 4))
"""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals

RULE = Rule(
    "MS526",
    "conflicting-axes",
    __doc__,
    """指定的各轴相互矛盾，或与张量矛盾。

归约不能重复指定同一个轴（无论从哪一端计数）；`flatten` 的起始轴不能在结束轴之后；
reshape 只能留一个尺寸由它推算。
""",
)

report_refusals(RULE, Fault.AXES)
