"""A backward function returns too few gradients.

It must return one for each input, also for a mask or a label that needs none. Old releases let a
missing gradient pass if nobody asks for it. `ops.zeros_like(input)` works everywhere; `None`
fails in PyNative on MindSpore 2.0. Surplus gradients are ignored.

Bad:

    class Masked(nn.Cell):
        def construct(self, x, mask):
            return x * mask

        def bprop(self, x, mask, out, dout):
            return (dout * mask,)

    print(ms.grad(Masked())(Tensor([2.0]), Tensor([1.0])))

Good:

    class Masked(nn.Cell):
        def construct(self, x, mask):
            return x * mask

        def bprop(self, x, mask, out, dout):
            return (dout * mask, ops.zeros_like(mask))

    print(ms.grad(Masked())(Tensor([2.0]), Tensor([1.0])))

Fix: Adds zero gradients for inputs that no known `grad` asks for. It is unsafe: zero may not be
their true gradient.
"""

from __future__ import annotations

from msls.fixes.expressions import with_items_added
from msls.fixes.fix import Fix, MaybeChange, combine, replace, surround
from msls.interpreter.facts.context import Returned
from msls.interpreter.facts.gradients import BackwardEvaluated, OperatorKind
from msls.knowledge import behaviours
from msls.rules.bprop._shared import is_wanted, item_sites, signature_fits
from msls.rules.common.gradients import input_gradients, is_bare
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import GRADIENT, INPUT, listed
from msls.text.language import Text, counted
from msls.values.base import Value
from msls.values.plain import is_none

RULE = Rule(
    "MS104",
    "bprop-gradient-count",
    __doc__,
    """反向函数返回的梯度个数不足。

每个输入都必须对应一个梯度，即使是不需要梯度的掩码或标签。旧版本在无人需要该梯度时不会报错。
`ops.zeros_like(input)` 在各版本都可用；`None` 在 MindSpore 2.0 的 PyNative 模式下会报错。
多余的梯度会被忽略。

Fix: 为没有被任何已知 `grad` 用到的输入补上零梯度。零未必是真实梯度，因此是不安全的修复。
""",
)

TOO_FEW = Text(
    "`{name}` returns {have} for {need}; it needs one for each",
    "`{name}` 有 {need}，却只返回了 {have}；每个输入都需要一个梯度",
)
NONE_GRADIENT = Text(
    "None is not accepted as the gradient of `{input}`", "不能用 None 作为 `{input}` 的梯度"
)
ZEROS = Text("return zeros as the gradient of `{inputs}`", "返回零作为 `{inputs}` 的梯度")


@RULE.on(BackwardEvaluated)
def check(fact: BackwardEvaluated, report: Report) -> None:
    if fact.inputs is None or not signature_fits(fact):
        return
    for returned in fact.returns:
        gradients = input_gradients(fact, returned)
        if gradients is None or returned.site is None:
            continue
        if len(gradients) < len(fact.inputs):
            _report_too_few(fact, returned, len(gradients), fact.inputs, report)
        for name, gradient, site in zip(
            fact.backward.names[:-2], gradients, item_sites(returned) or ()
        ):
            if is_none(gradient):
                zeros_like = report.spell(site, "mindspore.ops.zeros_like")
                change = combine(
                    replace(site, f"{zeros_like.text}({name})"), zeros_like.import_change
                )
                fix = Fix(ZEROS.format(inputs=name), change)
                message = NONE_GRADIENT.format(input=name)
                report.fault(behaviours.BPROP_RETURNS_NONE_GRADIENT, site, message, fixes=[fix])


def _report_too_few(
    fact: BackwardEvaluated,
    returned: Returned,
    count: int,
    inputs: tuple[Value, ...],
    report: Report,
) -> None:
    assert returned.site is not None
    missing = fact.backward.names[count : len(inputs)]
    fix = None
    if any(is_wanted(report, value) for value in inputs[count:]):
        behaviour = behaviours.ALWAYS_RAISES
    else:
        behaviour = (
            behaviours.CELL_BPROP_OMITS_UNWANTED_GRADIENT
            if fact.kind is OperatorKind.CELL
            else behaviours.CUSTOM_BPROP_OMITS_UNWANTED_GRADIENT
        )
        # A script may yet ask for them, in a call of `grad` that is still to come.
        is_settled = report.context.gradient or report.context.alone
        if is_settled and not fact.backward.function.takes_any_number:
            fix = Fix(ZEROS.format(inputs=listed(missing)), _add_zeros(returned, missing, report))
    message = TOO_FEW.format(
        name=fact.backward.function.name,
        have=counted(count, GRADIENT),
        need=counted(len(inputs), INPUT),
    )
    report.fault(behaviour, returned.site, message, fixes=[fix])


def _add_zeros(returned: Returned, names: list[str], report: Report) -> MaybeChange:
    assert returned.site is not None
    zeros_like = report.spell(returned.site, "mindspore.ops.zeros_like")
    zeros = [f"{zeros_like.text}({name})" for name in names]
    if is_bare(returned):
        return combine(
            surround(returned.site, "(", f", {listed(zeros)})"), zeros_like.import_change
        )
    return combine(with_items_added(returned.site, zeros), zeros_like.import_change)
