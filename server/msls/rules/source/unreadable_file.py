"""A file cannot be read or decoded.

Python reads source as UTF-8 unless a coding line such as `# coding: gbk` on one of the first two
lines says otherwise. msls reads it the same way. A notebook that is not valid JSON, or has no list
of cells, is reported too.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS002",
    "unreadable-file",
    __doc__,
    """文件无法读取或解码。

除非前两行中有 `# coding: gbk` 这样的编码声明，否则 Python 按 UTF-8 读取源码。msls 与此一致。
不是有效 JSON 或缺少单元格列表的 notebook 也会被报告。
""",
)
