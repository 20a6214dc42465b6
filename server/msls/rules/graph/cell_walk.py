"""Compiled code walks a Cell's Parameters or children.

`trainable_params`, `get_parameters`, `parameters_and_names` and `cells_and_names` cannot be
compiled, nor `cells` on MindSpore 2.0. Collect what you need beforehand, in a `ParameterTuple` or
a `CellList`.

Bad:

    model = nn.Dense(2, 2)

    @ms.jit
    def weight_sum(total):
        for weight in model.trainable_params():
            total = total + weight.sum()
        return total

    print(weight_sum(Tensor(0.0)))

Good:

    model = nn.Dense(2, 2)
    weights = ms.ParameterTuple(model.trainable_params())

    @ms.jit
    def weight_sum(total):
        for weight in weights:
            total = total + weight.sum()
        return total

    print(weight_sum(Tensor(0.0)))
"""

from __future__ import annotations

from msls.interpreter.facts.python import AttributeRead
from msls.knowledge import behaviours
from msls.knowledge.api import CELL
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import Function, Instance

RULE = Rule(
    "MS305",
    "cell-walk",
    __doc__,
    """被编译的代码遍历了 Cell 的 Parameter 或子 Cell。

`trainable_params`、`get_parameters`、`parameters_and_names` 和 `cells_and_names` 都无法被编译；
在 MindSpore 2.0 上 `cells` 也不行。应事先把需要的内容收集到 `ParameterTuple` 或 `CellList` 中。
""",
)

MESSAGE = Text(
    "`{name}` cannot be compiled; collect its result in `__init__`",
    "`{name}` 无法被编译；应在 `__init__` 中先取得它的结果",
)


@RULE.on(AttributeRead)
def check(fact: AttributeRead, report: Report) -> None:
    owner, name = fact.owner, fact.name
    if name not in behaviours.CELL_WALKS or not isinstance(owner, Instance):
        return
    function = report.query.frame.function
    if function is None or not function.index.is_called(fact.site.node):
        return
    is_overridden = name in owner.slots or isinstance(
        report.query.class_attribute(owner.mro, name), Function
    )
    if owner.is_a(CELL) and not is_overridden:
        report.fault(behaviours.CELL_WALKS[name], fact.site, MESSAGE.format(name=name))
