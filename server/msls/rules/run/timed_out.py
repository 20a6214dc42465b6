"""A real run did not end in time.

The finding is on the line that was running. Raise `timeout`, or check one Cell without its
training loop with `FILE::NAME`.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS903",
    "run-timed-out",
    __doc__,
    """实际运行未能按时结束。

该问题标在当时正在运行的行上。可以调大 `timeout`，或用 `FILE::NAME` 只检查一个 Cell，
不运行训练循环。
""",
)
