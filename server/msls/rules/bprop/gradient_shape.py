"""A gradient does not have the shape of its input.

Graph mode passes such a gradient on unchecked, and so does MindSpore 2.0. From 2.7, PyNative
sums the gradient of a broadcast input of a Cell by itself and rejects any other shape.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class AddBias(nn.Cell):
        def construct(self, x, bias):
            return x + bias

        def bprop(self, x, bias, out, dout):
            return dout, dout

    gradient = ms.grad(AddBias(), 1)(ops.ones((4, 3)), ops.zeros((3,)))
    assert gradient.shape == (3,)

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class AddBias(nn.Cell):
        def construct(self, x, bias):
            return x + bias

        def bprop(self, x, bias, out, dout):
            return dout, dout.sum(axis=0)

    gradient = ms.grad(AddBias(), 1)(ops.ones((4, 3)), ops.zeros((3,)))
    assert gradient.shape == (3,)

Fix: Sums over the broadcast axes, or swaps gradients that are returned in the wrong order. Both
are unsafe, as they rest on the shapes of the calls that msls has seen.
"""

from __future__ import annotations

from msls.fixes.expressions import reordered, with_suffix
from msls.fixes.fix import Fix
from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.gradients import BackwardEvaluated, OperatorKind
from msls.knowledge import behaviours
from msls.knowledge.effects import Behaviour
from msls.rules.bprop._shared import intended_order, is_wanted, item_sites
from msls.rules.common.gradients import input_gradients
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import CALLED_HERE
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.dimensions import batch_symbol, describe, example_of, product
from msls.values.tensors import Tensor

RULE = Rule(
    "MS105",
    "bprop-gradient-shape",
    __doc__,
    """梯度的形状与对应输入不一致。

图模式不检查这种梯度，MindSpore 2.0 也不检查。从 2.7 起，PyNative 模式会自动对 Cell
中被广播的输入的梯度求和，
其他形状不一致的情况则报错。

Fix: 对被广播的轴求和，或交换顺序颠倒的梯度。两者都依据 msls 见到的调用的形状，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "the gradient of `{input}` has shape {have}, but `{input}` has shape {need}",
    "`{input}` 的梯度形状是 {have}，但 `{input}` 的形状是 {need}",
)
SUM = Text("sum the gradient over the broadcast axes", "对被广播的轴求和")
REORDER = Text("return the gradients in the order of the inputs", "按输入的顺序返回梯度")

Sizes = tuple[int, ...]


def _sizes(value: Value) -> Sizes | None:
    if not isinstance(value, Tensor) or value.shape is None:
        return None
    sizes = tuple(size for size in map(example_of, value.shape) if size is not None)
    return sizes if len(sizes) == len(value.shape) else None


@RULE.on(BackwardEvaluated)
def check(fact: BackwardEvaluated, report: Report) -> None:
    if fact.call is None or fact.inputs is None or intended_order(fact.backward, fact.forward):
        return
    for returned in fact.returns:
        gradients = input_gradients(fact, returned) or ()
        sites = item_sites(returned)
        for n, (name, value, gradient) in enumerate(
            zip(fact.backward.names, fact.inputs, gradients)
        ):
            need, have = _sizes(value), _sizes(gradient)
            if need is None or have is None or need == have or product(need) == product(have) == 1:
                continue
            if _is_frozen_batch(value, gradient) or returned.site is None:
                continue
            is_broadcast = _broadcast_axes(need, have) is not None
            wanted = is_wanted(report, value) or not report.context.gradient
            behaviour = _behaviour(fact.kind, is_broadcast, wanted)
            fix = _reorder(fact.inputs, gradients, returned) or (
                sites and _sum(sites[n], need, have)
            )
            message = MESSAGE.format(input=name, have=describe(have), need=describe(need))
            if behaviour is not None:
                site = sites[n] if sites else returned.site
                report.fault(
                    behaviour, site, message, [(fact.call.site, CALLED_HERE)], [fix or None]
                )


def _is_frozen_batch(value: Value, gradient: Value) -> bool:
    """That has a rule of its own."""
    assert isinstance(value, Tensor) and isinstance(gradient, Tensor)
    need, have = value.shape or (), gradient.shape or ()
    return len(need) == len(have) and batch_symbol(need[0]) is not None and isinstance(have[0], int)


def _behaviour(kind: OperatorKind, is_broadcast: bool, wanted: bool) -> Behaviour | None:
    if kind is not OperatorKind.CELL:
        return behaviours.ALWAYS_WRONG if wanted else None
    if is_broadcast:
        return behaviours.CELL_GRADIENT_NOT_REDUCED if wanted else None
    if wanted:
        return behaviours.CELL_GRADIENT_OF_OTHER_SHAPE
    return behaviours.UNWANTED_CELL_GRADIENT_OF_OTHER_SHAPE


def _broadcast_axes(need: Sizes, have: Sizes) -> tuple[Sizes, Sizes] | None:
    """The axes that broadcasting added in front, and those that it stretched after that."""
    added = len(have) - len(need)
    if added < 0 or any(size not in (1, got) for size, got in zip(need, have[added:])):
        return None
    return tuple(range(added)), tuple(n for n, size in enumerate(need) if size != have[added + n])


def _sum(site: Site, need: Sizes, have: Sizes) -> Fix | None:
    axes = _broadcast_axes(need, have)
    if axes is None:
        return None
    calls = [
        f".sum(axis={group[0] if len(group) == 1 else group}{keep})"
        for group, keep in zip(axes, ("", ", keepdims=True"))
        if group
    ]
    return Fix(SUM, with_suffix(site, "".join(calls)))


def _reorder(
    inputs: tuple[Value, ...], gradients: tuple[Value, ...], returned: Returned
) -> Fix | None:
    needs, haves = list(map(_sizes, inputs)), list(map(_sizes, gradients))
    sites = item_sites(returned)
    if sites is None or None in needs or len(set(needs)) < len(needs) or set(needs) != set(haves):
        return None
    return Fix(
        REORDER, returned.site and reordered(returned.site, [haves.index(need) for need in needs])
    )
