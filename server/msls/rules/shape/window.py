"""A kernel is larger than the map that it slides over.

Each stride shrinks the map, so a network that was designed for large images runs out of room on
small ones. Use a smaller kernel, padding, or an adaptive pool.

Bad:

    pool = nn.AvgPool2d(7)
    print(pool(ops.ones((2, 8, 4, 4))))

Good:

    pool = nn.AvgPool2d(4)
    print(pool(ops.ones((2, 8, 4, 4))))

Fix: Shrinks a literal kernel size to the map. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.operators.facts import (
    WindowTooLarge,
)
from msls.rules.common.operations import defined_at, refuse, subject
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.syntax import tree
from msls.text.language import Text

RULE = Rule(
    "MS509",
    "map-too-small",
    __doc__,
    """卷积核或池化窗口比特征图还大。

每次带步长的运算都会缩小特征图，为大图设计的网络遇到小图时就会不够用。请改用更小的核、填充或自适应池化。

Fix: 把写成字面量的核大小缩小到特征图的大小。这是不安全的修复。
""",
)

MESSAGE = Text(
    "the window of `{layer}` spans {window}, but {shape} leaves only {room}",
    "`{layer}` 的窗口跨度是 {window}，但 {shape} 只有 {room} 的空间",
)
SHRINK = Text("set kernel_size to {size}", "把 kernel_size 设为 {size}")


@RULE.on(WindowTooLarge)
def check(fact: WindowTooLarge, report: Report) -> None:
    op = fact.op
    message = MESSAGE.format(
        layer=subject(op), window=fact.window, shape=shape_text(fact.tensor), room=fact.room
    )
    site = op.construction.site_of("kernel_size") if op.construction else None
    size = site and site.node
    is_literal = isinstance(size, tree.Constant) and size.value == fact.window and fact.room > 0
    fix = Fix(SHRINK.format(size=fact.room), replace(site, str(fact.room)) if is_literal else None)
    at_most = Severity.ERROR if fact.raises else Severity.WARNING
    refuse(
        report,
        op,
        message,
        [defined_at(op), *history(fact.tensor, fact.tensor.last_size)],
        [fix],
        at_most,
    )
