"""A loaded graph is called with another number of inputs than it was exported with.

Its inputs are the tensors that `export` was given. A number was frozen into it.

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

from msls.interpreter.facts.checkpoints import GraphCalled
from msls.rules.checkpoint._shared import tell
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import INPUT
from msls.text.language import Text, counted

RULE = Rule(
    "MS880",
    "graph-inputs",
    __doc__,
    """调用加载的计算图时，输入个数与导出时不同。

它的输入是传给 `export` 的那些张量。数字已被固化在图中。
""",
)

MESSAGE = Text(
    "`{file}` takes {inputs} but gets {count}", "`{file}` 需要 {inputs}，却得到 {count} 个"
)


@RULE.on(GraphCalled)
def check(fact: GraphCalled, report: Report) -> None:
    graph, count = fact.graph, len(fact.call.positional)
    if fact.call.is_complete and graph.inputs is not None and count != graph.inputs:
        message = MESSAGE.format(file=graph.name, inputs=counted(graph.inputs, INPUT), count=count)
        tell(report, Severity.ERROR, fact.call.site, graph, message)
