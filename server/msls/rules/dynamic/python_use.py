"""Compiled code hands a dynamic size to something that needs it while compiling.

A list cannot be built once for each row, and a `constexpr` function gets None for the size.
MindSpore 2.0 also refuses the size in `np.zeros` and `ops.zeros`, and cannot `unstack` along the
axis. Use tensor operations. `if`, `int()` and a `for` that only accumulates a tensor do work.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class RowMax(nn.Cell):
        def construct(self, x):
            return ops.stack([x[i].max() for i in range(x.shape[0])])

    net = RowMax()
    net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
    print(net(ops.ones((3, 2))))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class RowMax(nn.Cell):
        def construct(self, x):
            return x.max(axis=1)

    net = RowMax()
    net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
    print(net(ops.ones((3, 2))))
"""

from __future__ import annotations

from msls.interpreter.facts.graph import ConstexprCalled
from msls.interpreter.facts.python import LoopedOverDynamicSize
from msls.knowledge import behaviours
from msls.operators.facts import Sized, Unstacked
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.dynamic._shared import dynamic_size_in, is_written_none
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import Function
from msls.values.plain import as_dim
from msls.values.signatures import signature_of

RULE = Rule(
    "MS408",
    "dynamic-size-in-python",
    __doc__,
    """被编译的代码把动态尺寸交给了在编译期就需要它的东西。

不能按行数逐个构造列表；`constexpr` 函数收到的尺寸会是 None。MindSpore 2.0 还不允许把动态尺寸传给
`np.zeros` 和 `ops.zeros`，也不能沿动态轴 `unstack`。应改用张量运算。`if`、`int()` 以及只累加张量的
`for` 是可以的。
""",
)

LIST = Text(
    "a list cannot be built over the dynamic size {size}; use tensor operations",
    "不能按动态尺寸 {size} 构造列表；应改用张量运算",
)
CONSTEXPR = Text(
    "`{name}` is a constexpr function, and gets None for the dynamic size {size}",
    "`{name}` 是 constexpr 函数，动态尺寸 {size} 传给它时会变成 None",
)
SIZED = Text(
    "the dynamic size {size} cannot be used to make a tensor; use `zeros_like` on a slice",
    "不能用动态尺寸 {size} 创建张量；可以对切片使用 `zeros_like`",
)
UNSTACK = Text(
    "a tensor cannot be unstacked along a dynamic axis; index it",
    "不能沿动态轴 unstack；应改用下标",
)


@RULE.on(LoopedOverDynamicSize)
def check_loop(fact: LoopedOverDynamicSize, report: Report) -> None:
    node, site = fact.site.node, fact.site
    if not fact.count.is_declared:
        return
    if isinstance(node, tree.For):
        if not any(
            isinstance(part, tree.Attribute) and part.name == "append" for part in tree.walk(node)
        ):
            return
        site = site.at(node.iterable)
    report.fault(
        behaviours.RAISES_IN_GRAPH, site, LIST.format(size=fact.count), [declared_at(fact.count)]
    )


@RULE.on(ConstexprCalled)
def check_constexpr(fact: ConstexprCalled, report: Report) -> None:
    signature, size = signature_of(fact.function), dynamic_size_in(fact.call.values)
    if signature is None or size is None or _expects_none(signature.function):
        return
    given = {**dict(zip(signature.names, fact.call.positional)), **fact.call.keywords}
    scalars = [name for name, value in given.items() if as_dim(value) == size]
    severity = Severity.ERROR if _computes_with(signature.function, scalars) else Severity.WARNING
    message = CONSTEXPR.format(name=signature.function.name, size=size)
    report.fault(
        behaviours.RAISES_IN_GRAPH, fact.call.site, message, [declared_at(size)], at_most=severity
    )


def _expects_none(function: Function) -> bool:
    constants = function.module.source.index.of_kind(tree.Constant, function.index)
    defaults = [parameter.default for parameter in function.node.parameters]
    return any(map(is_written_none, (*constants, *defaults)))


def _computes_with(function: Function, names: list[str]) -> bool:
    """Whether one of the names is an operand of arithmetic or the argument of a call."""
    index = function.index
    return any(
        isinstance(index.parent_of(read), (tree.Binary, tree.Argument))
        for name in names
        for read in index.references.get(name, ())
    )


@RULE.on(Sized)
def check_constructor(fact: Sized, report: Report) -> None:
    if (size := dynamic_size_in(fact.sizes)) is not None:
        behaviour = (
            behaviours.DYNAMIC_SIZE_IN_NUMPY
            if fact.by_numpy
            else behaviours.DYNAMIC_SIZE_IN_CONSTRUCTOR
        )
        report.fault(behaviour, fact.site, SIZED.format(size=size), [declared_at(size)])


@RULE.on(Unstacked)
def check_unstack(fact: Unstacked, report: Report) -> None:
    report.fault(behaviours.UNSTACK_OF_DYNAMIC_AXIS, fact.site, UNSTACK, [declared_at(fact.count)])
