"""A file that uses MindSpore has a syntax error.

The rest of the file is still checked. Syntax errors in other files are left to other tools.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS001",
    "syntax-error",
    __doc__,
    """使用 MindSpore 的文件中有语法错误。

文件的其余部分仍会被检查。其他文件中的语法错误交给别的工具处理。
""",
)
