"""A loss broadcasts its inputs, and compares each prediction with every target.

Predictions of shape (N, 1) and targets of shape (N,) make an N by N grid. Nothing raises, and the
network learns to predict the mean.

Bad:

    predictions, targets = Tensor([[1.0], [2.0], [3.0]]), Tensor([1.0, 2.0, 3.0])
    assert nn.MSELoss()(predictions, targets) == 0

Good:

    predictions, targets = Tensor([[1.0], [2.0], [3.0]]), Tensor([1.0, 2.0, 3.0])
    assert nn.MSELoss()(predictions.squeeze(1), targets) == 0

Fix: Squeezes the stray axis. It is unsafe, as it changes the loss.
"""

from __future__ import annotations

from msls.knowledge import behaviours
from msls.operators.facts import (
    LossBroadcast,
)
from msls.rules.common.operations import subject
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.rules.shape._unit_axes import without_stray_axes
from msls.text.language import Text
from msls.values.dimensions import (
    describe,
)

RULE = Rule(
    "MS512",
    "loss-broadcast",
    __doc__,
    """损失函数广播了输入，使每个预测值都与所有目标值比较。

形状为 (N, 1) 的预测值与形状为 (N,) 的目标值会构成 N×N 的网格。不会报错，但网络只能学到均值。

Fix: 去掉多余的轴。这会改变损失值，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "`{loss}` broadcasts {logits} and {labels} to {grid}, and so compares each prediction with "
    "every target",
    "`{loss}` 把 {logits} 和 {labels} 广播成 {grid}，导致每个预测值都与所有目标值比较",
)


@RULE.on(LossBroadcast)
def check(fact: LossBroadcast, report: Report) -> None:
    op, logits, labels = fact.op, fact.logits, fact.labels
    message = MESSAGE.format(
        loss=subject(op),
        logits=shape_text(logits),
        labels=shape_text(labels),
        grid=describe(fact.grid),
    )
    flat, deep = sorted((logits, labels), key=lambda tensor: len(tensor.shape or ()))
    fix = without_stray_axes(op, deep, len(flat.shape or ()))
    report.fault(
        behaviours.ALWAYS_WRONG, op.call.site, message, [*history(logits), *history(labels)], [fix]
    )
