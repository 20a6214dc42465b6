"""A Cell's `__init__` does not call `super().__init__()` first.

Assigning a child Cell, a Parameter or a Primitive before it raises. A Cell that never calls it
cannot be called, and on MindSpore 2.0 cannot even be made.

Bad:

    class Probe(nn.Cell):
        def __init__(self):
            self.linear = nn.Dense(2, 1)

        def construct(self, x):
            return self.linear(x)

    print(Probe()(ops.ones((1, 2))))

Good:

    class Probe(nn.Cell):
        def __init__(self):
            super().__init__()
            self.linear = nn.Dense(2, 1)

        def construct(self, x):
            return self.linear(x)

    print(Probe()(ops.ones((1, 2))))

Fix: Adds the call, where the class derives from `Cell` directly and has none. It is safe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.fixes.statements import add_at_top_of
from msls.interpreter.facts.cells import AssignedBeforeInit, CellCreated
from msls.interpreter.state.cells import needs_cell_init
from msls.knowledge import behaviours
from msls.rules.cell._shared import is_built_in
from msls.rules.common.instances import is_really_made
from msls.rules.common.variables import held_by
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import Class, Function, Instance

RULE = Rule(
    "MS353",
    "missing-super-init",
    __doc__,
    """Cell 的 `__init__` 没有先调用 `super().__init__()`。

在调用之前给属性赋子 Cell、Parameter 或 Primitive 会报错。从不调用它的 Cell 无法被调用，
在 MindSpore 2.0 上甚至无法创建。

Fix: 类直接继承自 `Cell` 且没有该调用时补上它。这是安全的。
""",
)

TOO_EARLY = Text(
    "`{target}` is assigned before `super().__init__()` has run",
    "`{target}` 在 `super().__init__()` 运行之前就被赋值了",
)
NEVER = Text(
    "`{cell}.__init__` never calls `super().__init__()`",
    "`{cell}.__init__` 没有调用 `super().__init__()`",
)
ADD = Text("call `super().__init__()` first", "先调用 `super().__init__()`")


def _add_call(initialiser: Function | None) -> Fix | None:
    if initialiser is None or initialiser.name != "__init__" or initialiser.owner is None:
        return None
    is_direct = not any(isinstance(base, Class) for base in initialiser.owner.mro)
    has_call = "__init__" in initialiser.index.attribute_reads
    return Fix(
        ADD,
        add_at_top_of(initialiser.site, "super().__init__()")
        if is_direct and not has_call
        else None,
        safe=True,
    )


def _certainty(cell: Instance, report: Report) -> Severity:
    """A base class may leave the call to its subclasses."""
    if is_really_made(cell) or cell.origin is None:
        return Severity.ERROR
    definition = cell.mro[0]
    is_base = isinstance(definition, Class) and _is_derived_from(definition)
    return Severity.INFORMATION if is_base else Severity.WARNING


def _is_derived_from(definition: Class) -> bool:
    """In its own file, under its name or under another."""
    classes = definition.module.source.index.of_kind(tree.ClassDef)
    return any(
        (isinstance(base, tree.Name) and base.id == definition.name)
        or held_by(base, definition.module) is definition
        for base in (argument.value for each in classes for argument in each.bases)
    )


@RULE.on(AssignedBeforeInit)
def check_assignment(fact: AssignedBeforeInit, report: Report) -> None:
    if fact.cell not in report.memory:
        report.memory[fact.cell] = True
        message, fix = (
            TOO_EARLY.format(target=quoted(fact.target)),
            _add_call(report.query.frame.function),
        )
        report.fault(
            behaviours.ALWAYS_RAISES,
            fact.target,
            message,
            fixes=[fix],
            at_most=_certainty(fact.cell, report),
        )


@RULE.on(CellCreated)
def check_cell(fact: CellCreated, report: Report) -> None:
    cell = fact.cell
    if is_built_in(cell) or cell in report.memory or not needs_cell_init(cell):
        return
    initialiser = report.query.class_attribute(cell.mro, "__init__")
    if isinstance(initialiser, Function):
        # Later releases raise only once the Cell is used as one.
        certainty = min(_certainty(cell, report), Severity.WARNING)
        is_only_a_record = not isinstance(
            report.query.class_attribute(cell.mro, "construct"), Function
        )
        behaviour = behaviours.RAISES_ON_2_0 if is_only_a_record else behaviours.ALWAYS_RAISES
        message = NEVER.format(
            cell=initialiser.owner.name if initialiser.owner else cell.class_name
        )
        report.fault(
            behaviour,
            initialiser.header,
            message,
            fixes=[_add_call(initialiser)],
            at_most=certainty,
        )
