"""Code that may be valid was not analysed.

Either the parser rejects a statement that Python accepts, or a statement or a file is beyond
msls's limits of size and depth. All else is still checked.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS003",
    "not-analysed",
    __doc__,
    """有代码可能合法，但未被分析。

可能是解析器不接受某条 Python 能接受的语句，也可能是语句或文件超出了 msls 对大小和深度的限制。
其余部分仍会被检查。
""",
)
