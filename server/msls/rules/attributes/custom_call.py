"""A call of an `ops.Custom` does not pass what the operator takes.

Pass the inputs, then the attributes, all by position. A required attribute may be left out only if
it is registered with `value=` or set with `add_prim_attr`.

Bad:

    F32 = ops.DataType.F32_Default
    reg = ops.CustomRegOp().input(0, "x").attr("shift", "required", "int").output(0, "y")
    info = reg.dtype_format(F32, F32).target("CPU").get_op_info()
    op = ops.Custom("./shift.so:Shift", lambda x, _: x, ms.float32, "aot", reg_info=info)
    print(op(Tensor([1.0, 2.0, 3.0]), shift=1))

Good:

    F32 = ops.DataType.F32_Default
    reg = ops.CustomRegOp().input(0, "x").attr("shift", "required", "int").output(0, "y")
    info = reg.dtype_format(F32, F32).target("CPU").get_op_info()
    op = ops.Custom("./shift.so:Shift", lambda x, _: x, ms.float32, "aot", reg_info=info)
    print(op(Tensor([1.0, 2.0, 3.0]), 1))

Fix: Drops keywords that stand in the registered order, which is safe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix
from msls.interpreter.facts.custom_operators import CustomCalled
from msls.interpreter.state.custom_operators import RegInfo, added_attribute
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.common.registration import is_compiled_kernel, step_site
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import OPEN
from msls.values.signatures import signature_of

RULE = Rule(
    "MS206",
    "custom-call",
    __doc__,
    """调用 `ops.Custom` 时传入的参数与算子不符。

先传输入，再传属性，全部按位置传入。
必选属性只有在注册时给了 `value=` 或用 `add_prim_attr` 设置过时才能省略。

Fix: 关键字参数的顺序与注册顺序一致时去掉关键字，这是安全的。
""",
)

KEYWORD = Text(
    "`ops.Custom` takes no keyword arguments; pass the inputs, then the attributes, by position",
    "`ops.Custom` 不接受关键字参数；应按位置先传输入、再传属性",
)
MISSING = Text("the required {method} `{name}` is not passed", "没有传入必选的 {method} `{name}`")
ARITY = Text(
    "`{name}` cannot take the {count} arguments of this call",
    "`{name}` 无法接受此调用的 {count} 个参数",
)
DECLARED = Text("it is declared here", "在此处声明")
BY_POSITION = Text("pass them by position", "改为按位置传入")


@RULE.on(CustomCalled)
def check(fact: CustomCalled, report: Report) -> None:
    operator, call = fact.operator, fact.call
    info, function = operator.reg_info, signature_of(operator.get("func"))
    if call.keywords:
        steps = [*info.of("input"), *info.of("attr")] if info else []
        names = [step.text("name") for step in steps] or (function.names if function else [])
        in_order = list(call.keywords) == names[len(call.positional) :][: len(call.keywords)]
        change = arguments.drop_keywords(call)
        fix = Fix(BY_POSITION, change if in_order else None, safe=True)
        report.fault(ALWAYS_RAISES, call.site, KEYWORD, fixes=[fix])
    elif not call.is_complete:
        return
    elif info and is_compiled_kernel(operator):
        _check_required(fact, info, report)
    elif function and operator.func_type == "pyfunc" and not operator.registrations:
        count = len(call.positional)
        if not function.accepts(count):
            message = ARITY.format(name=function.function.name, count=count)
            report.fault(ALWAYS_RAISES, call.site, message, [(function.function.header, DECLARED)])


def _check_required(fact: CustomCalled, info: RegInfo, report: Report) -> None:
    inputs = info.of("input")
    if OPEN in fact.owner.slots or any(
        step.text("param_type") != "required" and step.get("param_type") for step in inputs
    ):
        return
    for step in [*inputs, *info.of("attr")][len(fact.call.positional) :]:
        name = step.text("name")
        has_value = (
            step.get("value") or step.get("default_value") or added_attribute(fact.owner, name)
        )
        if (
            name
            and not has_value
            and (step.method == "input" or step.text("param_type") == "required")
        ):
            message = MISSING.format(method=step.method, name=name)
            report.fault(ALWAYS_RAISES, fact.call.site, message, [(step_site(step), DECLARED)])
            return
