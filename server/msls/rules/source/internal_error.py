"""msls itself failed on this file, so findings may be missing.

This is a bug in msls, not in your code. Other rules and other files are still checked. Setting
the environment variable `MSLS_DEBUG=1` shows the traceback for a bug report.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS004",
    "internal-error",
    __doc__,
    """msls 自身在此文件上出错，可能漏报。

这是 msls 的缺陷，不是你的代码的问题。其他规则和其他文件仍会被检查。
设置环境变量 `MSLS_DEBUG=1` 可显示调用栈，便于报告问题。
""",
)
