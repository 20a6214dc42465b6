"""A `Model` is run on data that it cannot use.

With a `loss_fn`, the data set must have two columns: the input and the label. Without one, the
network gets every column. The data must be a data set, not its iterator or a list, and must have
a batch. From MindSpore 2.5 on, a data set serves the training of only one `Model`.

Bad:

    rows = np.ones((4, 3), np.float32)
    data = ms.dataset.NumpySlicesDataset({"x": rows, "y": rows, "id": rows}).batch(2)
    net = nn.Dense(3, 3)
    ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params())).train(1, data)

Good:

    rows = np.ones((4, 3), np.float32)
    data = ms.dataset.NumpySlicesDataset({"x": rows, "y": rows, "id": rows}).batch(2)
    net = nn.Dense(3, 3)
    ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params())).train(1, data.project(["x", "y"]))
"""

from __future__ import annotations

from msls.interpreter.facts.training import ModelRun
from msls.interpreter.state.data_sets import DataSet, Rows, column_names_of, size_of
from msls.interpreter.state.layers import builtin_name
from msls.interpreter.state.training import setting
from msls.knowledge import training
from msls.knowledge.api import CELL
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.training._shared import DATA_MADE, MODEL_MADE, raises
from msls.rules.wording import kind_of, listed
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import DictValue, External, Instance, content_of
from msls.values.plain import is_none
from msls.values.signatures import signature_of
from msls.values.tensors import Tensor

RULE = Rule(
    "MS661",
    "model-data",
    __doc__,
    """`Model` 无法使用传给它的数据。

设置了 `loss_fn` 时，数据集必须恰好有两列：输入和标签；否则网络会收到所有的列。
数据必须是数据集，而不是它的迭代器或列表，并且至少有一个批次。
从 MindSpore 2.5 起，一个数据集只能用于一个 `Model` 的训练。
""",
)

TWO = Text(
    "a `Model` with a `loss_fn` takes two columns, the input and the label, but the data set has "
    "{count}: {names}",
    "设置了 `loss_fn` 的 `Model` 需要输入和标签两列，但数据集有 {count} 列：{names}",
)
ALL = Text(
    "`{cell}` gets each of the {count} columns ({names}), but takes {takes}",
    "`{cell}` 会收到全部 {count} 列（{names}），但它接受 {takes} 个输入",
)
FIRST = Text(
    "with a `loss_fn`, `{cell}` gets only the first column, but it takes {takes} inputs",
    "设置了 `loss_fn` 时，`{cell}` 只会收到第一列，但它需要 {takes} 个输入",
)
LOSS = Text(
    "`{cell}` gets the outputs and the labels, but takes {takes} inputs",
    "`{cell}` 会收到输出和标签，但它接受 {takes} 个输入",
)
NO_DATA_SET = Text(
    "`Model.{method}` takes a data set, not {kind}", "`Model.{method}` 需要数据集，而不是{kind}"
)
ITERATOR = Text("its iterator", "它的迭代器")
EMPTY = Text("the data set has not a single batch", "数据集连一个批次都没有")
USED = Text(
    "another `Model` has been trained on this data set; make it anew",
    "另一个 `Model` 已经用这个数据集训练过；请重新创建数据集",
)
FIRST_USE = Text("it is first used here", "它在此处第一次被使用")
DEFINED = Text("it is made here", "它在此处创建")


@RULE.on(ModelRun)
def check(fact: ModelRun, report: Report) -> None:
    data, call = fact.data, fact.call
    place = next((place for place, value in call.by_place.items() if value is data), "")
    site = call.sites.get(place, call.site)
    notes: list[Note] = [(data.origin, DATA_MADE), (fact.model.origin, MODEL_MADE)]
    names = column_names_of(data)
    if isinstance(data, (Rows, Tensor, DictValue)) or content_of(data) is not None:
        kind = ITERATOR if isinstance(data, Rows) else kind_of(data)
        raises(report, site, NO_DATA_SET.format(method=fact.method, kind=kind), notes[:1])
    elif fact.is_training and size_of(data) == 0:
        raises(report, site, EMPTY, notes[:1])
    elif isinstance(fact.loss, Instance):
        if names is not None and len(names) != 2:
            raises(report, site, TWO.format(count=len(names), names=listed(names)), notes)
        else:
            _check_inputs(fact.network, 1, FIRST, site, notes[1:], report)
            _check_inputs(fact.loss, 2, LOSS, site, notes[1:], report)
    elif is_none(fact.loss) and names is not None:
        message = ALL.format(
            count=len(names), names=_escaped(names), cell="{cell}", takes="{takes}"
        )
        _check_inputs(fact.network, len(names), message, site, notes, report)
    if fact.is_training and isinstance(data, DataSet) and data.step:
        # A function that is evaluated alone does not run after the script's own call of it.
        key = data, report.context.alone, report.context.assumed
        model, first = report.memory.setdefault(key, (fact.model, site))
        if model is not fact.model and not report.is_on_undecided_branch:
            raises(report, site, USED, [(first, FIRST_USE)], (), training.DATA_SET_OF_ANOTHER_MODEL)


def _escaped(names: tuple[str, ...]) -> str:
    return listed(names).replace("{", "{{").replace("}", "}}")


def _check_inputs(
    cell: Value, count: int, message: Text, site: Site, notes: list[Note], report: Report
) -> None:
    while isinstance(cell, Instance) and _is_built_in(cell) and cell.is_a(training.TRAIN_STEP):
        cell = setting(cell, "network")
    limits = _inputs_of(cell, report) if isinstance(cell, Instance) else None
    if isinstance(cell, Instance) and limits and not limits[0] <= count <= limits[1]:
        takes = limits[0] if count < limits[0] else limits[1]
        message = message.format(cell=cell.class_name, takes=takes)
        raises(report, site, message, [*notes, (cell.origin, DEFINED)])


def _is_built_in(cell: Instance) -> bool:
    return isinstance(cell.mro[0], External)


def _inputs_of(cell: Instance, report: Report) -> tuple[int, int] | None:
    """The fewest and the most."""
    if not cell.is_a(CELL) or signature_of(report.query.method_of(cell, "__call__")):
        return None
    if own := signature_of(report.query.method_of(cell, "construct")):
        return None if own.function.takes_any_number else (own.required, len(own.names))
    symbol = report.query.api.described(f"{builtin_name(cell)}.__call__")
    if not _is_built_in(cell) or not symbol or not symbol.parameters:
        return None
    if any(written.startswith("*") for written in symbol.overloads[0].written):
        return None
    return sum(each.required for each in symbol.parameters), len(symbol.parameters)
