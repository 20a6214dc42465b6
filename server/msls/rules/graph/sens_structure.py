"""The `sens` of a gradient is missing, or does not mirror the outputs.

With `sens_param=True`, the last argument of the gradient function is the gradient of the outputs:
one tensor for one output, and a tuple for several.

Bad:

    def both(x):
        return x * 2, x * 3

    x = sens = Tensor([1.0])
    print(ops.GradOperation(sens_param=True)(both)(x, sens))

Good:

    def both(x):
        return x * 2, x * 3

    x = sens = Tensor([1.0])
    print(ops.GradOperation(sens_param=True)(both)(x, (sens, sens)))

Fix: Leaves `sens_param` out, or gives a named `sens` once for each output. Both are unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace, transform
from msls.interpreter.facts.gradients import Differentiated
from msls.knowledge import behaviours
from msls.rules.common.gradients import GRADIENT_TAKEN
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import items_of
from msls.values.plain import TupleValue
from msls.values.tensors import Tensor

RULE = Rule(
    "MS318",
    "sens-structure",
    __doc__,
    """梯度的 `sens` 缺失，或与输出的结构不对应。

`sens_param=True` 时，梯度函数的最后一个参数是输出的梯度：一个输出对应一个张量，
多个输出对应一个元组。

Fix: 去掉 `sens_param`，或把有名字的 `sens` 按输出的个数各传一次。都是不安全的修复。
""",
)

MISSING = Text(
    "`sens_param` is set, so the call needs `sens` after the inputs",
    "设置了 `sens_param`，调用时需要在输入之后传入 `sens`",
)
MISMATCH = Text(
    "`sens` is {given}, but the function returns {returned}",
    "`sens` 是{given}，但函数返回的是{returned}",
)
NO_SENS = Text("leave `sens_param` out", "去掉 `sens_param`")
ONE = Text("one tensor", "单个张量")
SEVERAL = Text("a tuple of {count}", "长度为 {count} 的元组")


def _structure(value: Value) -> Text | None:
    if isinstance(value, TupleValue) and value.items is not None and len(value.items) > 1:
        return SEVERAL.format(count=len(value.items))
    return ONE if isinstance(value, Tensor) else None


@RULE.on(Differentiated)
def check(fact: Differentiated, report: Report) -> None:
    request, call = fact.request, fact.call
    if not request.takes_sens or not call.is_complete or call.keywords or not call.positional:
        return
    related = [(request.call.site, GRADIENT_TAKEN)]
    given, returned = _structure(call.positional[-1]), _structure(fact.output)
    if report.query.lacks_sens(request, call):
        report.fault(behaviours.ALWAYS_RAISES, call.site, MISSING, related, [_without_sens(fact)])
    elif given and returned and given != returned and request.has_aux is False:
        site = call.sites.get(len(call.positional) - 1, call.site)
        message = MISMATCH.format(given=given, returned=returned)
        fix = _mirrored(fact, site) if site != call.site else None
        report.fault(behaviours.ALWAYS_RAISES, site, message, related, [fix])


def _without_sens(fact: Differentiated) -> Fix | None:
    """Where it is set in the very expression that takes the gradient, and so serves no other."""
    site = fact.request.call.site
    for call in (node for node in tree.walk(site.node) if isinstance(node, tree.Call)):
        keywords = [argument.keyword for argument in call.arguments]
        if "sens_param" in keywords:
            return Fix(
                NO_SENS, transform(site.at(call), "remove_items", keywords.index("sens_param"))
            )
    return None


def _mirrored(fact: Differentiated, sens: Site) -> Fix | None:
    """Only where it is one name, however often: then nothing has to be chosen."""
    parts = sens.node.items if isinstance(sens.node, tree.Display) else (sens.node,)
    names = {tree.dotted_name(part) for part in parts}
    outputs = items_of(fact.output)
    is_one_tensor = isinstance(sens.node, tree.Display) or isinstance(
        fact.call.positional[-1], Tensor
    )
    if len(names) > 1 or (name := names.pop()) is None or not is_one_tensor:
        return None
    text = f"({', '.join([name] * len(outputs))})" if outputs else name
    return Fix(WRITE.format(text=text), replace(sens, text))
