"""The labels do not have the shape that a loss needs for these logits.

Class labels have the shape of the logits without axis 1, and the binary losses need equal shapes.
A head that ends in a convolution or a pool gives (N, C, 1, 1), which must be flattened first.

Bad:

    logits = nn.AvgPool2d(4, 4)(ops.ones((2, 6, 4, 4)))
    labels = Tensor([1, 4], ms.int32)
    print(nn.CrossEntropyLoss()(logits, labels))

Good:

    logits = nn.AvgPool2d(4, 4)(ops.ones((2, 6, 4, 4)))
    labels = Tensor([1, 4], ms.int32)
    print(nn.CrossEntropyLoss()(logits.squeeze((2, 3)), labels))

Fix: Squeezes the stray axes of size one from the logits or the labels. It is unsafe.
"""

from __future__ import annotations

from msls.operators.facts import (
    LabelsRefused,
)
from msls.rules.common.losses import lacks_sparse
from msls.rules.common.operations import refuse, subject
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.rules.shape._unit_axes import without_stray_axes
from msls.text.language import Text
from msls.values.dimensions import (
    describe,
)

RULE = Rule(
    "MS511",
    "loss-shapes",
    __doc__,
    """标签的形状与损失函数对这组 logits 的要求不符。

类别标签的形状等于 logits 去掉第 1 轴后的形状；二分类损失要求二者形状相同。
以卷积或池化结尾的分类头给出 (N, C, 1, 1)，
需要先展平。

Fix: 去掉 logits 或标签中多余的长度为 1 的轴。这是不安全的修复。
""",
)

LABELS = Text(
    "for logits of shape {logits}, `{loss}` takes labels of shape {needed} but gets {labels}",
    "logits 的形状为 {logits} 时，`{loss}` 需要形状为 {needed} 的标签，却得到 {labels}",
)
LOGITS = Text(
    "`{loss}` takes logits with two axes but gets {logits}",
    "`{loss}` 需要两个轴的 logits，却得到 {logits}",
)
STRAY = Text(
    "the logits {logits} have stray unit axes, so `{loss}` refuses one label a sample",
    "logits {logits} 有多余的长度为 1 的轴，`{loss}` 因此不接受每个样本一个标签",
)


@RULE.on(LabelsRefused)
def check(fact: LabelsRefused, report: Report) -> None:
    op, logits, labels = fact.op, fact.logits, fact.labels
    if lacks_sparse(fact):
        return
    message = (LOGITS if fact.needed is None else LABELS).format(
        loss=subject(op),
        logits=shape_text(logits),
        needed=describe(fact.needed),
        labels=shape_text(labels),
    )
    if fact.needed is not None and len(labels.shape or ()) > len(fact.needed):
        fix = without_stray_axes(op, labels, len(fact.needed))
    else:
        has_classes = fact.needed != logits.shape
        fix = without_stray_axes(
            op, logits, 2 if fact.needed is None else len(labels.shape or ()) + has_classes
        )
    if not fact.is_sure:
        message = STRAY.format(loss=subject(op), logits=shape_text(logits))
    notes = [*history(logits), *(history(labels) if labels.shape is not None else ())]
    refuse(report, op, message, notes, [fix], Severity.ERROR if fact.is_sure else Severity.WARNING)
