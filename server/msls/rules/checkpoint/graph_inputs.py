"""A graph is exported with, or called with, inputs that it cannot take.

Its inputs are the tensors that `export` was given. A number is frozen into it, and a NumPy array is
no tensor. Once loaded, it needs as many, and very likely of the same dtype, rank and features.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)
    x = ops.ones((1, 4), ms.float32)
    ms.export(nn.Dense(4, 2), x, file_name="net", file_format="MINDIR")
    print(nn.GraphCell(ms.load("net.mindir"))(x, x))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)
    x = ops.ones((1, 4), ms.float32)
    ms.export(nn.Dense(4, 2), x, file_name="net", file_format="MINDIR")
    print(nn.GraphCell(ms.load("net.mindir"))(x))
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.checkpoints import GraphCalled
from msls.interpreter.state.checkpoints import Weight
from msls.rules.checkpoint._shared import certainty, is_numpy, tell
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import INPUT
from msls.text.language import Text, counted
from msls.values.dimensions import describe
from msls.values.plain import scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS880",
    "graph-inputs",
    __doc__,
    """导出或调用计算图时，给出了它无法接受的输入。

它的输入是传给 `export` 的那些张量。数字会被固化在图中，NumPy 数组则不是张量。
加载后需要同样个数的输入，其 dtype、维数和特征数通常也必须相同。
""",
)

OTHER = Text(
    "`{file}` was exported for {exported} but gets {given}",
    "`{file}` 导出时的输入是 {exported}，此处却得到 {given}",
)
ARRAY = Text(
    "`export` needs a Tensor, and this is a NumPy array", "`export` 需要 Tensor，而这是 NumPy 数组"
)
NO_GRAPH = Text(
    "`GraphCell` takes what `ms.load` returns, and no file name",
    "`GraphCell` 接受 `ms.load` 的返回值，而不是文件名",
)
MESSAGE = Text(
    "`{file}` takes {inputs} but gets {count}", "`{file}` 需要 {inputs}，却得到 {count} 个"
)


def _differs(exported: Weight, given: Tensor) -> bool:
    """The CPU infers the shapes anew, so that another batch or picture size may well run."""
    if None not in (exported.dtype, given.dtype) and exported.dtype != given.dtype:
        return True
    if exported.shape is None or given.shape is None:
        return False
    if len(exported.shape) != len(given.shape):
        return True
    features = [shape[1] for shape in (exported.shape, given.shape) if len(shape) in (2, 4, 5)]
    return all(isinstance(size, int) for size in features) and len(set(features)) > 1


def _described(value: Weight | Tensor) -> str:
    return f"{value.dtype or ''} {describe(value.shape)}".strip()


@RULE.on(GraphCalled)
def check(fact: GraphCalled, report: Report) -> None:
    graph, call, count = fact.graph, fact.call, len(fact.call.positional)
    if not call.is_complete or graph.inputs is None:
        return
    if count != len(graph.inputs):
        inputs = counted(len(graph.inputs), INPUT)
        message = MESSAGE.format(file=graph.name, inputs=inputs, count=count)
        tell(report, Severity.ERROR, call.site, graph, message)
        return
    for place, (exported, given) in enumerate(zip(graph.inputs, call.positional)):
        if isinstance(given, Tensor) and _differs(exported, given):
            message = OTHER.format(
                file=graph.name, exported=_described(exported), given=_described(given)
            )
            tell(report, Severity.WARNING, call.sites.get(place, call.site), graph, message)


@RULE.on(BuiltinCalled, ["mindspore.export"])
def check_export(fact: BuiltinCalled, report: Report) -> None:
    for place, value in enumerate(fact.call.positional):
        if place and is_numpy(value):
            report.add(Severity.WARNING, fact.call.sites.get(place, fact.call.site), ARRAY)


@RULE.on(BuiltinCalled, ["mindspore.nn.GraphCell"])
def check_graph(fact: BuiltinCalled, report: Report) -> None:
    if scalar_kind(fact.call.get(0, "graph")) == "str":
        report.add(certainty(report), fact.call.site_of(0, "graph") or fact.call.site, NO_GRAPH)
