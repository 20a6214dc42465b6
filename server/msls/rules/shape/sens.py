"""The `sens` of a gradient has another shape or dtype than the output.

`sens` is the gradient of the output, so it must look like the output, not like an input. Compiled
code does not compare the shapes, and may give a gradient in the shape of `sens`.

Bad:

    net, x = nn.Dense(3, 4), ops.ones((2, 3))
    print(ops.GradOperation(sens_param=True)(net)(x, ops.ones((2, 3))))

Good:

    net, x = nn.Dense(3, 4), ops.ones((2, 3))
    print(ops.GradOperation(sens_param=True)(net)(x, ops.ones((2, 4))))
"""

from __future__ import annotations

from msls.interpreter.facts.gradients import Differentiated
from msls.knowledge import tensor_behaviours
from msls.rules.common.operations import ceiling
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, shape_text
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import product, surely_differ
from msls.values.objects import items_of
from msls.values.tensors import Tensor

RULE = Rule(
    "MS522",
    "sens-layout",
    __doc__,
    """梯度的 `sens` 与输出的形状或 dtype 不同。

`sens` 是输出的梯度，因此必须与输出一致，而不是与输入一致。编译后的代码不比较形状，
可能给出形状与 `sens` 相同的梯度。
""",
)

MESSAGE = Text(
    "`sens` is {given}, but the output is {needed}", "`sens` 是 {given}，但输出是 {needed}"
)


@RULE.on(Differentiated)
def check(fact: Differentiated, report: Report) -> None:
    request, call = fact.request, fact.call
    if not request.takes_sens or request.has_aux is not False or not call.is_complete:
        return
    place = "sens" if "sens" in call.keywords else len(call.positional) - 1
    sens = call.by_place.get(place)
    if sens is None or report.query.lacks_sens(request, call):
        return
    given, outputs = items_of(sens) or (sens,), items_of(fact.output) or (fact.output,)
    for each, output in zip(given, outputs) if len(given) == len(outputs) else ():
        if isinstance(each, Tensor) and isinstance(output, Tensor):
            _compare(each, output, call.sites.get(place, call.site), report)


def _compare(sens: Tensor, output: Tensor, site: Site, report: Report) -> None:
    given, needed = sens.shape, output.shape
    # One number may stand for any output, and an output of one number takes any `sens`.
    if given and needed and 1 not in (product(given), product(needed)):
        clashes = any(
            surely_differ(size, room) and surely_differ(size, 1) and surely_differ(room, 1)
            for size, room in zip(given[::-1], needed[::-1])
        )
        if clashes or len(given) != len(needed) or any(map(surely_differ, given, needed)):
            behaviour = (
                tensor_behaviours.SENS_OF_ANOTHER_SHAPE
                if clashes
                else tensor_behaviours.SENS_THAT_BROADCASTS
            )
            message = MESSAGE.format(given=shape_text(sens), needed=shape_text(output))
            notes = [*history(sens), *history(output)]
            report.fault(behaviour, site, message, notes, at_most=ceiling(report))
            return
    if sens.dtype and output.dtype and sens.dtype != output.dtype:
        message = MESSAGE.format(given=sens.dtype, needed=output.dtype)
        behaviour = tensor_behaviours.SENS_OF_ANOTHER_DTYPE
        report.fault(behaviour, site, message, at_most=ceiling(report))
