"""A tensor takes a trip through NumPy where that fails or cuts the gradient.

No gradient flows through `asnumpy()`, in either mode, and nothing says so. Under STRICT and in
`export`, `asnumpy()` raises, and so does returning a NumPy array. Use tensor operations. Where
cutting the gradient is meant, `ops.stop_gradient` says so.

Bad:

    def loss(w):
        return (Tensor(np.exp(w.asnumpy())) + w).sum()

    assert ms.grad(loss)(Tensor([0.0])) == 2

Good:

    def loss(w):
        return (ops.exp(w) + w).sum()

    assert ms.grad(loss)(Tensor([0.0])) == 2

Fix: Writes arithmetic and common functions with tensors, or wraps a returned array in a Tensor.
Both are unsafe, as dtypes or types may change.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.gradients import GradientBlocked, LeftForNumpy
from msls.interpreter.facts.python import FunctionCompiled
from msls.knowledge import behaviours
from msls.rules.common.gradients import GRADIENT_TAKEN
from msls.rules.graph._numpy_fixes import without_numpy
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import items_of
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS316",
    "numpy-in-graph",
    __doc__,
    """张量经 NumPy 中转，导致报错或梯度被切断。

在两种模式下梯度都不会流经 `asnumpy()`，而且没有任何提示。在 STRICT 级别下和 `export` 中，
`asnumpy()` 会报错，返回 NumPy 数组也会报错。应使用张量运算。如果本意就是切断梯度，请用
`ops.stop_gradient`。

Fix: 把算术运算和常用函数改用张量来写，或用 Tensor 包装返回的数组。dtype 或类型可能改变，
因此都是不安全的修复。
""",
)

CUT = Text(
    "the loss depends on this value, but no gradient flows through NumPy",
    "loss 依赖于这个值，但梯度不会流经 NumPy",
)
STRICT = Text(
    "`asnumpy()` cannot be exported, or compiled under STRICT",
    "`asnumpy()` 不能被导出，也不能在 STRICT 级别下编译",
)
RETURNED = Text(
    "a NumPy array cannot be returned in `export` or under STRICT",
    "在 `export` 中和 STRICT 级别下不能返回 NumPy 数组",
)
WRAP = Text("wrap it in a Tensor", "用 Tensor 包装")


@RULE.on(GradientBlocked)
def check_gradient(fact: GradientBlocked, report: Report) -> None:
    if isinstance(fact.cause, LeftForNumpy):
        site, related = fact.cause.site, [(fact.request, GRADIENT_TAKEN)]
        report.fault(behaviours.ALWAYS_WRONG, site, CUT, related, [without_numpy(report, site)])


@RULE.on(BuiltinCalled, ["mindspore.Tensor.asnumpy"])
def check_call(fact: BuiltinCalled, report: Report) -> None:
    compilation = report.context.compilation
    if compilation is not None and compilation.strict:
        report.fault(
            behaviours.RAISES_IN_GRAPH,
            fact.call.site,
            STRICT,
            fixes=[without_numpy(report, fact.call.site)],
        )


@RULE.on(FunctionCompiled)
def check_result(_: FunctionCompiled, report: Report) -> None:
    compilation, query = report.context.compilation, report.query
    if compilation is None or not compilation.strict or len(query.frames) != compilation.depth + 1:
        return
    for site, result in query.frame.returns:
        arrays = [
            v
            for v in items_of(result) or [result]
            if isinstance(v, Tensor) and v.role is Role.NUMPY
        ]
        if site is not None and arrays:
            tensor = report.spell(site, "mindspore.Tensor")
            change = combine(surround(site, f"{tensor.text}(", ")"), tensor.import_change)
            report.fault(
                behaviours.RAISES_IN_GRAPH,
                site,
                RETURNED,
                fixes=[Fix(WRAP, change if arrays[0] is result else None)],
            )
