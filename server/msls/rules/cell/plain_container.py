"""Layers are kept in a plain list, tuple or dict.

A Cell does not look into these. The layers run, but their weights are never trained, saved or
loaded, and in a graph two such layers clash by name. Use `nn.CellList`, or an attribute for each.
The rule is silent where the program asks each layer for its weights.

Bad:

    class Experts(nn.Cell):
        def __init__(self):
            super().__init__()
            self.experts = [nn.Dense(2, 1) for _ in range(3)]

    assert len(Experts().trainable_params()) == 6

Good:

    class Experts(nn.Cell):
        def __init__(self):
            super().__init__()
            self.experts = nn.CellList([nn.Dense(2, 1) for _ in range(3)])

    assert len(Experts().trainable_params()) == 6

Fix: Wraps the container in `nn.CellList` or `nn.CellDict`, once it is full: layers that are added
later do not get its name before theirs. It is unsafe, as checkpoints gain the weights.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, surround
from msls.fixes.statements import add_after, scope_at
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import CellCreated
from msls.interpreter.facts.python import ListAppended
from msls.knowledge import behaviours
from msls.knowledge.api import CELL
from msls.rules.cell._shared import has_weights, is_built_in, with_descendants
from msls.rules.common.unused import is_never_used
from msls.rules.common.variables import external_name, held_by
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import kind_of
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex, targets_of
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import (
    OPEN,
    DictValue,
    External,
    Function,
    Instance,
    ListValue,
    items_of,
)
from msls.values.plain import TupleValue, as_str

RULE = Rule(
    "MS354",
    "plain-container",
    __doc__,
    """层被放在了普通的列表、元组或字典中。

Cell 不会查看这些容器。其中的层能运行，但权重不会被训练、保存或加载；在图中，
两个这样的层还会因同名而冲突。
应使用 `nn.CellList`，或给每个层一个属性。若程序逐个取出各层的权重，则不报告。

Fix: 在容器装满之后用 `nn.CellList` 或 `nn.CellDict` 包装它：
之后才加入的层，其名字不会带上容器的前缀。
checkpoint 中会因此多出这些权重，所以是不安全的修复。
""",
)

MESSAGE = Text(
    "`{name}` is {kind}, so the weights of its layers are not trained or saved",
    "`{name}` 是{kind}，其中各层的权重不会被训练或保存",
)
USE = Text("use `nn.{kind}`", "改用 `nn.{kind}`")

_CONTAINERS = {ListValue, TupleValue, DictValue}
_GIVE_WEIGHTS = ("trainable_params", "get_parameters")
_FILLING = ("append", "extend", "insert", "update", "setdefault")
_REGISTERING = [f"mindspore.nn.{name}" for name in ("CellList", "SequentialCell", "CellDict")]
_ASKED = "asked for their weights"
_ONLY_LOOK = ("builtins.len", "builtins.print")


@RULE.on(ListAppended)
def note_appended(fact: ListAppended, report: Report) -> None:
    """A list that grows in a loop of unknown length forgets its items."""
    item = fact.call.get(1)
    if isinstance(item, Instance):
        report.memory.setdefault(fact.target, []).append(item)


@RULE.on(BuiltinCalled, [f"{CELL}.{name}" for name in _GIVE_WEIGHTS])
def note_weights_asked_for(fact: BuiltinCalled, report: Report) -> None:
    """Such a layer has an optimizer of its own."""
    if isinstance(fact.receiver, Instance):
        report.memory.setdefault(_ASKED, set()).add(fact.receiver)


@RULE.on(CellCreated)
def check(fact: CellCreated, report: Report) -> None:
    cell, frame = fact.cell, report.query.frame
    if frame.statement is not None and isinstance(frame.statement.node, tree.Assign):
        # So does a comprehension of unknown length.
        report.memory.setdefault(frame.statement.node.value, [cell])[0] = cell
    if is_built_in(cell) or OPEN in cell.slots:
        return
    for name, container in cell.slots.items():
        if type(container) not in _CONTAINERS or not isinstance(name, str):
            continue
        layers = [layer for layer in _cells_in(container, report) if layer.born > cell.born]
        initialiser = report.query.class_attribute(cell.mro, "__init__") if layers else None
        if not isinstance(initialiser, Function):
            continue
        assignment = _assignment(initialiser, name)
        if assignment is None or _is_passed_on(initialiser, name, assignment):
            continue
        if _are_weights_asked_for(name, initialiser, report) or _is_wrapped_later(
            name, initialiser, report
        ):
            continue
        registered = {*with_descendants(cell), *report.memory.get(_ASKED, ())}
        if any(layer not in registered and has_weights(layer) for layer in layers):
            message = MESSAGE.format(name=name, kind=kind_of(container))
            is_unused = is_never_used(cell, name, report.query)
            report.fault(
                behaviours.ALWAYS_WRONG,
                assignment,
                message,
                fixes=[_wrap(assignment, container, initialiser, name, report)],
                at_most=Severity.INFORMATION if is_unused else Severity.WARNING,
            )


def _are_weights_asked_for(name: str, initialiser: Function, report: Report) -> bool:
    """Later, as in `net.name[0].trainable_params()`, or in a loop over `net.name`."""
    for source in {initialiser.module.source, report.query.main.source}:
        for read in (n for method in _GIVE_WEIGHTS for n in source.index.attribute_reads(method)):
            origins: list[tree.Node] = [read.value]
            if isinstance(read.value, tree.Name):
                bindings = scope_at(Site(source, read)).bindings.get(read.value.id, ())
                origins = [getattr(b.by, "iterable", None) or b.value or b.target for b in bindings]
            parts = (part for origin in origins for part in tree.walk(origin))
            if any(isinstance(part, tree.Attribute) and part.name == name for part in parts):
                return True
    return False


def _is_wrapped_later(name: str, initialiser: Function, report: Report) -> bool:
    """By another method or a subclass, as in `nn.CellList(self.name)`."""
    scopes = initialiser.module.source.index.scopes()
    return any(
        external_name(holder.function, initialiser.closure, report.query.api) in _REGISTERING
        for scope in scopes
        for read in scope.attribute_reads.get(name, ())
        for holder in scope.ancestors(read)
        if isinstance(holder, tree.Call) and scope.is_on_first_parameter(read)
    )


def _cells_in(container: Value, report: Report) -> list[Instance]:
    """Those of the containers in it too."""
    items = _held(container, report)
    items += [part for item in items if type(item) in _CONTAINERS for part in _held(item, report)]
    return [item for item in items if isinstance(item, Instance) and item.is_a(CELL)]


def _held(container: Value, report: Report) -> list[Value]:
    if isinstance(container, DictValue):
        return [value for _, value in container.content.pairs.values()]
    items = items_of(container)
    if items is not None:
        return list(items)
    written = container.origin.node if container.origin else None
    is_comprehension = isinstance(written, tree.Comprehension)
    return [
        *report.memory.get(container, ()),
        *(report.memory.get(written, ()) if is_comprehension else ()),
    ]


def _assignment(initialiser: Function, name: str) -> Site | None:
    """The value of the last `self.name = ...`."""
    writes = initialiser.index.attribute_writes.get(name, ())
    values = [by.value for _, by, _ in writes if isinstance(by, tree.Assign) and by.value]
    return initialiser.site.at(values[-1]) if values else None


def _is_passed_on(initialiser: Function, name: str, value: Site) -> bool:
    """Whether a call, which may register the layers, gets the container."""
    index = initialiser.index
    mentions: list[tree.Node] = list(index.attribute_reads.get(name, ()))
    if isinstance(value.node, tree.Name):
        mentions += index.references.get(value.node.id, ())
    callees = (_callee_given(mention, initialiser) for mention in mentions)
    return any(
        callee is not None and not (isinstance(callee, External) and callee.name in _ONLY_LOOK)
        for callee in callees
    )


def _callee_given(part: tree.Node, function: Function) -> Value | None:
    """What is called with `part`, or with something from it such as `part[1:]`."""
    for holder in function.index.ancestors(part):
        if isinstance(holder, tree.Call) and holder.function is not part:
            return held_by(holder.function, function.closure)
        if not isinstance(
            holder,
            (tree.Call, tree.Argument, tree.Attribute, tree.Subscript, tree.Starred, tree.Binary),
        ):
            break
        part = holder
    return None


def _wrap(
    value: Site, container: Value, initialiser: Function, name: str, report: Report
) -> Fix | None:
    """A container names its layers when it is assigned, so it must hold them all by then."""
    kind = "CellDict" if isinstance(container, DictValue) else "CellList"
    items, canonical = _held(container, report), f"mindspore.nn.{kind}"
    if not all(isinstance(item, Instance) and item.is_a(CELL) for item in items):
        return None
    if isinstance(container, DictValue):
        keys = [as_str(key) for key, _ in container.content.pairs.values()]
        if not report.query.api.surely_has(canonical) or not all(k and "." not in k for k in keys):
            return None
    spelling = report.spell(value, canonical)
    opening, closing = f"{spelling.text}(", ")"
    if last := _last_filling(initialiser, name, value):
        attribute = f"{initialiser.node.parameters[0].name}.{name}"
        change = add_after(last, f"{attribute} = {opening}{attribute}{closing}")
    elif isinstance(container, TupleValue):
        is_bare = isinstance(value.node, tree.Display) and not value.text.startswith("(")
        change = surround(value, *((f"{opening}[", "])") if is_bare else (f"{opening}list(", "))")))
    else:
        change = surround(value, opening, closing)
    return Fix(USE.format(kind=kind), combine(change, spelling.import_change))


def _last_filling(initialiser: Function, name: str, value: Site) -> Site | None:
    """The last statement, in the block of the assignment, that adds to the container after it."""
    index = initialiser.index
    mentions: list[tree.Node] = list(index.attribute_reads.get(name, ()))
    if isinstance(value.node, tree.Name):
        mentions += index.references.get(value.node.id, ())
    mentions += [target for target, _, _ in index.attribute_writes.get(name, ())]
    later = [each for each in mentions if each.start > value.node.end and _fills(each, index)]
    if not later:
        return None
    holders = index.ancestors(max(later, key=lambda each: each.start))
    statements = [each for each in holders if isinstance(each, tree.Stmt)]
    return value.at([each for each in statements if each.start > value.node.end][-1])


def _fills(mention: tree.Node, index: ScopeIndex) -> bool:
    parent = index.parent_of(mention)
    if isinstance(parent, tree.Attribute):
        return parent.name in _FILLING
    return any(each in (mention, parent) for each in targets_of(index.statement_of(mention)))
