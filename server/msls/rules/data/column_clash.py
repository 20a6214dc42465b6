"""Columns that cannot be in one data set.

`zip` and `rename` must leave no two columns with one name. Data sets that are concatenated need
the same columns in the same order, each with the same dtype and rank. The arrays of a
`NumpySlicesDataset` need the same length, and `column_types` must be what the source gives.

Bad:

    first = ms.dataset.NumpySlicesDataset({"x": np.ones(4)})
    second = ms.dataset.NumpySlicesDataset({"x": np.zeros(4)})
    print(next(iter(first.zip(second))))

Good:

    first = ms.dataset.NumpySlicesDataset({"x": np.ones(4)})
    second = ms.dataset.NumpySlicesDataset({"y": np.zeros(4)})
    print(next(iter(first.zip(second))))
"""

from __future__ import annotations

from msls.interpreter.facts.data_sets import Clash, ColumnsClash
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.data._shared import method_name
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import shortened
from msls.text.language import Text

RULE = Rule(
    "MS453",
    "column-clash",
    __doc__,
    """这些列不能放在同一个数据集中。

`zip` 和 `rename` 之后不能有同名的列。相互拼接的数据集必须有相同的列和相同的顺序，且每列的 dtype
和维数相同。`NumpySlicesDataset` 的各个数组必须等长，`column_types` 必须与数据源给出的类型一致。
""",
)

MESSAGES = {
    Clash.SAME_NAME: Text(
        "two columns would be named `{name}`; rename one",
        "会出现两个名为 `{name}` 的列；请重命名其一",
    ),
    Clash.OTHER_NAMES: Text(
        "concatenated data sets need the same columns in one order, but have ({one}) and ({other})",
        "拼接的数据集必须有顺序相同的同名列，实际为（{one}）和（{other}）",
    ),
    Clash.OTHER_FORM: Text(
        "the column `{name}` is {one} in one data set and {other} in the other",
        "`{name}` 列在一个数据集中是 {one}，在另一个中是 {other}",
    ),
    Clash.OTHER_TYPE: Text(
        "`column_types` casts nothing: it says {one} for `{name}`, but the source gives {other}",
        "`column_types` 不做类型转换：它声明 `{name}` 为 {one}，数据源给出的却是 {other}",
    ),
    Clash.OTHER_LENGTH: Text(
        "the column `{name}` has {other} rows, but the first has {one}",
        "`{name}` 列有 {other} 行，而第一列有 {one} 行",
    ),
}


@RULE.on(ColumnsClash)
def check(fact: ColumnsClash, report: Report) -> None:
    one, other = fact.described
    message = MESSAGES[fact.clash].format(name=shortened(fact.name), one=one, other=other)
    report.fault(ALWAYS_RAISES, method_name(fact.site), message)
