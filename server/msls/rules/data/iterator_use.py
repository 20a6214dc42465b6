"""A data set or its iterator is used as the other, or a row as what it is not.

A data set has a length and no `next`; an iterator has `next` and no length. An iterator lasts for
its `num_epochs`. A tuple iterator's row is a list and a dict iterator's a dict, which unpacks into
its keys. With `output_numpy=True` the values are NumPy arrays, which layers do not take.

Bad:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((4, 3))})
    rows = data.create_dict_iterator(num_epochs=1)
    for epoch in range(2):
        for row in rows:
            print(row["x"])

Good:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((4, 3))})
    rows = data.create_dict_iterator(num_epochs=2)
    for epoch in range(2):
        for row in rows:
            print(row["x"])

Fix: Writes the form that works: `next(iter(data))`, `next(rows)`, `num_epochs=-1`, the other
iterator or index, or `output_numpy=False`. All are unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import set_argument
from msls.fixes.fix import Fix, replace, surround
from msls.fixes.statements import call_of
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.data_sets import IteratorMisused, MethodMissing, Misuse
from msls.interpreter.facts.python import Unpacked, WatchedItemRead
from msls.interpreter.state.data_sets import DataSet, ListedRow, NamedRow, Rows, column_names_of
from msls.knowledge.api import Api
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.knowledge.traits import traits_of
from msls.rules.common.pipelines import column_behind
from msls.rules.data._shared import method_name, receiver_of
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.plain import as_int, as_str
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS458",
    "iterator-use",
    __doc__,
    """把数据集和它的迭代器用混了，或把数据行当成了别的类型。

数据集有长度但不支持 `next`；迭代器支持 `next` 但没有长度。迭代器只能遍历 `num_epochs` 轮。
元组迭代器的行是列表，字典迭代器的行是字典，解包字典得到的是键。指定 `output_numpy=True` 后得到的是
NumPy 数组，网络层不接受它。

Fix: 改为可用的写法：`next(iter(data))`、`next(rows)`、`num_epochs=-1`、另一种迭代器或下标，或
`output_numpy=False`。都是不安全的修复。
""",
)

MESSAGES = {
    Misuse.LENGTH: Text(
        "an iterator has no length; ask its data set for `get_dataset_size()`",
        "迭代器没有长度；请对数据集调用 `get_dataset_size()`",
    ),
    Misuse.NEXT: Text(
        "a data set is no iterator; `next` needs `iter(...)` or `create_tuple_iterator()`",
        "数据集不是迭代器；`next` 需要 `iter(...)` 或 `create_tuple_iterator()`",
    ),
    Misuse.OLD_METHOD: Text(
        "an iterator has no such method; use `next(...)`", "迭代器没有这个方法；请用 `next(...)`"
    ),
    Misuse.SPENT: Text(
        "this iterator has used up its `num_epochs`, so another pass raises",
        "该迭代器的 `num_epochs` 已用完，再次遍历会报错",
    ),
    Misuse.EMPTY: Text(
        "this data set has no rows, so the loop never runs",
        "该数据集没有数据行，循环一次也不会执行",
    ),
}
BY_NAME = Text(
    "a row of a tuple iterator is a list, so it has no key `{name}`",
    "元组迭代器的行是列表，没有键 `{name}`",
)
BY_PLACE = Text(
    "a row of a dict iterator is a dict, so it has no item {index}",
    "字典迭代器的行是字典，没有下标 {index}",
)
KEYS = Text(
    "a row of a dict iterator unpacks into the names of its columns, not their values",
    "字典迭代器的行解包后得到的是列名，而不是列的值",
)
ARRAYS = Text(
    "`{layer}` needs a Tensor, but the iterator gives NumPy arrays",
    "`{layer}` 需要 Tensor，而迭代器给出的是 NumPy 数组",
)
NO_INDEX = Text(
    "a pipeline and its iterators cannot be indexed; use `next(iter(...))` or a loop",
    "数据管道及其迭代器不支持下标；请用 `next(iter(...))` 或循环",
)
NO_METHOD = Text("a data set has no method `{name}`", "数据集没有 `{name}` 方法")
INSTEAD = Text("{message}; use `{other}`", "{message}；请改用 `{other}`")
MADE = Text("the iterator is made here", "迭代器在此处创建")
EMPTIED = Text("this leaves no rows", "此处之后不再有数据行")
EARLIER = Text("this loop has run through it", "该循环已遍历过它")
_COMPUTE = ("Flatten", "ReLU", "MSELoss")


def _made(rows: Rows) -> Note:
    return method_name(rows.call.site), MADE


def _setting(rows: Rows, position: int, name: str, text: str) -> Fix | None:
    """Of a call of `create_dict_iterator`, or of the other one."""
    place = position + (not rows.by_name)
    if rows.call.get(place, name) is None:
        return None
    change = set_argument(rows.call, place, name, text)
    return Fix(WRITE.format(text=f"{name}={text}"), change, reaches_out=True)


def _fix(fact: IteratorMisused) -> Fix | None:
    site, node = fact.site, fact.site.node
    if fact.misuse is Misuse.SPENT and isinstance(fact.subject, Rows):
        return _setting(fact.subject, 0, "num_epochs", "-1")
    if fact.misuse is Misuse.NEXT and isinstance(node, tree.Call) and node.arguments:
        argument = site.at(node.arguments[0].value)
        return Fix(WRITE.format(text="iter(...)"), surround(argument, "iter(", ")"))
    if fact.misuse is Misuse.OLD_METHOD and (call := call_of(site)) and not call.arguments:
        rows = receiver_of(site.at(call))
        change = rows and replace(site.at(call), f"next({rows.text})")
        return Fix(WRITE.format(text="next(...)"), change)
    if fact.misuse is Misuse.LENGTH and (data := receiver_of(fact.subject.call.site)):
        is_in_reach = isinstance(data.node, tree.Name) and site.contains(data)
        text = f"{data.text}.get_dataset_size()"
        return Fix(WRITE.format(text=text), replace(site, text)) if is_in_reach else None
    return None


def _emptying_step(data_set: DataSet) -> Site:
    while data_set.inputs and data_set.inputs[0].size == 0:
        data_set = data_set.inputs[0]
    return method_name(data_set.call.site)


@RULE.on(IteratorMisused)
def check(fact: IteratorMisused, report: Report) -> None:
    subject, is_empty = fact.subject, fact.misuse is Misuse.EMPTY
    notes: list[Note] = [(fact.earlier, EARLIER)]
    if isinstance(subject, Rows):
        notes.append(_made(subject))
    elif is_empty:
        notes.append((_emptying_step(subject), EMPTIED))
    at_most = Severity.WARNING if report.is_on_undecided_branch else Severity.ERROR
    behaviour = ALWAYS_WRONG if is_empty else ALWAYS_RAISES
    report.fault(behaviour, fact.site, MESSAGES[fact.misuse], notes, [_fix(fact)], at_most)


@RULE.on(WatchedItemRead)
def check_index(fact: WatchedItemRead, report: Report) -> None:
    row, name, index = fact.content, as_str(fact.index), as_int(fact.index)
    if not isinstance(row, (ListedRow, NamedRow)) or report.is_on_undecided_branch:
        return
    names = column_names_of(row.rows.data_set) or ()
    if isinstance(row, ListedRow) and name is not None:
        message, text = BY_NAME.format(name=name), name in names and str(names.index(name))
    elif isinstance(row, NamedRow) and index is not None:
        message, text = (
            BY_PLACE.format(index=index),
            0 <= index < len(names) and f'"{names[index]}"',
        )
    else:
        return
    written = getattr(fact.site.node, "index", None)
    fix = None
    if text and isinstance(written, tree.Constant):
        fix = Fix(WRITE.format(text=text), replace(fact.site.at(written), text))
    report.fault(ALWAYS_RAISES, fact.site, message, [_made(row.rows)], [fix])


@RULE.on(WatchedItemRead)
def check_subscript(fact: WatchedItemRead, report: Report) -> None:
    """Some sources can be indexed, and so can their parts."""
    owner = fact.content
    is_step = isinstance(owner, DataSet) and owner.inputs and owner.step != "split"
    if (is_step or isinstance(owner, Rows)) and not report.is_on_undecided_branch:
        report.fault(ALWAYS_RAISES, fact.site, NO_INDEX)


@RULE.on(MethodMissing)
def check_method(fact: MethodMissing, report: Report) -> None:
    name = last_name(fact.site)
    message, fix = NO_METHOD.format(name=name.text), None
    if fact.meant:
        message = INSTEAD.format(message=message, other=fact.meant)
        fix = Fix(
            WRITE.format(text=fact.meant), replace(name, fact.meant) if fact.is_slip else None
        )
    at_most = Severity.WARNING if report.is_on_undecided_branch else Severity.ERROR
    report.fault(ALWAYS_RAISES, name, message, fixes=[fix], at_most=at_most)


@RULE.on(Unpacked)
def check_unpacking(fact: Unpacked, report: Report) -> None:
    if not isinstance(fact.value, NamedRow) or report.is_on_undecided_branch:
        return
    rows, fix = fact.value.rows, None
    if isinstance(node := rows.call.site.node, tree.Call) and not rows.call.positional:
        name = last_name(rows.call.site.at(node.function))
        text = "create_tuple_iterator"
        fix = Fix(WRITE.format(text=text), replace(name, text))
    report.fault(ALWAYS_WRONG, fact.target, KEYS, [_made(rows)], [fix])


def _is_layer(name: str, _: Api) -> bool:
    """One that surely computes with its input."""
    layer = traits_of(name.removesuffix(".__call__"))
    computes = layer.weights or layer.short_name in _COMPUTE
    return name.endswith(".__call__") and bool(computes)


@RULE.on(BuiltinCalled, _is_layer)
def check_arrays(fact: BuiltinCalled, report: Report) -> None:
    for value in fact.call.values:
        if not isinstance(value, Tensor) or value.role is not Role.NUMPY:
            continue
        given = column_behind(value, of_dtype=True)
        if given and given.rows.as_numpy and not report.context.may_be_compiled:
            message = ARRAYS.format(layer=short_name(fact.name))
            fix = _setting(given.rows, 1, "output_numpy", "False")
            report.fault(ALWAYS_RAISES, fact.call.site, message, [_made(given.rows)], [fix])
            return
