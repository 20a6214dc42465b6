"""The network scores fewer classes than the data set has.

A label beyond the logits raises on the CPU, and a one-hot row for it is silently all zeros. The
count is known for MNIST, CIFAR and their kin, for a folder of pictures that is on the disk, is
named for ImageNet or is given `class_indexing`, and for labels that `np.random.randint` draws. A
configuration's `num_classes` is held against its list of class names. Smoothed labels that are
worked out for another count than their rows have are reported too, as they do not add up to 1.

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
from msls.knowledge.training import CLASS_COUNTS, CLASS_LOSSES, IMAGENET_CLASSES, ONE_HOT
from msls.knowledge.traits import Kind, traits_of
from msls.rules.common.naming_conventions import names_class_count, names_classes_of, names_imagenet
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.text.language import Text
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import DictValue, items_of
from msls.values.plain import NONE, as_int, as_str, is_none
from msls.values.tensors import Tensor, as_number

RULE = Rule(
    "MS671",
    "class-count",
    __doc__,
    """网络给出的类别数少于数据集的类别数。

标签超出 logits 的范围时，在 CPU 上会报错；它的 one-hot 行则会悄然变成全零。
MNIST、CIFAR 等数据集，磁盘上已有的、以 ImageNet 命名的或给定了 `class_indexing` 的图片目录，
以及 `np.random.randint` 生成的标签，其类别数是已知的。配置中的 `num_classes` 会与类别名列表比对。
若平滑标签是按另一个类别数算出的，每行之和不为 1，也会报告。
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
NAMED = Text(
    "there are {width} classes here, but `{source}` in the configuration names {count}",
    "此处有 {width} 个类别，但配置中的 `{source}` 列出了 {count} 个",
)
SMOOTHED = Text(
    "the one-hot rows have {width} classes, but their smoothing is worked out for {count}",
    "one-hot 行有 {width} 个类别，但其平滑值是按 {count} 个类别算出的",
)
NAMES = Text("the classes are named here", "类别名在此处列出")
OFF_VALUE = Text("the value for the other classes comes from here", "其他类别的取值来自此处")
SOURCE = Text("the labels come from here", "标签来自此处")
HEAD = Text("the logits come from here", "logits 来自此处")
# They keep every class, and leave the labels as they are.
_KEEPING = ("batch", "project", "repeat", "shuffle", "split")
_MAX_STEPS = 64
_LEAST_SHARE = 1e-7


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
    off = fact.call.get(3, "off_value")
    count = _smoothed_for(as_number(fact.call.get(2, "on_value")), as_number(off))
    # Some share the rest among all classes, and some count a background.
    if off and depth and count and abs(count - depth) > 1:
        message = SMOOTHED.format(width=depth, count=count)
        report.add(Severity.WARNING, fact.call.site, message, [(off.origin, OFF_VALUE)])


def _smoothed_for(on: float | None, off: float | None) -> int | None:
    """The number of classes with which a row adds up to 1, if there is one."""
    if on is None or off is None or not _LEAST_SHARE < off < on / 2 < 1 / 2:
        return None
    others = (1 - on) / off
    # With one other class, `on` and `off` are those of separate yes-or-no answers.
    return round(others) + 1 if round(others) > 1 and abs(others - round(others)) < 1e-6 else None


def _check_names(width: int, fact: BuiltinCalled, report: Report) -> None:
    settings = list(report.query.settings)
    counts = (s for s in settings if as_int(s.value) == width and names_class_count(s.name))
    if (count := next(counts, None)) is None:
        return
    beside = [setting for setting in settings if setting.site.source is count.site.source]
    picked = next((as_str(s.value) for s in beside if s.name == "dataset"), None) or ""
    lists: dict[str, dict[Site, None]] = {}
    for setting in (each for each in beside if names_classes_of(each.name, picked)):
        for item in items_of(setting.value) or (setting.value,):
            if as_str(item) and item.origin:
                lists.setdefault(setting.name, {})[item.origin] = None
    name = min(lists, key=lambda each: len(lists[each]), default=None)
    # The list may name a background that has no score.
    if name and len(lists[name]) > width + 1:
        message = NAMED.format(width=width, source=name, count=len(lists[name]))
        report.add(Severity.WARNING, fact.call.site, message, [(next(iter(lists[name])), NAMES)])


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
    elif not count and isinstance(width, int):
        _check_names(width, fact, report)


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
    is_whole = is_none(indexing or NONE) and is_none(source.call.get(None, "sampler") or NONE)
    if source.step == "ImageFolderDataset" and column == "label" and is_whole:
        is_on_disk = any(each.classes for each in source.known)
        is_named = names_imagenet(as_str(source.call.get(0, "dataset_dir")) or "")
        return IMAGENET_CLASSES if is_named and not is_on_disk else None
    return CLASS_COUNTS.get((source.step, column))
