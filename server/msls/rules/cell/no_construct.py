"""A Cell is called, but has no `construct`.

MindSpore calls `construct`, not PyTorch's `forward`. On 2.0, such a child of a compiled Cell
raises nothing and returns None.

Bad:

    class Doubler(nn.Cell):
        def forward(self, x):
            return x * 2

    print(Doubler()(Tensor([1.0])))

Good:

    class Doubler(nn.Cell):
        def construct(self, x):
            return x * 2

    print(Doubler()(Tensor([1.0])))

Fix: Renames `forward`, if nothing in the file calls it by that name. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.cells import CellCalled
from msls.interpreter.state.cells import is_plain_cell
from msls.knowledge import behaviours
from msls.rules.cell._shared import is_built_in
from msls.rules.common.instances import is_really_made
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import CALLED_HERE
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import OPEN, Function

RULE = Rule(
    "MS352",
    "no-construct",
    __doc__,
    """调用了一个没有 `construct` 的 Cell。

MindSpore 调用的是 `construct`，而不是 PyTorch 的 `forward`。在 2.0 上，被编译的 Cell 中这样的子
Cell
不会报错，而是返回 None。

Fix: 文件中没有以该名字调用 `forward` 时将其重命名。这是不安全的修复。
""",
)

FORWARD = Text(
    "MindSpore calls `construct`, not `forward`", "MindSpore 调用的是 `construct`，而不是 `forward`"
)
ABSENT = Text("`{cell}` has no `construct` method", "`{cell}` 没有 `construct` 方法")
RENAME = Text("rename it to `construct`", "重命名为 `construct`")


@RULE.on(CellCalled)
def check(fact: CellCalled, report: Report) -> None:
    cell, call, query = fact.cell, fact.call, report.query
    if is_built_in(cell) or "construct" in cell.slots:
        return
    if query.class_attribute(cell.mro, "construct") or not is_plain_cell(cell.mro):
        return
    compilation = report.context.compilation
    is_child = compilation is not None and compilation.depth < len(query.frames)
    behaviour = behaviours.CHILD_WITHOUT_CONSTRUCT if is_child else behaviours.ALWAYS_RAISES
    is_real = call.is_written and is_really_made(cell)
    forward = query.class_attribute(cell.mro, "forward")
    if isinstance(forward, Function) and isinstance(forward.node, tree.FunctionDef):
        is_called_by_name = bool(forward.module.source.index.attribute_reads("forward"))
        fix = Fix(
            RENAME,
            None if is_called_by_name else replace(forward.site.at(forward.node.name), "construct"),
        )
        if is_real:
            report.fault(behaviour, forward.header, FORWARD, [(call.site, CALLED_HERE)], [fix])
        elif not is_called_by_name:
            # Its users may call `forward` itself.
            report.add(Severity.INFORMATION, forward.header, FORWARD, fixes=[fix])
    elif is_real and OPEN not in cell.slots:
        report.fault(behaviour, call.site, ABSENT.format(cell=cell.class_name))
