"""A network with BatchNorm or Dropout is trained in inference mode.

A new Cell is not training, and neither `grad` nor `TrainOneStepCell` changes that. BatchNorm then
never learns its statistics, and Dropout drops nothing. An evaluation between epochs has the same
effect on the epochs after it, unless each begins with `set_train()` or the step is compiled.

Bad:

    net = nn.SequentialCell(nn.Dense(3, 3), nn.BatchNorm1d(3))
    step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))
    step(Tensor(np.random.rand(4, 3), ms.float32))
    assert net[1].moving_mean.asnumpy().any()

Good:

    net = nn.SequentialCell(nn.Dense(3, 3), nn.BatchNorm1d(3))
    step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))
    net.set_train()
    step(Tensor(np.random.rand(4, 3), ms.float32))
    assert net[1].moving_mean.asnumpy().any()

Fix: Calls `set_train()` before the step, or before the loop over batches. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.fixes.statements import add_before, enclosing
from msls.interpreter.facts.context import FrameView
from msls.interpreter.facts.gradients import Differentiated
from msls.interpreter.facts.training import LeftInInference, ModelRun, NetworkRun, OptimizerStepped
from msls.interpreter.state.training import (
    layers_with_phases,
    networks_trained_by,
    phase_of,
    takes_gradients,
)
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Native
from msls.values.base import Site
from msls.values.constants import truth_of
from msls.values.objects import Instance

RULE = Rule(
    "MS653",
    "training-in-inference-mode",
    __doc__,
    """含有 BatchNorm 或 Dropout 的网络在推理状态下被训练。

新建的 Cell 不处于训练状态，`grad` 和 `TrainOneStepCell` 也不会改变这一点。此时 BatchNorm
不会更新统计量，Dropout 也不会丢弃任何元素。两轮训练之间的评估对之后各轮有同样的影响，
除非每轮都以 `set_train()` 开始，或者训练步骤是编译执行的。

Fix: 在训练步骤或批次循环之前调用 `set_train()`。这是不安全的修复。
""",
)

NEVER = Text(
    "the network is trained without `set_train()`, so its `{layer}` acts as in inference",
    "训练前没有调用 `set_train()`，因此网络中的 `{layer}` 按推理方式工作",
)
LEFT = Text(
    "the network is trained in the inference mode that an evaluation left it in, so its `{layer}` "
    "acts as in inference",
    "网络在评估之后仍处于推理状态就被继续训练，因此其中的 `{layer}` 按推理方式工作",
)
CALLBACK = Text(
    "this callback leaves the network in inference mode, and `Model` does not set it back, so its "
    "`{layer}` acts as in inference for the rest of the training",
    "这个回调使网络停留在推理状态，而 `Model` 不会把它改回来，"
    "因此其中的 `{layer}` 在之后的训练中都按推理方式工作",
)
RUN = Text("the training is started here", "训练在此处开始")
LAYER = Text("the layer is defined here", "该层在此处定义")
SWITCHED = Text("inference mode is set here", "此处设置了推理状态")
SET = Text("call `{name}.set_train()` first", "先调用 `{name}.set_train()`")


@RULE.on(NetworkRun)
def note_inference(fact: NetworkRun, report: Report) -> None:
    """Inference mode that serves no inference is meant for the training, as to freeze BatchNorm."""
    if truth_of(phase := phase_of(fact.cell)) is False and not takes_gradients(fact.cell):
        report.memory[phase.origin] = True


@RULE.on(ModelRun)
def note_evaluation(fact: ModelRun, report: Report) -> None:
    report.memory[fact.call.site] = not fact.is_training


@RULE.on(Differentiated)
def note_compilation(fact: Differentiated, report: Report) -> None:
    is_wrapped = isinstance(fact.request.function, Native)
    report.memory[Differentiated] = is_wrapped or report.context.may_be_compiled


def _is_compiled(network: Instance, report: Report) -> bool:
    is_decorated = isinstance(report.query.class_attribute(network.mro, "construct"), Native)
    return report.context.may_be_compiled or is_decorated or bool(report.memory.get(Differentiated))


@RULE.on(LeftInInference)
def check_callback(fact: LeftInInference, report: Report) -> None:
    notes = [(fact.layer.origin, LAYER), (fact.run, RUN)]
    report.fault(ALWAYS_WRONG, fact.switched, CALLBACK.format(layer=fact.layer.class_name), notes)


@RULE.on(OptimizerStepped)
def check(fact: OptimizerStepped, report: Report) -> None:
    if report.context.alone or report.query.may_have_set_a_phase:
        return
    for network in networks_trained_by(fact.optimizer, fact.gradients):
        layers = layers_with_phases(network)
        # Compiled code keeps the phase that it was compiled in.
        if report.memory.get(network):
            continue
        if truth_of(phase_of(network)):
            report.memory[network] = _is_compiled(network, report)
        if not layers or any(truth_of(phase_of(cell)) is not False for cell in (network, *layers)):
            continue
        switched = phase_of(network).origin
        if switched is not None and not report.memory.get(switched):
            continue
        frame = _driver(report)
        if frame.statement is not None:
            notes: list[Note] = [(layers[0].origin, LAYER), (switched, SWITCHED)]
            message = (LEFT if switched else NEVER).format(layer=layers[0].class_name)
            fix = _set_train(frame, frame.statement, network, switched)
            report.fault(ALWAYS_WRONG, frame.statement, message, notes, [fix])


def _driver(report: Report) -> FrameView:
    """The code that feeds the batches: the innermost with a loop, or else the outermost."""
    frames = report.query.frames
    return next((frame for frame in reversed(frames) if frame.is_in_loop), frames[0])


def _set_train(
    frame: FrameView, step: Site, network: Instance, switched: Site | None
) -> Fix | None:
    scopes = (frame.scope, frame.module)
    names = (name for scope in scopes for name, held in scope.attributes.items() if held is network)
    if (name := next(names, None)) is None:
        return None
    loops = [step.at(node) for node in enclosing(step) if isinstance(node, (tree.For, tree.While))]
    place = loops[-1] if loops and (switched is None or len(loops) > 1) else step
    return Fix(SET.format(name=name), add_before(place, f"{name}.set_train()"))
