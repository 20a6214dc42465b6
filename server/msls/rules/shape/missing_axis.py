"""An operator names an axis that the tensor does not have.

The cause is often an earlier step that removed one axis too many, such as a squeeze that names no
axis and meets a batch of one.

Bad:

    logits = ops.ones((1, 7, 1, 1)).squeeze()
    print(logits.argmax(axis=1))

Good:

    logits = ops.ones((1, 7, 1, 1)).squeeze((2, 3))
    print(logits.argmax(axis=1))
"""

from __future__ import annotations

from msls.operators.facts import (
    AxisMissing,
)
from msls.rules.common.operations import refuse, subject
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.text.language import Text

RULE = Rule(
    "MS507",
    "missing-axis",
    __doc__,
    """算子指定了张量没有的轴。

原因往往是前面某一步多去掉了一个轴，例如没有指定轴的 squeeze 遇到了大小为 1 的 batch。
""",
)

MESSAGE = Text(
    "`{operator}` asks for axis {axis} of {shape}, which has no such axis",
    "`{operator}` 指定了 {shape} 的第 {axis} 轴，但它没有这个轴",
)


@RULE.on(AxisMissing)
def check(fact: AxisMissing, report: Report) -> None:
    message = MESSAGE.format(
        operator=subject(fact.op), axis=fact.axis, shape=shape_text(fact.tensor)
    )
    refuse(report, fact.op, message, history(fact.tensor))
