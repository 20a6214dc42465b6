"""The exported MindIR gave other outputs than the network.

The file was loaded again and given inputs that differ from those it was exported with. A value
that Python computed during the export is frozen into it.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS907",
    "export-differs",
    __doc__,
    """导出的 MindIR 与网络的输出不同。

重新加载导出的文件，并使用与导出时不同的输入运行。导出期间由 Python 计算的值会被固化在其中。
""",
)
