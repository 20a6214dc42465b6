"""An axis that is declared dynamic can have only one size from here on.

A Dense after a flatten, a reshape to literal sizes or a tensor of a fixed size ties the axis down,
and any other size fails. An adaptive pool or a mean keeps it free. This is information until a call
with another size is seen. A frozen batch axis is MS404.

Bad:

    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.head = nn.Dense(12, 2)

        def construct(self, series):
            return self.head(ops.flatten(series))

    net = Net()
    net.set_inputs(Tensor(shape=[2, 3, None], dtype=ms.float32))
    print(net(ops.ones((2, 3, 4))))

Good:

    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.head = nn.Dense(3, 2)

        def construct(self, series):
            return self.head(series.mean(axis=2))

    net = Net()
    net.set_inputs(Tensor(shape=[2, 3, None], dtype=ms.float32))
    print(net(ops.ones((2, 3, 4))), net(ops.ones((2, 3, 5))))
"""

from __future__ import annotations

from msls.operators.facts import (
    FixedMeetsDynamic,
    Reshaped,
    SizeRefused,
)
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import (
    Polynomial,
    batch_symbol,
    example_of,
    without_common,
)
from msls.values.plain import as_dim

RULE = Rule(
    "MS513",
    "dynamic-axis-fixed",
    __doc__,
    """声明为动态的轴从这里起只能取一个尺寸。

展平之后的 Dense、reshape 成字面量尺寸、或与固定尺寸的张量运算，都会把该轴固定下来，
其他尺寸都会失败。自适应池化或
求均值可以保持该轴可变。在看到使用其他尺寸的调用之前，这只是提示信息。写死的 batch 轴见 MS404。
""",
)

MESSAGE = Text(
    "the dynamic size {dynamic} becomes fixed here: it must be {size}",
    "动态尺寸 {dynamic} 在此处被固定：它必须是 {size}",
)


def _report(report: Report, site: Site, dynamic: Polynomial, size: int) -> None:
    message = MESSAGE.format(dynamic=dynamic, size=size)
    report.add(Severity.INFORMATION, site, message, [declared_at(dynamic)])


@RULE.on(SizeRefused)
def check_layer(fact: SizeRefused, report: Report) -> None:
    if isinstance(fact.size, Polynomial) and example_of(fact.size) in (None, fact.needed):
        _report(report, fact.op.call.site, fact.size, fact.needed)


@RULE.on(FixedMeetsDynamic)
def check_meeting(fact: FixedMeetsDynamic, report: Report) -> None:
    if batch_symbol(fact.dynamic) is None and example_of(fact.dynamic) in (None, 1, fact.size):
        _report(report, fact.site, fact.dynamic, fact.size)


@RULE.on(Reshaped)
def check_reshape(fact: Reshaped, report: Report) -> None:
    total, asked = without_common(fact.tensor.shape or [None], map(as_dim, fact.sizes))
    if (
        isinstance(total, Polynomial)
        and isinstance(asked, int)
        and asked > 0
        and not batch_symbol(total)
    ):
        _report(report, fact.call.site, total, asked)
