"""Two steps are built on one data set.

MindSpore lets a data set feed one step only, for good: the second raises when it is read, even if
the first is long gone. That rules out `take` and `skip` of one set, `zip` of two projections, and
`data.batch(...)` in each epoch. Make the source again, use `split`, or build the step once.

Bad:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((8, 3))})
    train, test = data.take(6), data.skip(6)
    print(next(iter(test)))

Good:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((8, 3))}, shuffle=False)
    train, test = data.split([6, 2], randomize=False)
    print(next(iter(test)))
"""

from __future__ import annotations

from msls.fixes.statements import enclosing
from msls.interpreter.facts.data_sets import SecondConsumer
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.data._shared import is_dropped, is_never_read, method_name
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.text.language import Text
from msls.values.base import Site

RULE = Rule(
    "MS459",
    "pipeline-not-a-tree",
    __doc__,
    """在同一个数据集上构建了两个后续操作。

MindSpore 中一个数据集始终只能供给一个操作：即使第一个早已不用，读取第二个时也会报错。
因此不能对同一个数据集既 `take` 又 `skip`，不能 `zip` 它的两个投影，也不能每个 epoch 都调用
`data.batch(...)`。应重新创建数据源、改用 `split`，或只构建一次该操作。
""",
)

MESSAGE = Text(
    "this data set already feeds another step, and a pipeline must be a tree",
    "该数据集已供给另一个操作，而数据管道必须是树形结构",
)
AGAIN = Text(
    "this builds a second step on the same data set, and a pipeline must be a tree",
    "此处在同一个数据集上再次构建操作，而数据管道必须是树形结构",
)
FIRST = Text("the other step is built here", "另一个操作在此处构建")


def _is_on_loop_variable(step: Site) -> bool:
    """Each round has another data set, though one value stands for all of a list."""
    method = step.node.function if isinstance(step.node, tree.Call) else None
    owner = tree.dotted_name(method.value) if isinstance(method, tree.Attribute) else None
    loops = (node for node in enclosing(step) if isinstance(node, tree.For))
    targets = (target for loop in loops for target in targets_of(loop))
    return any(isinstance(target, tree.Name) and target.id == owner for target in targets)


@RULE.on(SecondConsumer)
def check(fact: SecondConsumer, report: Report) -> None:
    site, first = fact.call.site, fact.first.site
    # A step that is dropped has a finding of its own, whose fix mends this too.
    if is_dropped(site) or is_dropped(first):
        return
    if site == first and _is_on_loop_variable(site):
        return
    is_sure = not report.is_on_undecided_branch and not is_never_read(site)
    at_most = Severity.ERROR if is_sure else Severity.WARNING
    message, notes = AGAIN if site == first else MESSAGE, [(method_name(first), FIRST)]
    report.fault(ALWAYS_RAISES, method_name(site), message, notes, at_most=at_most)
