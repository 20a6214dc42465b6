"""The network scores fewer classes than the data set has.

A label beyond the logits raises on the CPU, and a one-hot row for it is silently all zeros. The
count is known for MNIST, CIFAR and their kin, for a folder that is given `class_indexing`, and for
labels that `np.random.randint` draws.

Bad:

    open("train-images-idx3-ubyte", "wb").write(np.array([2051, 1, 28, 28] + [0] * 196, ">i4"))
    open("train-labels-idx1-ubyte", "wb").write(bytes([0, 0, 8, 1, 0, 0, 0, 1, 9]))
    net = nn.SequentialCell(nn.Flatten(), nn.Dense(784, 5))
    for image, label in ms.dataset.MnistDataset(".").batch(1):
        print(nn.CrossEntropyLoss()(net(image.astype(ms.float32)), label.astype(ms.int32)))

Good:

    open("train-images-idx3-ubyte", "wb").write(np.array([2051, 1, 28, 28] + [0] * 196, ">i4"))
    open("train-labels-idx1-ubyte", "wb").write(bytes([0, 0, 8, 1, 0, 0, 0, 1, 9]))
    net = nn.SequentialCell(nn.Flatten(), nn.Dense(784, 10))
    for image, label in ms.dataset.MnistDataset(".").batch(1):
        print(nn.CrossEntropyLoss()(net(image.astype(ms.float32)), label.astype(ms.int32)))
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.data_sets import ColumnDerivation, DataSet, classes_of
from msls.interpreter.state.transforms import Transform
from msls.knowledge.training import CLASS_COUNTS, CLASS_LOSSES, ONE_HOT
from msls.knowledge.traits import Kind, traits_of
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.text.language import Text
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import DictValue, items_of
from msls.values.plain import NONE, as_int, as_str, is_none
from msls.values.tensors import Tensor

RULE = Rule(
    "MS671",
    "class-count",
    __doc__,
    """网络给出的类别数少于数据集的类别数。

标签超出 logits 的范围时，在 CPU 上会报错；它的 one-hot 行则会悄然变成全零。
MNIST、CIFAR 等数据集、给定了 `class_indexing` 的目录以及 `np.random.randint` 生成的标签，
其类别数是已知的。
""",
)

LOGITS = Text(
    "the network scores {width} classes, but the labels of `{source}` have {count}",
    "网络只给出 {width} 个类别，但 `{source}` 的标签有 {count} 个类别",
)
DEPTH = Text(
    "the one-hot rows have {width} classes, but the labels of `{source}` have {count}",
    "one-hot 行只有 {width} 个类别，但 `{source}` 的标签有 {count} 个类别",
)
SOURCE = Text("the labels come from here", "标签来自此处")
HEAD = Text("the logits come from here", "logits 来自此处")
# They keep every class, and leave the labels as they are.
_KEEPING = ("batch", "project", "repeat", "shuffle", "split")
_MAX_STEPS = 64


@RULE.on(BuiltinCalled, CLASS_LOSSES)
def check_loss(fact: BuiltinCalled, report: Report) -> None:
    logits = fact.call.get(0, "logits", "input")
    if isinstance(logits, Tensor) and len(shape := logits.shape or ()) == 2:
        head = logits.derivation.site if logits.derivation else None
        _check(shape[1], fact.call.get(1, "labels", "target"), LOGITS, head, fact, report)


@RULE.on(BuiltinCalled, ONE_HOT)
def check_one_hot(fact: BuiltinCalled, report: Report) -> None:
    depth = as_int(fact.call.get(1, "depth"))
    _check(depth, fact.call.get(0, "indices"), DEPTH, None, fact, report)


def _check(
    width: object,
    labels: Value | None,
    message: Text,
    head: Site | None,
    fact: BuiltinCalled,
    report: Report,
) -> None:
    given = _column_of(labels)
    source = given and _source_of(given.rows.data_set, given.column.name)
    count = _classes(source, given.column.name) if given and source else None
    name, origin = (source.step, source.origin) if source else ("", None)
    if not count and isinstance(labels, Tensor) and (known := classes_of(labels)):
        count, origin, name = *known, quoted(known[1]).partition("(")[0]
    if count and isinstance(width, int) and 0 < width < count:
        message = message.format(width=width, source=name, count=count)
        # Files in the same format may hold other data, so it is no error.
        report.add(Severity.WARNING, fact.call.site, message, [(origin, SOURCE), (head, HEAD)])


def _column_of(labels: Value | None) -> ColumnDerivation | None:
    for _ in range(_MAX_STEPS):
        step = labels.derivation if isinstance(labels, Tensor) else None
        if step is None or isinstance(step, ColumnDerivation):
            return step
        if traits_of(step.operator).kind not in (Kind.CAST, Kind.RESHAPE) or not step.inputs:
            return None
        labels = step.inputs[0]
    return None


def _source_of(data_set: DataSet, column: str) -> DataSet | None:
    while len(data_set.inputs) == 1:
        call = data_set.call
        if data_set.step == "map":
            named, operations = call.get(1, "input_columns") or NONE, call.get(0, "operations")
            names = [as_str(name) for name in items_of(named) or (named,)]
            keeps = all(map(_keeps_classes, items_of(operations) or (operations or UNKNOWN,)))
            if (
                (column in names or None in names)
                and not keeps
                and not _maps_first(data_set, column)
            ):
                return None
        elif data_set.step not in _KEEPING or not is_none(call.get(None, "per_batch_map") or NONE):
            return None
        data_set = data_set.inputs[0]
    return None if data_set.inputs else data_set


def _maps_first(data_set: DataSet, column: str) -> bool:
    """With no `input_columns` it maps the first, which is another."""
    columns, named = data_set.inputs[0].columns, data_set.call.get(1, "input_columns") or NONE
    return is_none(named) and columns is not None and columns[0].name != column


def _keeps_classes(operation: Value) -> bool:
    return isinstance(operation, Transform) and operation.name in ("TypeCast", "OneHot")


def _classes(source: DataSet, column: str) -> int | None:
    indexing = source.call.get(None, "class_indexing")
    if isinstance(indexing, DictValue) and column == "label":
        numbers = [as_int(number) or 0 for _, number in indexing.content.pairs.values()]
        return max(numbers, default=0) + 1
    return CLASS_COUNTS.get((source.step, column))
