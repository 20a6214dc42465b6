"""The labels have more classes than the network or the one-hot encoding has room for.

msls knows the classes of MNIST, CIFAR and their like, and of labels that `np.random.randint` draws.
On the CPU most losses raise at the first label that is too large. `ops.OneHot`, and the losses
that are built on it, turn such a label into zeros, so its samples are silently left out.

Bad:

    data = ms.dataset.FakeImageDataset(64, (2, 2, 3), num_classes=10).batch(64)
    net = nn.SequentialCell(nn.Flatten(), nn.Dense(12, 5))
    for image, label in data:
        print(nn.CrossEntropyLoss()(net(image.float()), label.astype(ms.int32)))

Good:

    data = ms.dataset.FakeImageDataset(64, (2, 2, 3), num_classes=10).batch(64)
    net = nn.SequentialCell(nn.Flatten(), nn.Dense(12, 10))
    for image, label in data:
        print(nn.CrossEntropyLoss()(net(image.float()), label.astype(ms.int32)))

Fix: Writes the number of classes where the last layer's width is written. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.data_sets import TooFewClasses
from msls.interpreter.state.data_sets import classes_of
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.traits import Kind, traits_of
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.plain import as_int
from msls.values.tensors import Tensor

RULE = Rule(
    "MS464",
    "class-count",
    __doc__,
    """标签的类别数超过了网络输出或 one-hot 编码所能容纳的数量。

msls 知道 MNIST、CIFAR 等数据集的类别数，也知道 `np.random.randint` 生成的标签的类别数。在 CPU 上，
大多数损失函数遇到第一个过大的标签就会报错；`ops.OneHot` 及基于它的损失函数会把这样的标签变成全零，
相应样本就被悄然忽略了。

Fix: 在写明最后一层宽度的位置写入类别数。这是不安全的修复。
""",
)

LOGITS = Text(
    "the labels have {classes} classes, but the logits have only {room}",
    "标签有 {classes} 个类别，logits 却只有 {room} 个",
)
ONE_HOT = Text(
    "the labels have {classes} classes, but are one-hot encoded into {room}",
    "标签有 {classes} 个类别，one-hot 编码却只有 {room} 位",
)
LABELS = Text("the labels come from here", "标签来自此处")
WIDTH = Text("the logits get their width here", "logits 的宽度在此处确定")

_LOSSES = (
    *(f"mindspore.nn.{name}.__call__" for name in ("SoftmaxCrossEntropyWithLogits", "NLLLoss")),
    *(f"mindspore.{module}.CrossEntropyLoss.__call__" for module in ("nn", "mint.nn")),
    "mindspore.ops.SparseSoftmaxCrossEntropyWithLogits.__call__",
    "mindspore.ops.cross_entropy",
    "mindspore.ops.nll_loss",
)
_MAX_STEPS = 16


def _last_layer(logits: Tensor) -> Site | None:
    for _ in range(_MAX_STEPS):
        step = logits.derivation
        if step is None or not step.inputs:
            break
        if traits_of(step.operator).kind is Kind.DENSE:
            return step.site
        logits = step.inputs[0]
    return None


def _widened(layer: Site | None, room: int, classes: int) -> Fix | None:
    arguments = layer.node.arguments if layer and isinstance(layer.node, tree.Call) else ()
    for place, argument in enumerate(arguments):
        is_width = argument.keyword == "out_channels" or (place, argument.keyword) == (1, None)
        if layer and is_width and getattr(argument.value, "value", None) == room:
            written = replace(layer.at(argument.value), str(classes))
            return Fix(WRITE.format(text=classes), written, reaches_out=True)
    return None


@RULE.on(BuiltinCalled, _LOSSES)
def check_loss(fact: BuiltinCalled, report: Report) -> None:
    logits, labels = fact.call.get(0), fact.call.get(1)
    if not isinstance(logits, Tensor) or not isinstance(labels, Tensor):
        return
    known, shape = classes_of(labels), logits.shape or ()
    room = shape[1] if len(shape) > 1 else logits.last
    is_sparse = labels.shape is not None and len(labels.shape) == max(len(shape) - 1, 1)
    if known and is_sparse and isinstance(room, int) and 0 < room < known[0]:
        layer = _last_layer(logits)
        message = LOGITS.format(classes=known[0], room=room)
        notes, fix = [(known[1], LABELS), (layer, WIDTH)], _widened(layer, room, known[0])
        report.fault(ALWAYS_WRONG, fact.call.site, message, notes, [fix])


@RULE.on(BuiltinCalled, ("mindspore.ops.OneHot.__call__", "mindspore.ops.one_hot"))
def check_encoding(fact: BuiltinCalled, report: Report) -> None:
    labels, depth = fact.call.get(0, "indices"), fact.call.get(1, "depth")
    known, room = classes_of(labels) if isinstance(labels, Tensor) else None, as_int(depth)
    if known and depth and room and 0 < room < known[0]:
        notes = [(known[1], LABELS), (depth.origin, VALUE_COMES_FROM)]
        report.fault(
            ALWAYS_WRONG, fact.call.site, ONE_HOT.format(classes=known[0], room=room), notes
        )


@RULE.on(TooFewClasses)
def check_transform(fact: TooFewClasses, report: Report) -> None:
    message = ONE_HOT.format(classes=fact.classes, room=fact.room)
    report.fault(ALWAYS_WRONG, fact.site, message, [(fact.source, LABELS)])
