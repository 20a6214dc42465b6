"""There are more or fewer values than columns.

A source gives one value for each of `column_names`, as a tuple or a list; an array or a dict is
one value. What `map` runs gives one for each of `output_columns`, which are the input columns
unless they are named. A row of a tuple iterator has one for each column.

Bad:

    rows = [(np.ones(3), 0), (np.ones(3), 1)]
    data = ms.dataset.GeneratorDataset(rows, column_names=["values"])
    print(next(iter(data)))

Good:

    rows = [(np.ones(3), 0), (np.ones(3), 1)]
    data = ms.dataset.GeneratorDataset(rows, column_names=["values", "label"])
    print(next(iter(data)))

Fix: Adds names for the values that have none, `_` for the columns that a loop does not unpack, or
parentheses around the row that `enumerate` gives. All are unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import with_items_added
from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.data_sets import ColumnsMiscounted, Counted
from msls.interpreter.facts.python import Unpacked, WatchedItemRead
from msls.interpreter.state.data_sets import ListedRow
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.data._shared import COLUMN, VALUE, listing, method_name, where_named
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text, counted
from msls.values.base import Site
from msls.values.plain import Numbered, as_int

RULE = Rule(
    "MS452",
    "column-count",
    __doc__,
    """值的个数与列数不符。

数据源要以元组或列表的形式为 `column_names` 中的每一列给出一个值；数组或字典只算一个值。`map`
运行的操作要为 `output_columns` 中的每一列给出一个值，未指定时输出列就是输入列。
元组迭代器的每一行中，每列各有一个值。

Fix: 为没有列名的值补上列名，为循环没有解包的列补上 `_`，或给 `enumerate` 给出的行加上括号。
都是不安全的修复。
""",
)

MESSAGES = {
    Counted.SOURCE: Text(
        "the source gives {values} in a row, for {columns}: {names}",
        "数据源每行给出 {values}，却有 {columns}：{names}",
    ),
    Counted.RESULT: Text(
        "the operation gives {values}, for {columns}: {names}; `output_columns` names each",
        "该操作给出 {values}，却有 {columns}：{names}；应在 `output_columns` 中逐一命名",
    ),
    Counted.NEW_NAMES: Text(
        "`rename` needs one new name for each of its {count} columns, but gets {names}",
        "`rename` 的 {count} 个列各需一个新名称，却得到 {names}",
    ),
}
GIVEN = Text("the values come from here", "这些值来自此处")
ROW = Text(
    "a row has {columns} ({names}), but is unpacked into {count}",
    "每行有 {columns}（{names}），却被解包为 {count} 个",
)
INDEX = Text(
    "a row has {columns} ({names}), so it has no item {index}",
    "每行有 {columns}（{names}），没有下标为 {index} 的项",
)
PAIR = Text(
    "`enumerate` gives a number and a row, but they are unpacked into {count}",
    "`enumerate` 给出的是序号和数据行，却被解包为 {count} 个",
)
GROUP = Text("unpack the row in parentheses", "用括号解包数据行")
NAME = Text("name the other columns", "为其余的列命名")
IGNORE = Text("unpack the other columns into `_`", "把其余的列解包到 `_`")


@RULE.on(ColumnsMiscounted)
def check(fact: ColumnsMiscounted, report: Report) -> None:
    message = MESSAGES[fact.counted].format(
        values=counted(fact.count, VALUE),
        count=fact.count,
        columns=counted(len(fact.names), COLUMN),
        names=listing(fact.names),
    )
    fix = None
    if fact.counted is Counted.SOURCE and fact.named and fact.count > len(fact.names):
        added = [f'"column_{place}"' for place in range(len(fact.names), fact.count)]
        fix = Fix(NAME, with_items_added(fact.named, added))
    site = fact.named or method_name(fact.call.site)
    report.fault(ALWAYS_RAISES, site, message, [(fact.given, GIVEN)], [fix])


def _report_row(report: Report, site: Site, row: ListedRow, message: Text, fix: Fix | None) -> None:
    at_most = Severity.WARNING if report.is_on_undecided_branch else Severity.ERROR
    report.fault(ALWAYS_RAISES, site, message, [where_named(row.rows.data_set)], [fix], at_most)


def _described(row: ListedRow) -> dict[str, object]:
    names = [column.name for column in row.rows.data_set.known]
    return {"columns": counted(len(names), COLUMN), "names": listing(names)}


@RULE.on(Unpacked)
def check_unpacking(fact: Unpacked, report: Report) -> None:
    row, target = fact.value, fact.target.node
    if not isinstance(row, ListedRow) or row.items is None or not isinstance(target, tree.Display):
        return
    missing = len(row.items) - len(target.items)
    if missing and not any(isinstance(item, tree.Starred) for item in target.items):
        fix = Fix(IGNORE, with_items_added(fact.target, ["_"] * missing)) if missing > 0 else None
        message = ROW.format(count=len(target.items), **_described(row))
        _report_row(report, fact.target, row, message, fix)


@RULE.on(Unpacked)
def check_numbering(fact: Unpacked, report: Report) -> None:
    target = fact.target.node
    parts = target.items if isinstance(target, tree.Display) else ()
    if isinstance(fact.value, Numbered) and len(parts) > 2:
        row = fact.target.at(tree.Node(parts[1].start, parts[-1].end))
        if not any(isinstance(part, tree.Starred) for part in parts):
            fix = Fix(GROUP, surround(row, "(", ")"))
            report.fault(ALWAYS_RAISES, fact.target, PAIR.format(count=len(parts)), fixes=[fix])


@RULE.on(WatchedItemRead)
def check_index(fact: WatchedItemRead, report: Report) -> None:
    row, index = fact.content, as_int(fact.index)
    if not isinstance(row, ListedRow) or row.items is None or index is None:
        return
    if not -len(row.items) <= index < len(row.items):
        _report_row(report, fact.site, row, INDEX.format(index=index, **_described(row)), None)
