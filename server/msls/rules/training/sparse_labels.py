"""`SoftmaxCrossEntropyWithLogits` is trained on class numbers without `sparse=True`.

By default it takes one-hot labels, in the shape of the logits.

Bad:

    loss = nn.SoftmaxCrossEntropyWithLogits(reduction="mean")
    print(nn.WithLossCell(nn.Dense(3, 5), loss)(ops.ones((2, 3)), Tensor([1, 4], ms.int32)))

Good:

    loss = nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")
    print(nn.WithLossCell(nn.Dense(3, 5), loss)(ops.ones((2, 3)), Tensor([1, 4], ms.int32)))

Fix: Sets `sparse=True`. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import set_argument
from msls.fixes.fix import Fix
from msls.operators.facts import LabelsRefused
from msls.rules.common.losses import lacks_sparse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import raises
from msls.rules.wording import CALLED_HERE
from msls.text.language import Text
from msls.values.dimensions import describe

RULE = Rule(
    "MS670",
    "sparse-labels",
    __doc__,
    """`SoftmaxCrossEntropyWithLogits` 没有设置 `sparse=True`，却以类别编号作为标签来训练。

它默认接受与 logits 形状相同的 one-hot 标签。

Fix: 设置 `sparse=True`。这是不安全的修复。
""",
)

MESSAGE = Text(
    "without `sparse=True` this loss takes one-hot labels of shape {needed}, but it gets class "
    "numbers of shape {given}",
    "没有 `sparse=True` 时，该损失函数需要形状为 {needed} 的 one-hot 标签，"
    "却得到形状为 {given} 的类别编号",
)
LABELS = Text("the labels come from here", "标签来自此处")
SPARSE = Text("set `sparse=True`", "设置 `sparse=True`")


@RULE.on(LabelsRefused)
def check(fact: LabelsRefused, report: Report) -> None:
    op, made = fact.op, fact.op.construction
    if lacks_sparse(fact) and op.made:
        message = MESSAGE.format(needed=describe(fact.needed), given=describe(fact.labels.shape))
        notes = [(op.call.site, CALLED_HERE), (fact.labels.origin, LABELS)]
        fix = Fix(SPARSE, set_argument(made.call, 0, "sparse", "True")) if made else None
        raises(report, op.made, message, notes, [fix])
