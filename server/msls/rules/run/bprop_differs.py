"""A hand-written gradient differs from finite differences.

The backward function was run alone, on the inputs that it gets in the network. Some gradients
differ on purpose, as in a straight-through estimator or gradient reversal: silence those with
`# msls: ignore[MS905]` on the function's first line.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS905",
    "bprop-differs",
    __doc__,
    """手写的梯度与有限差分不一致。

该反向函数使用它在网络中实际得到的输入单独运行。有些梯度是有意不同的，如直通估计器或
梯度反转：可在函数的第一行加上 `# msls: ignore[MS905]`。
""",
)
