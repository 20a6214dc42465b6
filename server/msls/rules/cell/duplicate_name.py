"""Two Parameters of one Cell have the same name.

A `ParameterTuple` refuses them, and so does an optimizer. MindSpore 2.0 also refuses to compile
the Cell. Parameters of different child Cells may share a name, as each gets its Cell's prefix.

Bad:

    taps = ms.ParameterTuple([ms.Parameter(Tensor([1.0]), name="tap") for i in range(2)])

Good:

    taps = ms.ParameterTuple([ms.Parameter(Tensor([1.0]), name=f"tap{i}") for i in range(2)])

Fix: In a comprehension, adds the loop variable to the name. It is unsafe.
"""

from __future__ import annotations

from collections.abc import Iterable

from msls.fixes.fix import Fix, replace
from msls.fixes.statements import enclosing
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import CellCreated
from msls.interpreter.state.cells import is_parameter
from msls.interpreter.state.parameters import identity_of
from msls.knowledge import behaviours
from msls.knowledge.effects import Behaviour
from msls.project.source import Source
from msls.rules.cell._shared import is_built_in
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import Instance, items_of
from msls.values.plain import as_str

RULE = Rule(
    "MS356",
    "duplicate-parameter-name",
    __doc__,
    """同一个 Cell 中有两个 Parameter 同名。

`ParameterTuple` 和优化器都会拒绝它们；MindSpore 2.0 还会拒绝编译该 Cell。
不同子 Cell 中的 Parameter 可以同名，因为它们会各自加上所在 Cell 的前缀。

Fix: 在推导式中把循环变量加到名字里。这是不安全的修复。
""",
)

MESSAGE = Text(
    'more than one Parameter here is named "{name}"', '这里有多个 Parameter 都叫 "{name}"'
)
OTHER = Text("this one has the same name", "这个也叫同样的名字")
NUMBER = Text("add `{variable}` to the name", "把 `{variable}` 加到名字里")


@RULE.on(BuiltinCalled, ["mindspore.Parameter", "mindspore.ParameterTuple"])
def check_call(fact: BuiltinCalled, report: Report) -> None:
    call, function = fact.call, report.query.frame.function
    if fact.name == "mindspore.Parameter":
        name = call.site_of(1, "name")
        if (
            name is not None
            and isinstance(name.node, tree.Constant)
            and as_str(call.get(1, "name"))
        ):
            report.memory[call.site] = name
    else:
        # One that was made elsewhere may have been given a prefix since.
        place = function.site if function else call.site
        own = (p for p in items_of(call.get(0)) or () if p.origin and place.contains(p.origin))
        _check(own, behaviours.ALWAYS_RAISES, report)


@RULE.on(CellCreated)
def check_cell(fact: CellCreated, report: Report) -> None:
    if not report.memory or is_built_in(fact.cell):
        return
    slots = list(fact.cell.attributes.values())
    for value in slots:
        # Those of other Cells, as in a network's `trainable_params()`, have their prefixes.
        own = (p for p in items_of(value) or () if _is_unprefixed(p, fact.cell))
        _check(own, behaviours.ALWAYS_RAISES, report)
    # A parent Cell renames its child's Parameters after their attributes.
    is_child = any(f.function and f.function.name == "__init__" for f in report.query.frames)
    if not is_child and not report.context.alone:
        _check(slots, behaviours.ATTRIBUTES_WITH_ONE_PARAMETER_NAME, report)


def _is_unprefixed(parameter: Value, cell: Instance) -> bool:
    identity = identity_of(parameter)
    return identity is not None and identity.owner in (None, cell)


def _check(values: Iterable[Value], behaviour: Behaviour, report: Report) -> None:
    seen: dict[str, Value] = {}
    for parameter in filter(is_parameter, values):
        site: Site | None = report.memory.get(parameter.origin)
        if site is None or not isinstance(site.node, tree.Constant):
            continue
        first = seen.setdefault(str(site.node.value), parameter)
        if first is not parameter and not site.source.derived(_renames_something):
            related = [(report.memory[first.origin], OTHER)]
            report.fault(
                behaviour,
                site,
                MESSAGE.format(name=site.node.value),
                related,
                [_number(site, str(site.node.value))],
            )


def _renames_something(source: Source) -> bool:
    """Whether the file assigns a `name` that may be a Parameter's, as `self.name` is not."""
    index = source.index
    methods = {
        method
        for scope in index.scopes()
        if isinstance(scope.node, tree.ClassDef)
        for method in scope.definitions
    }
    return any(
        scope.node not in methods or not scope.is_on_first_parameter(write.target)
        for scope in index.scopes()
        for write in scope.attribute_writes.get("name", ())
    )


def _number(site: Site, name: str) -> Fix | None:
    loops = [node for node in enclosing(site) if isinstance(node, tree.Comprehension)]
    target = loops[-1].clauses[-1].target if loops else None
    if not isinstance(target, tree.Name) or not name.isidentifier():
        return None
    quote = site.text[-1]
    return Fix(
        NUMBER.format(variable=target.id),
        replace(site, f"f{quote}{name}{{{target.id}}}{quote}"),
    )
