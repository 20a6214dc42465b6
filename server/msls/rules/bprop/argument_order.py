"""A backward function lists its parameters in the wrong order.

Arguments arrive by position: the inputs in their forward order, then `out`, then `dout`. With the
right number of parameters in another order nothing raises, and the gradients are wrong. The
upstream gradient comes last, not first as in PyTorch. This rests on names, so it is a warning.

Bad:

    class Square(nn.Cell):
        def construct(self, x):
            return x * x

        def bprop(self, dout, x, out):
            return (2 * x * dout,)

    assert ms.grad(Square())(Tensor([3.0])) == 6

Good:

    class Square(nn.Cell):
        def construct(self, x):
            return x * x

        def bprop(self, x, out, dout):
            return (2 * x * dout,)

    assert ms.grad(Square())(Tensor([3.0])) == 6

Fix: Reorders the parameters. It is unsafe, as it changes the gradients.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.fixes.parameters import set_parameters
from msls.interpreter.facts.gradients import BackwardEvaluated
from msls.interpreter.state.custom_operators import CUSTOM
from msls.knowledge import behaviours
from msls.rules.bprop._shared import intended_order, signature_fits
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import listed
from msls.text.language import Text
from msls.values.signatures import signature_of

RULE = Rule(
    "MS102",
    "bprop-argument-order",
    __doc__,
    """反向函数的参数顺序有误。

参数按位置传入：先是按正向顺序排列的输入，然后是 `out`，最后是 `dout`。
参数个数正确而顺序不对时不会报错，
但梯度是错的。上游梯度在最后，而不是像 PyTorch 那样在最前。此判断依据参数名，因此只是警告。

Fix: 调整参数顺序。它会改变梯度，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "`{name}` gets its arguments in the order ({order}), so `{wrong}` receives `{right}`",
    "`{name}` 的实参顺序是 ({order})，因此 `{wrong}` 收到的其实是 `{right}`",
)
FORWARD = Text("the inputs come in this order", "输入按此顺序传入")
REORDER = Text("reorder the parameters to ({order})", "把参数顺序改为 ({order})")


@RULE.on(BackwardEvaluated)
def check(fact: BackwardEvaluated, report: Report) -> None:
    backward, operator = fact.backward, CUSTOM.of(fact.owner)
    forward = fact.forward or signature_of(operator and operator.get("func"))
    order = intended_order(backward, forward)
    if order is None or (fact.inputs is not None and not signature_fits(fact)):
        return
    names, function = backward.names, backward.function
    right = [names[n] for n in order]
    wrong, received = next(pair for pair in zip(names, right) if pair[0] != pair[1])
    message = MESSAGE.format(name=function.name, order=listed(right), wrong=wrong, right=received)
    related = [(forward and forward.function.header, FORWARD)]
    fix = Fix(REORDER.format(order=listed(right)), set_parameters(function.site, names, right))
    report.fault(behaviours.ALWAYS_WRONG, function.header, message, related, [fix])
