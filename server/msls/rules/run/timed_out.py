"""A real run did not end in time.

The finding is on the line that was running. Raise the setting `timeout`, or verify one Cell
without its training loop.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS903",
    "run-timed-out",
    __doc__,
    """实际运行未能按时结束。

该问题标在当时正在运行的行上。可以调大设置 `timeout`，或只验证一个 Cell，
不运行训练循环。
""",
)
