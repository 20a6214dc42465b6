"""Graph mode and PyNative mode gave different outputs.

Both ran with the same weights and inputs, three calls in a row. A difference from the second call
on means that the graph holds a stale value: an attribute, a global or a list that Python would have
updated. Keep such state in a Parameter, or pass it in.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS904",
    "modes-differ",
    __doc__,
    """图模式与 PyNative 模式的输出不同。

两种模式使用相同的权重和输入，连续调用三次。如果从第二次调用起才出现差异，说明图中保存了
过期的值：本应由 Python 更新的属性、全局变量或列表。请用 Parameter 保存这类状态，或作为参数传入。
""",
)
