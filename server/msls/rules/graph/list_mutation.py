"""Compiled code appends to a list, and the write is lost.

In a graph, `items.append(x)` only rebinds the local name `items`. It does not reach an attribute,
a global, another name for the same list, or the caller's list. In a loop whose condition is a
tensor the list stays as it was. Build a local list in a loop of constant length, and return it.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Pyramid(nn.Cell):
        def __init__(self):
            super().__init__()
            self.levels = []

        def construct(self, x):
            for _ in range(2):
                x = x / 2
                self.levels.append(x)
            return self.levels

    assert len(Pyramid()(Tensor([4.0]))) == 2

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Pyramid(nn.Cell):
        def construct(self, x):
            levels = []
            for _ in range(2):
                x = x / 2
                levels.append(x)
            return levels

    assert len(Pyramid()(Tensor([4.0]))) == 2
"""

from __future__ import annotations

from typing import NamedTuple

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.context import FrameView
from msls.interpreter.facts.python import FunctionCompiled, ListAppended
from msls.knowledge import behaviours
from msls.knowledge.effects import Mode
from msls.rules.graph._parsing import is_read_after
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.objects import ListValue

RULE = Rule(
    "MS310",
    "list-mutation",
    __doc__,
    """被编译的代码向列表追加了元素，但这次写入会丢失。

在图中，`items.append(x)` 只是重新绑定局部名字 `items`，不会影响属性、全局变量、同一列表的其他名字
或调用方的列表。在以张量为条件的循环中，列表会保持原样。应在次数固定的循环中构造局部列表并返回它。
""",
)

OUTSIDE = Text(
    "appending to `{name}` in a graph does not change that list; build a local one and return it",
    "在图中向 `{name}` 追加元素不会改变该列表；应构造局部列表并返回它",
)
CALLER = Text(
    "the caller does not see what is appended to `{name}`; return the list",
    "调用方看不到追加到 `{name}` 的元素；应返回该列表",
)
ALIAS = Text(
    "`{other}` does not see what is appended to `{name}`",
    "通过 `{other}` 看不到追加到 `{name}` 的元素",
)
IN_LOOP = Text(
    "`{name}` cannot grow in a loop whose condition is a tensor",
    "`{name}` 不能在以张量为条件的循环中增长",
)
CONDITION = Text("this condition is a tensor", "此条件是张量")

_JOINERS = [
    *(
        f"mindspore.{module}.{name}"
        for module in ("ops", "mint", "numpy")
        for name in "stack hstack vstack dstack column_stack cat concat concatenate".split()
    ),
    "mindspore.ops.Stack.__call__",
    "mindspore.ops.Concat.__call__",
]


class Growth(NamedTuple):
    """An `append` in a loop on a tensor. What comes of it depends on how the list is used."""

    site: Site
    name: str
    condition: Site


@RULE.on(ListAppended)
def check(fact: ListAppended, report: Report) -> None:
    site, frame = fact.call.site, report.query.frame
    node = site.node
    if report.context.mode is Mode.PYNATIVE or frame.function is None:
        return
    if not isinstance(node, tree.Call) or not isinstance(node.function, tree.Attribute):
        return
    holder = node.function.value
    name = holder.id if isinstance(holder, tree.Name) else quoted(site.at(holder))
    if isinstance(holder, tree.Attribute) or (
        isinstance(holder, tree.Name)
        and frame.module.slots.get(name) is fact.target
        and name not in frame.scope.slots
    ):
        report.fault(behaviours.WRONG_IN_GRAPH, site, OUTSIDE.format(name=name))
    elif not isinstance(holder, tree.Name):
        return
    elif frame.run_time_loops and _is_made_before(fact.target, frame.run_time_loops[-1].node.start):
        growth = Growth(site, name, frame.run_time_loops[-1])
        report.memory.setdefault(frame.scope, {}).setdefault(fact.target, {})[growth] = False
    elif _is_callers(name, frame) and not is_read_after(frame.function, name, node.end):
        report.fault(behaviours.WRONG_IN_GRAPH, site, CALLER.format(name=name))
    else:
        aliases = (
            n for n, value in frame.scope.attributes.items() if value is fact.target and n != name
        )
        for other in aliases:
            if is_read_after(frame.function, other, node.end) and not is_read_after(
                frame.function, name, node.end
            ):
                report.fault(behaviours.WRONG_IN_GRAPH, site, ALIAS.format(name=name, other=other))


@RULE.on(BuiltinCalled, _JOINERS)
def note_joined(fact: BuiltinCalled, report: Report) -> None:
    for lists in report.memory.values():
        for value in fact.call.values:
            if value in lists:
                lists[value] = dict.fromkeys(lists[value], True)


@RULE.on(FunctionCompiled)
def check_growth(_: FunctionCompiled, report: Report) -> None:
    if not report.memory:
        return
    for growths in report.memory.pop(report.query.frame.scope, {}).values():
        for (site, name, condition), is_joined in growths.items():
            behaviour = behaviours.RAISES_IN_GRAPH if is_joined else behaviours.WRONG_IN_GRAPH
            report.fault(behaviour, site, IN_LOOP.format(name=name), [(condition, CONDITION)])


def _is_made_before(items: ListValue, offset: int) -> bool:
    return items.origin is not None and items.origin.node.start < offset


def _is_callers(name: str, frame: FrameView) -> bool:
    return frame.function is not None and any(
        p.name == name for p in frame.function.node.parameters
    )
