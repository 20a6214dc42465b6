"""An optimizer, or one of its groups, gets no Parameters.

A filter on names often matches nothing, because a Parameter's name is its path from the outermost
Cell that holds it. A generator or a `filter` as a group's `params` is used up when it is checked,
and the group is then silently empty.

Bad:

    net = nn.SequentialCell(nn.Dense(3, 2), nn.BatchNorm1d(2))
    optimizer = nn.SGD([p for p in net.trainable_params() if "bn" in p.name])

Good:

    net = nn.SequentialCell(nn.Dense(3, 2), nn.BatchNorm1d(2))
    optimizer = nn.SGD([p for p in net.trainable_params() if "gamma" in p.name])
"""

from __future__ import annotations

from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.training import OptimizerMade
from msls.interpreter.state.training import CellParameters, entry, group_dicts
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.training import OPTIMIZERS
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import entry_site, raises
from msls.rules.wording import VALUE_COMES_FROM
from msls.text.language import Text
from msls.values.objects import content_of
from msls.values.plain import Lazy
from msls.values.sequences import elements

RULE = Rule(
    "MS655",
    "no-parameters",
    __doc__,
    """优化器或它的某个分组没有得到任何 Parameter。

按名字筛选常常一个也匹配不到，因为 Parameter 的名字是它在最外层 Cell 中的路径。
把生成器或 `filter` 用作分组的 `params` 时，它在检查阶段就被耗尽，该分组会悄然变空。
""",
)

NONE = Text("the optimizer gets no Parameters", "优化器没有得到任何 Parameter")
NONE_TRAINABLE = Text(
    "the optimizer gets no Parameters, as `{cell}` has none that is trainable",
    "`{cell}` 没有可训练的 Parameter，因此优化器没有得到任何 Parameter",
)
GROUP = Text(
    "group {place} has no Parameters, which `{optimizer}` refuses",
    "第 {place} 个分组没有 Parameter，`{optimizer}` 不接受空分组",
)
USED_UP = Text(
    "`{optimizer}` uses this iterator up when it checks it, so these Parameters are never trained",
    "`{optimizer}` 在检查时就耗尽了这个迭代器，因此这些 Parameter 不会被训练",
)
LISTED = Text("make it a list", "改为列表")


@RULE.on(OptimizerMade)
def check(fact: OptimizerMade, report: Report) -> None:
    params, optimizer = fact.params, fact.optimizer.class_name
    if elements(params).items == ():
        content = content_of(params)
        cell = content.cell.class_name if isinstance(content, CellParameters) else None
        message = NONE_TRAINABLE.format(cell=cell) if cell else NONE
        raises(report, fact.place, message, [(params.origin, VALUE_COMES_FROM)])
    for place, group in enumerate((fact.api in OPTIMIZERS and group_dicts(params)) or ()):
        weights, written = entry(group, "params"), entry_site(group, "params")
        if weights is not None and elements(weights).items == ():
            message = GROUP.format(place=place, optimizer=optimizer)
            notes = [(weights.origin, VALUE_COMES_FROM)]
            raises(report, fact.place, message, notes)
        elif isinstance(weights, Lazy) and weights.kind in ("generator", "filter"):
            fix = written and Fix(LISTED, surround(written, "list(", ")"))
            message = USED_UP.format(optimizer=optimizer)
            report.fault(ALWAYS_WRONG, written or fact.place, message, (), [fix])
