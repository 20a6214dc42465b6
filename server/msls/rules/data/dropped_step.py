"""The data set that a step returns is thrown away.

`map`, `batch`, `shuffle` and the other steps change nothing in place. Each returns a new data set.

Bad:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((4, 3))})
    data.batch(2)
    assert data.get_dataset_size() == 2

Good:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((4, 3))})
    data = data.batch(2)
    assert data.get_dataset_size() == 2

Fix: Assigns the result to the name that the step was called on. It is unsafe, as the program
then sees other rows.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.data_sets import StepTaken
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.data._shared import receiver_of
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text

RULE = Rule(
    "MS457",
    "dropped-step",
    __doc__,
    """某一步返回的数据集被丢弃了。

`map`、`batch`、`shuffle` 等操作都不会就地修改，而是各自返回一个新的数据集。

Fix: 把结果赋给调用该操作的变量。程序随后看到的数据行会改变，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "`{step}` returns a new data set and leaves this one as it is, but the result is dropped",
    "`{step}` 返回新的数据集而不改变原数据集，但其结果被丢弃了",
)
ASSIGN = Text("assign it to `{name}`", "把它赋给 `{name}`")


@RULE.on(StepTaken)
def check(fact: StepTaken, report: Report) -> None:
    made, running = fact.data_set, report.query.frame.statement
    site, statement = made.call.site, running and running.node
    if (
        not made.inputs
        or not isinstance(statement, tree.Evaluate)
        or statement.value is not site.node
    ):
        return
    # `zip` may be the module's function.
    start = None if made.step == "zip" else receiver_of(site)
    while start and isinstance(start.node, tree.Call):
        start = receiver_of(start)
    fix = None
    if start and isinstance(start.node, (tree.Name, tree.Attribute, tree.Subscript)):
        fix = Fix(ASSIGN.format(name=start.text), surround(site, f"{start.text} = ", ""))
    report.fault(ALWAYS_WRONG, site, MESSAGE.format(step=made.step), fixes=[fix])
