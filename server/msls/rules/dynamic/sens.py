"""The `sens` of a gradient has a dynamic shape, or a fixed batch size beside a dynamic one.

Graph mode refuses a dynamic `sens`, and `ops.ones_like(x)` is dynamic if `x` is. Multiply by the
weights inside the function that is differentiated, and drop `sens_param`.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    def squared(x):
        return x * x

    class Slope(nn.Cell):
        def construct(self, x, weight):
            return ops.GradOperation(sens_param=True)(squared)(x, weight)

    net = Slope()
    spec = Tensor(shape=[None, 2], dtype=ms.float32)
    net.set_inputs(spec, spec)
    print(net(ops.ones((3, 2)), ops.ones((3, 2))))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    def weighted(x, weight):
        return x * x * weight

    class Slope(nn.Cell):
        def construct(self, x, weight):
            return ops.GradOperation()(weighted)(x, weight)

    net = Slope()
    spec = Tensor(shape=[None, 2], dtype=ms.float32)
    net.set_inputs(spec, spec)
    print(net(ops.ones((3, 2)), ops.ones((3, 2))))
"""

from __future__ import annotations

from msls.interpreter.facts.gradients import Differentiated
from msls.knowledge import behaviours
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.dynamic._shared import dynamic_axis_in
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.dimensions import Polynomial, example_of
from msls.values.objects import items_of
from msls.values.tensors import Tensor

RULE = Rule(
    "MS407",
    "dynamic-sens",
    __doc__,
    """梯度的 `sens` 是动态形状，或在 batch 动态时使用了固定的 batch 大小。

图模式不接受动态形状的 `sens`；`x` 是动态形状时，`ops.ones_like(x)` 也是。
应在被求导的函数内部乘上权重，并去掉 `sens_param`。
""",
)

DYNAMIC = Text(
    "`sens` cannot have a dynamic shape; multiply by it inside the differentiated function",
    "`sens` 不能是动态形状；应在被求导的函数内部乘上它",
)
FIXED = Text(
    "`sens` has {size} rows, but the output has {example} in one call",
    "`sens` 有 {size} 行，但某次调用的输出有 {example} 行",
)


@RULE.on(Differentiated)
def check(fact: Differentiated, report: Report) -> None:
    call, output = fact.call, fact.output
    if not fact.request.takes_sens or not call.is_complete or len(call.values) < 2:
        return
    place = "sens" if "sens" in call.keywords else len(call.positional) - 1
    sens = call.keywords.get("sens") or call.positional[-1]
    site = call.sites.get(place, call.site)
    if (size := dynamic_axis_in(items_of(sens) or [sens])) is not None:
        report.fault(behaviours.RAISES_IN_GRAPH, site, DYNAMIC, [declared_at(size)])
    elif isinstance(sens, Tensor) and isinstance(output, Tensor) and sens.shape and output.shape:
        rows, batch = sens.shape[0], output.shape[0]
        if (
            isinstance(rows, int)
            and isinstance(batch, Polynomial)
            and example_of(batch) not in (None, rows)
        ):
            message = FIXED.format(size=rows, example=example_of(batch))
            report.fault(behaviours.SENS_OF_ANOTHER_BATCH, site, message, [declared_at(batch)])
