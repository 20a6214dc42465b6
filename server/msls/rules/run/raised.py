"""The code raised an error in a real run.

The finding is on the last of your lines that MindSpore or Python named, and the report has the raw
log. It is information if it happened only in a mode that the project is not known to use.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS901",
    "run-raised",
    __doc__,
    """代码在实际运行中抛出了异常。

该问题标在 MindSpore 或 Python 给出的最后一行用户代码上，报告中附有原始日志。
如果只发生在未发现项目使用的模式下，则仅作提示。
""",
)
