"""The result of a gradient function is taken apart wrongly.

`value_and_grad` returns a pair: the function's outputs, then the gradients. With `has_aux=True`
the outputs stay together, as in `(loss, aux), grads`. If both a position and weights are asked
for, the gradients are a pair again, of input gradients and weight gradients. An optimizer needs
the weight gradients alone, so pass None as `grad_position`, whose default is 0.

Bad:

    def forward(x):
        return (x * x).sum(), x

    loss, kept, dx = ms.value_and_grad(forward, has_aux=True)(Tensor([1.0, 2.0]))

Good:

    def forward(x):
        return (x * x).sum(), x

    (loss, kept), dx = ms.value_and_grad(forward, has_aux=True)(Tensor([1.0, 2.0]))

Fix: Groups the targets, which is safe, or passes None as `grad_position`, which is not.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.python import AttributeMissing, Unpacked
from msls.interpreter.state.results import GradientResult
from msls.knowledge.api import Api
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.common.gradients import GRADIENT_TAKEN
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import items_of

RULE = Rule(
    "MS111",
    "grad-result",
    __doc__,
    """梯度函数的返回值拆分有误。

`value_and_grad` 返回一个二元组：函数的输出和梯度。`has_aux=True` 时各输出仍然在一起，即 `(loss,
aux), grads`。
如果同时指定了位置和权重，梯度本身又是一个二元组：输入的梯度和权重的梯度。优化器只需要权重的梯度，
因此应把 `grad_position`（默认为 0）设为 None。

Fix: 给赋值目标分组是安全的；把 None 传给 `grad_position` 是不安全的修复。
""",
)

PARTS = {
    "value and gradients": Text("the outputs, then the gradients", "先是输出，然后是梯度"),
    "gradients and auxiliary outputs": Text(
        "the gradients, then the extra outputs", "先是梯度，然后是额外的输出"
    ),
    "input and weight gradients": Text(
        "input gradients, then weight gradients", "先是输入的梯度，然后是权重的梯度"
    ),
    "input gradients": Text("one gradient for each position", "每个位置一个梯度"),
    "outputs": Text("the function's outputs", "函数的各个输出"),
}
MISMATCH = Text(
    "{have} values are unpacked into {need} targets: `{api}` gives {parts}",
    "把 {have} 个值解包给了 {need} 个目标：`{api}` 给出的是（{parts}）",
)
TO_OPTIMIZER = Text(
    "this gives input gradients too, but the optimizer needs the weight gradients alone; "
    "pass None as `grad_position`",
    "此调用还会给出输入的梯度，但优化器只需要权重的梯度；应把 None 传给 `grad_position`",
)
NO_TENSOR = Text(
    "this is a tuple, not a Tensor: `{api}` gives {parts}",
    "这是元组而不是 Tensor：`{api}` 给出的是（{parts}）",
)
OPTIMIZER = Text("the optimizer is called here", "优化器在此处调用")
GROUP = Text("group the targets", "给赋值目标分组")
ONLY_WEIGHTS = Text("pass None as `grad_position`", "把 None 传给 `grad_position`")


@RULE.on(Unpacked)
def check_unpacking(fact: Unpacked, report: Report) -> None:
    result, target = fact.value, fact.target.node
    if not isinstance(result, GradientResult) or not isinstance(target, tree.Display):
        return
    items = result.items or ()
    if len(items) == len(target.items) or any(isinstance(t, tree.Starred) for t in target.items):
        return
    message = MISMATCH.format(
        have=len(items), need=len(target.items), api=result.request.api, parts=PARTS[result.part]
    )
    fix = None
    for position, item in enumerate(items):
        if len(items_of(item) or ()) == len(target.items) - len(items) + 1 > 1:
            last = position + len(target.items) - len(items)
            group = tree.Node(target.items[position].start, target.items[last].end)
            plain = all(isinstance(t, (tree.Name, tree.Attribute)) for t in target.items)
            fix = Fix(
                GROUP, surround(fact.target.at(group), "(", ")") if plain else None, safe=True
            )
            break
    related = [(result.request.call.site, GRADIENT_TAKEN)]
    report.fault(ALWAYS_RAISES, fact.target, message, related, [fix])


@RULE.on(AttributeMissing)
def check_use_as_tensor(fact: AttributeMissing, report: Report) -> None:
    result = fact.owner
    # The function's own outputs may be a named tuple.
    if isinstance(result, GradientResult) and result.part != "outputs":
        message = NO_TENSOR.format(api=result.request.api, parts=PARTS[result.part])
        report.fault(
            ALWAYS_RAISES, fact.site, message, [(result.request.call.site, GRADIENT_TAKEN)]
        )


def _calls_an_optimizer(name: str, api: Api) -> bool:
    symbol = api.symbol(name.removesuffix(".__call__"))
    return symbol is not None and "mindspore.nn.Optimizer" in symbol.bases


@RULE.on(BuiltinCalled, _calls_an_optimizer)
def check_optimizer_call(fact: BuiltinCalled, report: Report) -> None:
    gradients = fact.call.get(0, "gradients")
    if not isinstance(gradients, GradientResult) or gradients.part != "input and weight gradients":
        return
    request = gradients.request.call
    fix = Fix(ONLY_WEIGHTS, arguments.set_argument(request, 1, "grad_position", "None"))
    report.fault(ALWAYS_RAISES, request.site, TO_OPTIMIZER, [(fact.call.site, OPTIMIZER)], [fix])
