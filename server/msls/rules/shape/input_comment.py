"""A comment that declares the inputs of `construct` cannot be used.

It lists one tensor for each input, as hints show them: a dtype, which may be left out for float32,
and sizes in brackets. A name is a dynamic axis, and `?` is a size that is not known.

Bad:

    class Double(nn.Cell):
        def construct(self, x):  # msls: input (N, 3)
            return x * 2

Good:

    class Double(nn.Cell):
        def construct(self, x):  # msls: input f32[N,3]
            return x * 2
"""

from __future__ import annotations

from msls.interpreter.facts.inputs import InputCommentRead
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text

RULE = Rule(
    "MS515",
    "input-comment",
    __doc__,
    """声明 `construct` 输入的注释无法使用。

注释按内联提示的写法为每个输入列出一个张量：dtype（float32 可省略）加上方括号中的尺寸。
名字表示动态轴，`?` 表示未知尺寸。
""",
)

MALFORMED = Text(
    "this comment is ignored: write it like `# msls: input f32[N,3,224,224] i32[N]`",
    "此注释被忽略：请写成 `# msls: input f32[N,3,224,224] i32[N]` 的形式",
)
TOO_MANY = Text(
    "this comment is ignored: it lists more inputs than `construct` takes",
    "此注释被忽略：它列出的输入比 `construct` 接受的多",
)


@RULE.on(InputCommentRead)
def check(fact: InputCommentRead, report: Report) -> None:
    inputs, construct = fact.comment.inputs, fact.construct
    if inputs is None or not construct.accepts(max(len(inputs), construct.required)):
        report.add(
            Severity.INFORMATION, fact.comment.site, MALFORMED if inputs is None else TOO_MANY
        )
