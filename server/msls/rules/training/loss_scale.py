"""The loss is scaled by one factor, and the optimizer divides the gradients by another.

With `FixedLossScaleManager(scale, drop_overflow_update=False)`, or with the `sens` of a
`TrainOneStepCell`, only the optimizer's `loss_scale` undoes the scaling. If the two differ, every
step of `SGD` or `Momentum` is too long or too short by their ratio. So it is if the gradients
of a loss that a scaler of `amp` has scaled are not unscaled. On the CPU, `Model` takes no other
manager.

Bad:

    net = nn.Dense(1, 1, "zeros", "zeros")
    optimizer = nn.SGD(net.trainable_params(), 0.5)
    nn.TrainOneStepCell(net, optimizer, sens=128.0)(ops.ones((1, 1)))
    assert net.bias.asnumpy()[0] == -0.5

Good:

    net = nn.Dense(1, 1, "zeros", "zeros")
    optimizer = nn.SGD(net.trainable_params(), 0.5, loss_scale=128.0)
    nn.TrainOneStepCell(net, optimizer, sens=128.0)(ops.ones((1, 1)))
    assert net.bias.asnumpy()[0] == -0.5
"""

from __future__ import annotations

from msls.interpreter.facts.training import OptimizerStepped, TrainingBuilt
from msls.interpreter.state.training import WeightGradients, before_clipping, setting
from msls.knowledge import training
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.training._shared import OPTIMIZER_MADE, raises
from msls.text.language import Text
from msls.values.base import Value
from msls.values.constants import truth_of
from msls.values.objects import External, Instance
from msls.values.plain import NONE, as_str, is_none
from msls.values.tensors import as_number

RULE = Rule(
    "MS666",
    "loss-scale",
    __doc__,
    """损失按一个系数放大，优化器却按另一个系数缩小梯度。

使用 `FixedLossScaleManager(scale, drop_overflow_update=False)` 或 `TrainOneStepCell` 的 `sens` 时，
只有优化器的 `loss_scale` 会还原这个缩放。二者不同时，`SGD` 或 `Momentum` 的每一步都会按其比值
偏大或偏小。
经 `amp` 的缩放器放大过的损失，其梯度若没有还原也是如此。在 CPU 上，`Model` 不接受其他的缩放管理器。
""",
)

MISMATCH = Text(
    "the loss is scaled by {scale:g}, but the optimizer's `loss_scale` is {undone:g}, so its "
    "gradients are {ratio:g} times what they should be",
    "损失被放大了 {scale:g} 倍，但优化器的 `loss_scale` 是 {undone:g}，"
    "因此梯度是应有值的 {ratio:g} 倍",
)
NOT_UNSCALED = Text(
    "the loss is scaled, but its gradients reach the optimizer without `unscale`",
    "损失被放大了，但它的梯度没有经过 `unscale` 就传给了优化器",
)
SCALED = Text("the loss is scaled here", "损失在此处被放大")
ON_CPU = Text(
    "on the CPU, the only manager is `FixedLossScaleManager(drop_overflow_update=False)`",
    "在 CPU 上只能使用 `FixedLossScaleManager(drop_overflow_update=False)`",
)


@RULE.on(TrainingBuilt)
def check(fact: TrainingBuilt, report: Report) -> None:
    call, optimizer, trainer = fact.call, fact.optimizer, fact.trainer
    if not isinstance(optimizer, Instance) or not call.is_written:
        return
    manager = call.get(None, "loss_scale_manager") or NONE
    site = call.site_of(None, "loss_scale_manager", "sens") or call.site
    if _skips_overflows(manager) and report.query.device == "CPU":
        raises(report, site, ON_CPU)
    scale, undone = _scale(trainer, manager), as_number(setting(optimizer, "loss_scale"))
    if _is_sensitive(optimizer) and scale and undone and scale != undone:
        message = MISMATCH.format(scale=scale, undone=undone, ratio=scale / undone)
        report.fault(ALWAYS_WRONG, site, message, [(optimizer.origin, OPTIMIZER_MADE)])


@RULE.on(OptimizerStepped)
def check_step(fact: OptimizerStepped, report: Report) -> None:
    gradients = before_clipping(fact.gradients)
    if not isinstance(gradients, WeightGradients) or not gradients.scaled or gradients.unscaled:
        return
    # Any optimizer suffers if they are clipped as if they were not scaled.
    matters = _is_sensitive(fact.optimizer) or gradients is not fact.gradients
    if matters and as_number(setting(fact.optimizer, "loss_scale")) == 1:
        report.fault(ALWAYS_WRONG, fact.site, NOT_UNSCALED, [(gradients.scaled, SCALED)])


def _is_sensitive(optimizer: Instance) -> bool:
    return isinstance(kind := optimizer.mro[0], External) and kind.name in training.SCALE_SENSITIVE


def _skips_overflows(manager: Value) -> bool | None:
    if not isinstance(manager, Instance) or not isinstance(manager.mro[0], External):
        return None
    is_dynamic = manager.is_a(training.DYNAMIC_LOSS_SCALE)
    return is_dynamic or truth_of(setting(manager, "drop_overflow_update"))


def _scale(trainer: Instance, manager: Value) -> float | None:
    """That which is left for the optimizer to undo."""
    if trainer.is_a(training.SCALED_TRAIN_STEP):
        return None
    if trainer.is_a(training.TRAIN_STEP):
        # Without `sens`, the network may scale its loss by itself.
        scale = as_number(setting(trainer, "sens"))
        return None if scale == 1 else scale
    if _skips_overflows(manager) is False:
        return as_number(setting(manager, "loss_scale"))
    loss = setting(trainer, "loss_fn")
    is_plain = isinstance(loss, Instance) and isinstance(loss.mro[0], External)
    is_unscaled = is_none(manager) and as_str(setting(trainer, "amp_level")) == "O0"
    return 1 if is_plain and is_unscaled else None
