"""An accelerator and the CPU gave different outputs.

Shapes, dtypes and values are compared layer by layer, and the finding names the first layer that
differs. Values may be 2% of the largest apart, as an accelerator may multiply in half precision.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS906",
    "devices-differ",
    __doc__,
    """加速卡与 CPU 的输出不同。

逐层比较形状、dtype 和数值，并指出第一个不同的层。加速卡可能以半精度做乘法，
因此数值允许相差最大值的 2%。
""",
)
