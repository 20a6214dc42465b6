"""A step of a pipeline, or the code that reads its rows, names a column that is not there.

The names come from the source: `column_names`, the keys of a dict, or those of a built-in set.
`Cifar100Dataset`, for one, has no `label`. `rename`, `project` and `output_columns` change them.

Bad:

    data = ms.dataset.NumpySlicesDataset({"pixels": np.ones((4, 3)), "label": np.ones(4)})
    data = data.map(np.sqrt, input_columns="pixel")
    print(next(iter(data)))

Good:

    data = ms.dataset.NumpySlicesDataset({"pixels": np.ones((4, 3)), "label": np.ones(4)})
    data = data.map(np.sqrt, input_columns="pixels")
    print(next(iter(data)))

Fix: Writes the name of the column that was most likely meant. It is unsafe, as the mistake may lie
where the columns are named.
"""

from __future__ import annotations

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.fixes.statements import enclosing
from msls.interpreter.facts.data_sets import ColumnMissing
from msls.interpreter.facts.python import WatchedItemRead
from msls.interpreter.state.data_sets import DataSet, NamedRow
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.data._shared import is_never_read, listing, where_named
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, shortened
from msls.syntax import tree
from msls.text.language import Text
from msls.text.spelling import close_names
from msls.values.base import Site, Value
from msls.values.plain import as_str

RULE = Rule(
    "MS451",
    "unknown-column",
    __doc__,
    """数据管道的某一步或读取数据行的代码用到了不存在的列。

列名来自数据源：`column_names`、字典的键或内置数据集自带的列名，例如 `Cifar100Dataset` 就没有
`label` 列。`rename`、`project` 和 `output_columns` 会改变列名。

Fix: 改为最可能想用的列名。错误也可能出在给列命名的地方，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "the data set has no column `{name}`; it has {names}",
    "数据集没有 `{name}` 列，现有的列是 {names}",
)
_SIMILARITY = 0.6
# What users call the two columns of a labelled set.
_INPUTS = ("image", "images", "img", "imgs", "data", "x", "input", "inputs", "feature", "features")
_LABELS = ("label", "labels", "target", "targets", "y")


def _meant(name: str, data_set: DataSet) -> str | None:
    names = [column.name for column in data_set.known]
    close = close_names(name, names, _SIMILARITY, most=2)
    if len(close) == 1 or len(names) == 1:
        return (close or names)[0]
    if name.lower() in _LABELS and names[-1] not in _INPUTS and (close or len(names) == 2):
        return names[-1]
    return names[0] if name.lower() in _INPUTS and names[0] not in _LABELS else None


def _report(report: Report, site: Site, given: Value, data_set: DataSet, at_most: Severity) -> None:
    name, origin = as_str(given) or "", given.origin
    if origin and site.contains(origin):
        site = origin
    message = MESSAGE.format(name=shortened(name), names=listing(c.name for c in data_set.known))
    meant = _meant(name, data_set)
    fix = Fix(WRITE.format(text=meant), with_string(origin, meant)) if meant else None
    notes = [where_named(data_set), (origin, VALUE_COMES_FROM)]
    report.fault(ALWAYS_RAISES, site, message, notes, [fix], at_most)


@RULE.on(ColumnMissing)
def check_step(fact: ColumnMissing, report: Report) -> None:
    calls = [fact.site.at(node) for node in enclosing(fact.site) if isinstance(node, tree.Call)]
    is_idle = len(report.query.frames) == len(calls) == 1 and is_never_read(calls[0])
    at_most = Severity.WARNING if is_idle else Severity.ERROR
    _report(report, fact.site, fact.name, fact.data_set, at_most)


@RULE.on(WatchedItemRead)
def check_row(fact: WatchedItemRead, report: Report) -> None:
    row, name, node = fact.content, as_str(fact.index), fact.site.node
    if not isinstance(row, NamedRow) or row.open or name is None or (name,) in row.pairs:
        return
    site = fact.site.at(node.index) if isinstance(node, tree.Subscript) else fact.site
    # One loop may serve several kinds of data set.
    at_most = Severity.WARNING if report.is_on_undecided_branch else Severity.ERROR
    _report(report, site, fact.index, row.rows.data_set, at_most)
