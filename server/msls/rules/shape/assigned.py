"""A value does not fit the part of a tensor, or the Parameter, that it is assigned to.

In `x[index] = value` the value is broadcast to the part, never the other way round. `ops.assign`
and its kin do not broadcast at all.

Bad:

    kernels = ops.zeros((8, 5, 3, 3))
    kernels[:, :3] = ops.ones((8, 5, 3, 3))
    print(kernels.sum())

Good:

    kernels = ops.zeros((8, 5, 3, 3))
    kernels[:, :3] = ops.ones((8, 3, 3, 3))
    print(kernels.sum())
"""

from __future__ import annotations

from msls.operators.facts import Fault
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals

RULE = Rule(
    "MS519",
    "assigned-shape",
    __doc__,
    """所赋的值与张量中被赋值的部分或 Parameter 的形状不符。

`x[index] = value` 只会把值广播到被赋值的部分，不会反过来。`ops.assign` 等算子完全不做广播。
""",
)

report_refusals(RULE, Fault.ASSIGNED)
