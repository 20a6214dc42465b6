"""A gradient has to flow through a built-in operator that has none.

`ops.heaviside`, `ops.histc` and `ops.lstsq` are among those for which MindSpore defines no
gradient. For a few more, such as `ops.cholesky`, the gradient has no kernel on the CPU; those are
reported only where the device is known to be the CPU. Put `ops.stop_gradient` on what goes in, or
wrap the operator in a Cell with a `bprop`.

Bad:

    def gate(x):
        return (x * ops.heaviside(x, Tensor([0.5]))).sum()

    print(ms.grad(gate)(Tensor([1.0, -2.0])))

Good:

    def gate(x):
        return (x * ops.heaviside(ops.stop_gradient(x), Tensor([0.5]))).sum()

    print(ms.grad(gate)(Tensor([1.0, -2.0])))
"""

from __future__ import annotations

from msls.interpreter.facts.gradients import GradientBlocked, WithoutGradient
from msls.knowledge import operator_support as support
from msls.rules.common.gradients import GRADIENT_TAKEN
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import short_name
from msls.text.language import Text

RULE = Rule(
    "MS112",
    "no-gradient",
    __doc__,
    """梯度需要经过一个没有梯度的内置算子。

MindSpore 没有为 `ops.heaviside`、`ops.histc`、`ops.lstsq` 等算子定义梯度。另有少数算子（如
`ops.cholesky`）的梯度在 CPU 上没有内核，仅当已知设备为 CPU 时才报告。可对其输入使用
`ops.stop_gradient`，或把算子包装进带 `bprop` 的 Cell。
""",
)

UNDEFINED = Text(
    "a gradient has to flow through `{api}`, which has none; stop it with `ops.stop_gradient`",
    "梯度需要经过 `{api}`，但它没有梯度；可用 `ops.stop_gradient` 截断",
)
NO_KERNEL = Text(
    "the gradient of `{api}` has no kernel on the CPU", "`{api}` 的梯度在 CPU 上没有内核"
)

_BY_DOUBTS = (Severity.ERROR, Severity.WARNING, Severity.INFORMATION)


@RULE.on(GradientBlocked)
def check(fact: GradientBlocked, report: Report) -> None:
    cause, query = fact.cause, report.query
    if not isinstance(cause, WithoutGradient) or query.is_patched(*cause.name.rpartition(".")[::2]):
        return
    name, version = cause.name, query.release.version
    api, related = short_name(name), [(fact.request, GRADIENT_TAKEN)]
    undefined = support.behaviour_of(
        name, None, version, support.COMPILED_GRADIENT, support.GRADIENT
    )
    if report.may_happen(undefined):
        # It was run on the CPU, and a function may pick another Primitive for another device.
        is_sure = query.device in (None, "CPU") or name.rpartition(".")[2][0].isupper()
        at_most = _BY_DOUBTS[(not is_sure) + cause.is_on_undecided_branch]
        report.fault(undefined, cause.site, UNDEFINED.format(api=api), related, at_most=at_most)
    elif query.device == "CPU":
        refused = support.behaviour_of(
            name, None, version, support.COMPILED_BACKWARD, support.BACKWARD
        )
        report.fault(refused, cause.site, NO_KERNEL.format(api=api), related)
