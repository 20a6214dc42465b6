"""A Primitive has no gradient that MindSpore can find.

A method named `bprop` is used on a Cell, but never on a Primitive. Define `get_bprop`, which
returns the backward function, or register one with `bprop_getters.register`.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Negate(ops.PrimitiveWithInfer):
        @ops.prim_attr_register
        def __init__(self):
            pass

        def infer_shape(self, shape):
            return shape

        def infer_dtype(self, dtype):
            return dtype

        def bprop(self, x, out, dout):
            return (-dout,)

    negate = Negate()

    def forward(x):
        return negate(x)

    print(ms.grad(forward)(Tensor([1.0])))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Negate(ops.PrimitiveWithInfer):
        @ops.prim_attr_register
        def __init__(self):
            pass

        def infer_shape(self, shape):
            return shape

        def infer_dtype(self, dtype):
            return dtype

        def get_bprop(self):
            def bprop(x, out, dout):
                return (-dout,)

            return bprop

    negate = Negate()

    def forward(x):
        return negate(x)

    print(ms.grad(forward)(Tensor([1.0])))

Fix: Moves the method into `get_bprop`. It is unsafe, as other code may call the method.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.fixes.statements import add_after, nest_method
from msls.interpreter.facts.gradients import (
    BackwardMissing,
    BpropGetterCalled,
    GradientBlocked,
    OperatorKind,
)
from msls.interpreter.facts.python import ClassEvaluated
from msls.interpreter.state.custom_operators import is_python_primitive
from msls.knowledge import behaviours
from msls.rules.common.gradients import GRADIENT_TAKEN
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import Function
from msls.values.plain import is_none

RULE = Rule(
    "MS108",
    "primitive-bprop",
    __doc__,
    """MindSpore 找不到某个 Primitive 的梯度。

名为 `bprop` 的方法只对 Cell 有效，对 Primitive 无效。应定义返回反向函数的 `get_bprop`，
或用 `bprop_getters.register` 注册。

Fix: 把该方法移入 `get_bprop`。其他代码可能调用该方法，因此是不安全的修复。
""",
)

METHOD = Text(
    "a `bprop` method is never looked up on a Primitive; return the function from `get_bprop`",
    "Primitive 上的 `bprop` 方法不会被查找；应在 `get_bprop` 中返回反向函数",
)
MISSING = Text(
    "a gradient has to flow through `{name}`, which has no `get_bprop`",
    "梯度需要经过 `{name}`，但它没有 `get_bprop`",
)
NO_GETTER = Text(
    "`{name}` must take only the Primitive, and return the backward function",
    "`{name}` 只能接受该 Primitive 一个参数，并且必须返回反向函数",
)
RETURN = Text("return `{name}`", "返回 `{name}`")
MOVE = Text("return it from `get_bprop`", "改为由 `get_bprop` 返回")


def _move(method: Function) -> Fix | None:
    node = method.node
    if not method.positional or not isinstance(node, tree.FunctionDef):
        return None
    names = {each.id for each in node.decorators if isinstance(each, tree.Name)}
    has_receiver = names.isdisjoint(("staticmethod", "classmethod"))
    return Fix(MOVE, nest_method(method.site, "get_bprop")) if has_receiver else None


@RULE.on(GradientBlocked)
def check_gradient_path(fact: GradientBlocked, report: Report) -> None:
    cause = fact.cause
    if (
        not isinstance(cause, BackwardMissing)
        or cause.kind is not OperatorKind.PRIMITIVE
        or not cause.needs_gradient
    ):
        return
    method = report.query.class_attribute(cause.owner.mro, "bprop")
    related = [(fact.request, GRADIENT_TAKEN)]
    if isinstance(method, Function):
        report.fault(behaviours.ALWAYS_RAISES, method.header, METHOD, related, [_move(method)])
    else:
        # Its gradient may be registered by a module that msls does not see.
        message = MISSING.format(name=cause.owner.class_name)
        report.fault(
            behaviours.ALWAYS_RAISES, cause.call.site, message, related, at_most=Severity.WARNING
        )


@RULE.on(BpropGetterCalled)
def check_getter(fact: BpropGetterCalled, report: Report) -> None:
    function = fact.getter.function
    if fact.getter.required:
        report.fault(
            behaviours.ALWAYS_RAISES, function.header, NO_GETTER.format(name=function.name)
        )
    elif is_none(fact.result) and (
        inner := [s for s in function.body if isinstance(s, tree.FunctionDef)]
    ):
        last = function.site.at(function.body[-1])
        fix = Fix(
            RETURN.format(name=inner[-1].name.id), add_after(last, f"return {inner[-1].name.id}")
        )
        report.fault(
            behaviours.ALWAYS_RAISES,
            function.header,
            NO_GETTER.format(name=function.name),
            fixes=[fix],
        )


@RULE.on(ClassEvaluated)
def check_class(fact: ClassEvaluated, report: Report) -> None:
    definition = fact.definition
    mro = (definition, *definition.mro)
    method = definition.slots.get("bprop")
    if (
        isinstance(method, Function)
        and is_python_primitive(mro)
        and not report.query.bprop_getter(mro)
    ):
        report.fault(behaviours.ALWAYS_WRONG, method.header, METHOD, fixes=[_move(method)])
