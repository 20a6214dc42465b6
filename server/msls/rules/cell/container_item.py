"""A container of Cells is given something that is no Cell, or is called wrongly.

`CellList`, `SequentialCell` and `CellDict` hold Cells only: no None, Primitive, function, class or
inner list. The first two take them as a list, not as a tuple or a generator. A `SequentialCell`
also takes them one by one, but a `CellList` that is given them so stays empty. A `SequentialCell`
is called with one input, and a `CellList` not at all.

Bad:

    print(nn.SequentialCell([nn.Dense(3, 2), ops.ReLU()])(ops.ones((1, 3))))

Good:

    print(nn.SequentialCell([nn.Dense(3, 2), nn.ReLU()])(ops.ones((1, 3))))

Fix: Puts the Cells in a list, or writes the layer of `nn` that has a Primitive's name. It is
unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, replace, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import CellCalled
from msls.knowledge.api import CELL, PRIMITIVE
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, kind_of, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import Class, DictValue, External, Function, Instance, ListValue, items_of
from msls.values.plain import Const, Lazy, TupleValue, is_none
from msls.values.tensors import Tensor

RULE = Rule(
    "MS357",
    "container-item",
    __doc__,
    """传给 Cell 容器的不是 Cell，或者调用方式有误。

`CellList`、`SequentialCell` 和 `CellDict` 只能容纳 Cell，不能是 None、Primitive、函数、类或
内层列表。前两者应以列表传入，不能用元组或生成器。
`SequentialCell` 也接受逐个传入的 Cell，而这样创建的 `CellList` 是空的。
`SequentialCell` 只接受一个输入，`CellList` 则不可调用。

Fix: 把这些 Cell 放进列表，或改用 `nn` 中与该 Primitive 同名的层。这是不安全的修复。
""",
)

NO_CELL = Text(
    "`{api}` holds only Cells, but is given {kind}", "`{api}` 只能容纳 Cell，却传入了{kind}"
)
NO_LIST = Text(
    "`{api}` takes a list of Cells, but is given {kind}",
    "`{api}` 接受由 Cell 组成的列表，却传入了{kind}",
)
ONE_BY_ONE = Text(
    "`{api}` ignores Cells that are given one by one, and stays empty; put them in a list",
    "`{api}` 会忽略逐个传入的 Cell，结果为空；请把它们放进列表",
)
CALLED = Text(
    "a `CellList` cannot be called; loop over it, or use `nn.SequentialCell`",
    "`CellList` 不可调用；请遍历它，或改用 `nn.SequentialCell`",
)
ONE_INPUT = Text(
    "a `SequentialCell` passes on one input, but is given {given}",
    "`SequentialCell` 只传递一个输入，却传入了 {given} 个",
)
NO_RETURN = Text(
    "None, which a function without a `return` gives", "None（没有 `return` 的函数会返回 None）"
)
A_PRIMITIVE = Text("the Primitive `{name}`", "Primitive `{name}`")
A_CLASS = Text("the class `{name}`, not an instance", "类 `{name}` 而不是其实例")
A_FUNCTION = Text("the function `{name}`", "函数 `{name}`")
A_CELL = Text("one Cell", "单个 Cell")
A_GENERATOR = Text("a generator", "生成器")
IN_LIST = Text("put them in a list", "放进列表")

_LIST, _SEQUENTIAL = "mindspore.nn.CellList", "mindspore.nn.SequentialCell"
_DICT = "mindspore.nn.CellDict"


def _if_no_cell(value: Value, report: Report) -> Text | None:
    """What it is, if surely no Cell."""
    if is_none(value) and value.origin is None:
        return NO_RETURN
    if isinstance(value, (Const, Tensor, TupleValue, ListValue)):
        return kind_of(value)
    if isinstance(value, Instance):
        is_primitive = value.is_a(PRIMITIVE) and not value.is_a(CELL)
        return A_PRIMITIVE.format(name=value.class_name) if is_primitive else None
    if isinstance(value, (Class, Function)):
        return (A_CLASS if isinstance(value, Class) else A_FUNCTION).format(name=value.name)
    if isinstance(value, External) and (symbol := report.query.api.symbol(value.name)):
        wording = {"cell": A_CLASS, "primitive": A_CLASS, "function": A_FUNCTION}.get(symbol.kind)
        return wording and wording.format(name=short_name(value.name))
    return None


def _check_item(api: str, item: Value, site: Site, report: Report) -> bool:
    kind = _if_no_cell(item, report)
    # The test that leads here may be the one that keeps a None away.
    is_doubtful = is_none(item) and item.origin and report.is_on_undecided_branch
    if kind is None or is_doubtful or (is_none(item) and item.origin and _is_guess(report)):
        return False
    message = NO_CELL.format(api=short_name(api), kind=kind)
    report.fault(
        ALWAYS_RAISES,
        site,
        message,
        [(item.origin, VALUE_COMES_FROM)],
        [_as_layer(item, site, report)],
    )
    return True


def _as_layer(item: Value, site: Site, report: Report) -> Fix | None:
    """For a Primitive that is made in place with no arguments, and has a namesake in `nn`."""
    node = site.node
    if not isinstance(item, Instance) or not isinstance(node, tree.Call) or node.arguments:
        return None
    name = f"mindspore.nn.{item.class_name}"
    symbol = report.query.api.symbol(name)
    if item.origin != site or symbol is None or any(p.required for p in symbol.parameters):
        return None
    layer = report.spell(site, name)
    change = combine(replace(site.at(node.function), layer.text), layer.import_change)
    return Fix(WRITE.format(text=short_name(name)), change)


def _is_guess(report: Report) -> bool:
    """A default of None often means that the caller has to give one."""
    return report.context.assumed and report.context.alone is not None


def _check_list(api: str, call: Call, report: Report) -> None:
    given, site = call.positional[0], call.site_of(0) or call.site
    if isinstance(given, ListValue):
        items = items_of(given) or ()
        written = site.node.items if isinstance(site.node, tree.Display) else ()
        sites = [*map(site.at, written)] if len(written) == len(items) else [site] * len(items)
        any(_check_item(api, item, at, report) for item, at in zip(items, sites))
        return
    is_cell = isinstance(given, Instance) and given.is_a(CELL)
    if isinstance(given, TupleValue) or (isinstance(given, Lazy) and given.kind == "generator"):
        kind = kind_of(given) if isinstance(given, TupleValue) else A_GENERATOR
        change = surround(site, "list(", ")")
    elif api == _LIST and is_cell:
        kind, change = A_CELL, surround(site, "[", "]")
    else:
        _check_item(api, given, site, report)
        return
    message = NO_LIST.format(api=short_name(api), kind=kind)
    fix = Fix(IN_LIST, change) if call.site_of(0) and not isinstance(given, Lazy) else None
    report.fault(ALWAYS_RAISES, site, message, [(given.origin, VALUE_COMES_FROM)], [fix])


@RULE.on(BuiltinCalled, [_LIST, _SEQUENTIAL])
def check_constructor(fact: BuiltinCalled, report: Report) -> None:
    call, node = fact.call, fact.call.site.node
    if len(call.positional) == 1 and not call.more_positional:
        _check_list(fact.name, call, report)
    elif fact.name == _SEQUENTIAL:
        for place, item in enumerate(call.positional):
            if _check_item(fact.name, item, call.site_of(place) or call.site, report):
                return
    elif len(call.positional) > 1 and isinstance(node, tree.Call):
        given = [each for each in node.arguments if not each.keyword and each.star != "**"]
        cells = call.site.at(tree.Node(given[0].start, given[-1].end))
        fix = Fix(IN_LIST, surround(cells, "[", "]"))
        report.fault(ALWAYS_WRONG, cells, ONE_BY_ONE.format(api=short_name(_LIST)), fixes=[fix])


@RULE.on(BuiltinCalled, [f"{_LIST}.append", f"{_SEQUENTIAL}.append", f"{_LIST}.insert"])
def check_addition(fact: BuiltinCalled, report: Report) -> None:
    api, _, method = fact.name.rpartition(".")
    place = int(method == "insert")
    if item := fact.call.get(place, "cell"):
        _check_item(api, item, fact.call.site_of(place, "cell") or fact.call.site, report)


@RULE.on(BuiltinCalled, [f"{_LIST}.extend"])
def check_extension(fact: BuiltinCalled, report: Report) -> None:
    if fact.call.positional:
        _check_list(_LIST, fact.call, report)


@RULE.on(BuiltinCalled, [_DICT, f"{_DICT}.update"])
def check_entries(fact: BuiltinCalled, report: Report) -> None:
    given, site = fact.call.get(0), fact.call.site_of(0) or fact.call.site
    pairs = given.content.pairs.values() if isinstance(given, DictValue) else ()
    any(_check_item(_DICT, item, site, report) for _, item in pairs)


@RULE.on(BuiltinCalled, [f"{_LIST}.__call__"])
def check_call(fact: BuiltinCalled, report: Report) -> None:
    if fact.call.is_written and not report.is_on_undecided_branch:
        made = fact.receiver.origin if fact.receiver else None
        report.fault(ALWAYS_RAISES, fact.call.site, CALLED, [(made, VALUE_COMES_FROM)])


@RULE.on(CellCalled)
def check_inputs(fact: CellCalled, report: Report) -> None:
    call, kind = fact.call, fact.cell.mro[0]
    is_sequence = isinstance(kind, External) and kind.name == _SEQUENTIAL
    # Which layer an attribute holds may depend on the very test that leads here.
    if is_sequence and len(call.positional) > 1 and not report.is_on_undecided_branch:
        message = ONE_INPUT.format(given=len(call.positional))
        report.fault(ALWAYS_RAISES, call.site, message, [(fact.cell.origin, VALUE_COMES_FROM)])
