"""A layer's width is no multiple of its number of heads or groups.

Attention splits its width evenly between the heads. A grouped convolution does so with both its
input and its output channels, and GroupNorm with its channels.

Bad:

    print(nn.MultiheadAttention(10, 4))

Good:

    print(nn.MultiheadAttention(12, 4))
"""

from __future__ import annotations

from msls.interpreter.facts.cells import CellCreated
from msls.interpreter.state.layers import builtin_name, construction_of
from msls.knowledge import behaviours
from msls.knowledge.traits import traits_of
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM
from msls.text.language import Text
from msls.values.plain import as_int

RULE = Rule(
    "MS516",
    "indivisible-width",
    __doc__,
    """层的宽度不是头数或分组数的整数倍。

注意力把宽度平均分给各个头；分组卷积对输入和输出通道都是如此，GroupNorm 对通道也是如此。
""",
)

MESSAGE = Text(
    "{width}={total} cannot be split evenly by {count}={parts}",
    "{width}={total} 不能被 {count}={parts} 整除",
)


@RULE.on(CellCreated)
def check(fact: CellCreated, report: Report) -> None:
    layer = traits_of(builtin_name(fact.cell))
    made = construction_of(fact.cell) if layer.parts else None
    if made is None:
        return
    settings, count = made.settings, layer.parts
    for width in (layer.takes, layer.gives):
        total, parts = as_int(settings.get(width)), as_int(settings.get(count))
        if total and parts and total % parts and not report.is_on_undecided_branch:
            message = MESSAGE.format(width=width, total=total, count=count, parts=parts)
            notes = [(settings[name].origin, VALUE_COMES_FROM) for name in (width, count)]
            report.fault(behaviours.ALWAYS_RAISES, fact.call.site, message, notes)
