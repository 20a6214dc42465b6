"""A file that uses MindSpore has a syntax error.

The rest of the file is still checked. Syntax errors in other files are left to other tools.
A notebook's cell has at most one, and so has a run of broken lines, such as a pasted log.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msls.project.source import Source
from msls.rules.rule import Rule
from msls.syntax.recovery import SyntaxProblem
from msls.text.cells import cell_at

RULE = Rule(
    "MS001",
    "syntax-error",
    __doc__,
    """使用 MindSpore 的文件中有语法错误。

文件的其余部分仍会被检查。其他文件中的语法错误交给别的工具处理。
notebook 的每个单元格至多报告一处；连续多行出错（例如粘贴的日志）也只报告一处。
""",
)


def worth_telling(problems: Iterable[SyntaxProblem], source: Source) -> Iterator[SyntaxProblem]:
    last = None
    for problem in problems:
        if problem.is_valid_python or last is None or not _belong_together(last, problem, source):
            yield problem
        last = last if problem.is_valid_python else problem


def _belong_together(first: SyntaxProblem, second: SyntaxProblem, source: Source) -> bool:
    if source.cells:
        return cell_at(source.cells, first.start) == cell_at(source.cells, second.start)
    return not source.text[first.end : second.start].strip()
