"""A Cell reads an attribute that nothing has set.

`nn.Cell` defines `__getattr__`, so general type checkers accept any name. The rule is silent where
code that msls has not followed may set it. Of a class that no script makes, which may be meant as a
base, it warns only of a name that is nearly an attribute's, or is a variable's.

Bad:

    class Head(nn.Cell):
        def __init__(self):
            super().__init__()
            self.classifier = nn.Dense(4, 2)

        def construct(self, x):
            return self.clasifier(x)

    print(Head()(ops.ones((1, 4))))

Good:

    class Head(nn.Cell):
        def __init__(self):
            super().__init__()
            self.classifier = nn.Dense(4, 2)

        def construct(self, x):
            return self.classifier(x)

    print(Head()(ops.ones((1, 4))))

Fix: Writes the name that is nearly the same. It is unsafe.
"""

from __future__ import annotations

from collections.abc import Collection

from msls.fixes.fix import Fix, replace
from msls.fixes.statements import call_of, scope_at
from msls.interpreter.facts.misuse import AttributeNotSet
from msls.interpreter.state.cells import AUTO_PREFIX, is_plain_cell
from msls.knowledge.api import CELL, lacks_attribute
from msls.knowledge.api.tables import shipped
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.renames import CELL_METHODS, NEEDLESS_METHODS
from msls.project.source import Source
from msls.rules.api._availability import is_guarded, is_method_in, is_set_by_name_in
from msls.rules.common.instances import is_really_made, may_be_for_other_subclasses
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name
from msls.syntax import tree
from msls.text.language import Text
from msls.text.spelling import closest_name, resembles_any
from msls.values.base import UNKNOWN, Site
from msls.values.objects import OPEN, Class, Function, Instance

RULE = Rule(
    "MS714",
    "unset-attribute",
    __doc__,
    """Cell 读取了一个从未被赋值的属性。

`nn.Cell` 定义了 `__getattr__`，因此通用的类型检查器会接受任何名字。若 msls 未跟踪的代码可能给它
赋值，则不报告。没有被任何脚本创建的类可能只是基类，
仅当名字与某个属性相近或与某个变量相同时才警告。

Fix: 改为相近的名字。这是不安全的修复。
""",
)

NEVER = Text("nothing sets `{name}` on `{cell}`", "`{cell}` 的 `{name}` 从未被赋值")
NOT_HERE = Text(
    "`{name}` has not been set on this `{cell}`", "这个 `{cell}` 的 `{name}` 尚未被赋值"
)
CLOSE = Text("{claim}; did you mean `{name}`?", "{claim}；是否想写 `{name}`？")
SKIPPED = Text("this assignment has not run", "该赋值没有执行")
MADE = Text("the Cell is made here", "该 Cell 在此处创建")

# Through these, attributes are set with no assignment.
_TABLES = ("__dict__", "_cells", "_params")
_FLAGGING = ("add_flags", "add_flags_recursive")
# `to_float` sets these.
_PRECISIONS = ("fp16", "fp32", "bf16")
_SIMILARITY, _MOST_SLIPPED = 0.8, 2


@RULE.on(AttributeNotSet)
def check(fact: AttributeNotSet, report: Report) -> None:
    site, cell, name, query = fact.site, fact.cell, fact.name, report.query
    classes = [base for base in cell.mro if isinstance(base, Class)]
    if not classes or not isinstance(site.node, tree.Attribute) or not _is_closed(cell, report):
        return
    if name in (*CELL_METHODS, *NEEDLESS_METHODS, *_PRECISIONS) or report.context.release_guarded:
        return
    # An assignment looks the old value up. This test spares parsing the rest of the file.
    own = scope_at(site).attribute_writes.get(name, ())
    if any(each.target is site.node and isinstance(each.by, tree.Assign) for each in own):
        return
    tables = (*query.api.witnesses, *shipped().values())
    if not all(lacks_attribute(table, CELL, name) for table in tables):
        return
    if query.is_patched(CELL, name) or is_guarded(site, name, query):
        return
    modules = (query.main, *(c.module for c in classes), *(f.module for f in query.frames))
    sources = {module.source for module in modules}
    writes = [
        Site(source, each.target)
        for source in sources
        for each in source.index.attribute_writes(name)
        if not isinstance(each.by, tree.AugmentedAssign)
        and not _is_on_another(each.target, source, classes)
    ]
    if site in writes or any(_may_set_unseen(source, name) for source in sources):
        return
    if writes:
        _check_skipped(fact, classes, writes, report)
    else:
        _check_never_set(fact, classes, sources, report)


def _is_closed(cell: Instance, report: Report) -> bool:
    """Whether all that made it was followed. Code that is only given a Cell seldom adds to it."""
    if cell.slots.get(OPEN, UNKNOWN) is not UNKNOWN or AUTO_PREFIX not in cell.slots:
        return False
    return is_plain_cell(cell.mro) and not report.query.class_attribute(cell.mro, "__getattr__")


def _is_on_another(target: tree.Node, source: Source, classes: Collection[Class]) -> bool:
    """Whether it is a `self.name` in a class that inherits straight from `Cell`, and is no base."""
    index = source.index
    for scope in index.scopes():
        node = scope.node
        if isinstance(node, tree.ClassDef) and node.start <= target.start < node.end:
            methods = (index.scope(each) for each in scope.definitions)
            is_own = any(
                each.parent_of(target) and each.is_on_first_parameter(target) for each in methods
            )
            bases = [(tree.dotted_name(each.value) or "").rpartition(".")[2] for each in node.bases]
            if is_own:
                return bases == ["Cell"] and all(each.node is not node for each in classes)
    return False


def _may_set_unseen(source: Source, name: str) -> bool:
    index = source.index
    flagging = (call_of(Site(source, read)) for m in _FLAGGING for read in index.attribute_reads(m))
    if any(each.keyword == name for call in flagging if call for each in call.arguments):
        return True
    return is_set_by_name_in(source, name) or any(map(index.attribute_reads, _TABLES))


def _check_skipped(
    fact: AttributeNotSet, classes: list[Class], writes: list[Site], report: Report
) -> None:
    """Only `__init__` sets it, and did not for these arguments, or has not yet."""
    cell = fact.cell
    initialisers = (each.slots.get("__init__") for each in classes)
    bodies = [each.site for each in initialisers if isinstance(each, Function)]
    if not all(any(body.contains(write) for body in bodies) for write in writes):
        return
    is_sure = is_really_made(cell) and OPEN not in cell.slots
    if is_sure and not (report.is_on_undecided_branch or report.context.assumed):
        message = NOT_HERE.format(name=fact.name, cell=cell.class_name)
        related = [(writes[0], SKIPPED), (cell.origin, MADE)]
        report.fault(ALWAYS_RAISES, last_name(fact.site), message, related)


def _check_never_set(
    fact: AttributeNotSet, classes: list[Class], sources: Collection[Source], report: Report
) -> None:
    cell, name = fact.cell, fact.name
    known = {each for holder in (cell, *classes) for each in holder.attributes}
    alike = sorted(each for each in known if abs(len(each) - len(name)) <= _MOST_SLIPPED)
    close = closest_name(name, alike, _SIMILARITY)
    severity = Severity.ERROR
    if not is_really_made(cell) or OPEN in cell.slots:
        if any(is_method_in(source, name) for source in sources):
            return
        severity = (
            Severity.WARNING
            if resembles_any(name, alike, _SIMILARITY) or _is_a_variable(name, classes, report)
            else Severity.INFORMATION
        )
    elif report.is_on_undecided_branch:
        is_meant = may_be_for_other_subclasses(cell, report) and not close
        severity = Severity.INFORMATION if is_meant else Severity.WARNING
    message, site = NEVER.format(name=name, cell=cell.class_name), last_name(fact.site)
    report.fault(
        ALWAYS_RAISES,
        site,
        CLOSE.format(claim=message, name=close) if close else message,
        [(cell.origin if is_really_made(cell) else None, MADE)],
        [Fix(WRITE.format(text=close), replace(site, close)) if close else None],
        severity,
    )


def _is_a_variable(name: str, classes: list[Class], report: Report) -> bool:
    """Of the running method, or of an `__init__` that forgets to keep it."""
    functions = (report.query.frame.function, *(each.slots.get("__init__") for each in classes))
    bindings = (
        binding
        for each in functions
        if isinstance(each, Function) and each.index.is_local(name)
        for binding in each.index.bindings[name]
    )
    # `name = self.name` shows nothing.
    return any(getattr(binding.value, "name", None) != name for binding in bindings)
