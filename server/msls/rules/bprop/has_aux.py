"""`has_aux` does not match what the differentiated function returns.

Set `has_aux=True` exactly when the function returns extra outputs after its loss. With one output
it raises. Without it, every output is differentiated and the gradients are summed, so returning
`loss, logits` silently trains on the logits too. An output counts as extra if it is no scalar, if
the loss is computed from it, or if the caller reads the loss and ignores it.

Bad:

    def forward(x):
        doubled = x * 2
        return doubled.sum(), doubled

    (loss, doubled), dx = ms.value_and_grad(forward)(Tensor([1.0, 2.0]))
    assert dx[0] == 2

Good:

    def forward(x):
        doubled = x * 2
        return doubled.sum(), doubled

    (loss, doubled), dx = ms.value_and_grad(forward, has_aux=True)(Tensor([1.0, 2.0]))
    assert dx[0] == 2

Fix: Adds or removes `has_aux` on `value_and_grad`, whose result keeps its form. It is unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.gradients import Differentiated
from msls.knowledge import behaviours
from msls.rules.bprop._extra_outputs import has_extra_outputs
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import ListValue
from msls.values.plain import TupleValue
from msls.values.tensors import Tensor

RULE = Rule(
    "MS110",
    "grad-has-aux",
    __doc__,
    """`has_aux` 与被求导函数的返回值不符。

当且仅当函数在 loss 之后还返回其他输出时，才应设置 `has_aux=True`。只有一个输出时设置它会报错。
不设置时，所有输出都会被求导并把梯度相加，因此返回 `loss, logits` 会悄悄地把 logits 也算进训练目标。
若某个输出不是标量、参与了 loss 的计算，或调用方只读取 loss 而忽略它，就视为额外的输出。

Fix: 为 `value_and_grad` 添加或去掉 `has_aux`，其返回值的结构不变。这是不安全的修复。
""",
)

NO_EXTRA = Text(
    "`has_aux=True` needs a function that returns a tuple of its loss and at least one more output",
    "`has_aux=True` 要求函数返回一个元组，其中除 loss 外至少还有一个输出",
)
FORGOTTEN = Text(
    "the function returns more than its loss, and without `has_aux=True` every output adds to "
    "the gradient",
    "函数除 loss 外还返回了其他输出；没有 `has_aux=True` 时，每个输出都会计入梯度",
)
RETURNED = Text("this is what it returns", "这是它的返回值")
REMOVE = Text("remove `has_aux`", "去掉 `has_aux`")
ADD = Text("pass `has_aux=True`", "传入 `has_aux=True`")


@RULE.on(Differentiated)
def check(fact: Differentiated, report: Report) -> None:
    request, output = fact.request, fact.output
    call = request.call
    keeps_form = request.api == "value_and_grad"
    related = [(output.origin, RETURNED)]
    if request.has_aux:
        is_tuple_of_one = isinstance(output, TupleValue) and len(output.items or ()) == 1
        if is_tuple_of_one or isinstance(output, (Tensor, ListValue)):
            site = call.site_of(3, "has_aux")
            by_name = "has_aux" in call.keywords
            change = (
                arguments.remove_argument(call, "has_aux") if by_name else replace(site, "False")
            )
            fix = Fix(REMOVE, change if keeps_form and isinstance(output, Tensor) else None)
            behaviour = (
                behaviours.HAS_AUX_WITH_TUPLE_OF_ONE
                if is_tuple_of_one
                else behaviours.ALWAYS_RAISES
            )
            report.fault(behaviour, site or call.site, NO_EXTRA, related, [fix])
    elif (
        request.has_aux is False
        and request.api != "GradOperation"
        and has_extra_outputs(fact, report.query)
    ):
        fix = Fix(ADD, arguments.set_argument(call, 3, "has_aux", "True") if keeps_form else None)
        report.fault(behaviours.ALWAYS_WRONG, call.site, FORGOTTEN, related, [fix])
