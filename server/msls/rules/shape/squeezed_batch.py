"""A squeeze that names no axis removes a batch axis of size one.

The network then gives one axis fewer for a single sample than for a batch. This is a warning where
the network is exported that way, and else information. With a dynamic batch axis it is MS409.

Bad:

    class Pool(nn.Cell):
        def construct(self, maps):
            return maps.mean((2, 3), True).squeeze()

    print(Pool()(ops.ones((1, 3, 2, 2))).shape)  # (3,)

Good:

    class Pool(nn.Cell):
        def construct(self, maps):
            return maps.mean((2, 3), True).squeeze((2, 3))

    print(Pool()(ops.ones((1, 3, 2, 2))).shape)  # (1, 3)
"""

from __future__ import annotations

from msls.interpreter.facts.context import Trigger
from msls.operators.facts import (
    SqueezedWithoutAxis,
)
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.dimensions import (
    describe,
)
from msls.values.tensors import steps_before

RULE = Rule(
    "MS514",
    "squeezed-batch",
    __doc__,
    """没有指定轴的 squeeze 去掉了大小为 1 的 batch 轴。

这样，网络对单个样本的输出会比对一批样本少一个轴。网络以这种形式导出时报告为警告，否则为提示信息。
batch 轴为动态时见 MS409。
""",
)

MESSAGE = Text(
    "squeezing {shape} with no axis named also drops the batch axis",
    "对 {shape} 做 squeeze 时没有指定轴，batch 轴也会被去掉",
)


@RULE.on(SqueezedWithoutAxis)
def check(fact: SqueezedWithoutAxis, report: Report) -> None:
    shape, function = fact.tensor.shape or (), report.query.frame.function
    if len(shape) < 2 or shape[0] != 1 or function is None or function.name != "construct":
        return
    # The leading axis is the batch only if it came in as one and was kept all the way.
    steps = [step for _, step in steps_before(fact.tensor)]
    if any(step.picks_samples for step in steps):
        return
    way = [step.inputs[0].shape for step in steps if step.inputs]
    if set(shape) == {1} or not all(earlier and earlier[0] == 1 for earlier in way[:8]):
        return
    compilation = report.context.compilation
    is_exported = compilation is not None and compilation.trigger is Trigger.EXPORT
    severity = Severity.WARNING if is_exported else Severity.INFORMATION
    report.add(severity, fact.call.site, MESSAGE.format(shape=describe(shape)))
