"""An operator attribute is given a value of another type than it is registered with.

`listInt` takes a Python list or tuple of ints, and `int` takes a Python int. Neither takes a
Tensor: wrapping the value in `Tensor([1])` fails just as the scalar does. On CPU the kernel raises
when it reads the attribute. On Ascend, going by MindSpore's source, the mismatch is only logged,
and the call can end in `std::bad_alloc`.

Bad:

    F32 = ops.DataType.F32_Default
    reg = ops.CustomRegOp().input(0, "x").attr("shifts", "required", "listInt").output(0, "y")
    info = reg.dtype_format(F32, F32).target("CPU").get_op_info()
    op = ops.Custom("./shift.so:ShiftBy", lambda x, _: x, ms.float32, "aot", reg_info=info)
    print(op(Tensor([1.0, 2.0, 3.0]), 1))

Good:

    F32 = ops.DataType.F32_Default
    reg = ops.CustomRegOp().input(0, "x").attr("shifts", "required", "listInt").output(0, "y")
    info = reg.dtype_format(F32, F32).target("CPU").get_op_info()
    op = ops.Custom("./shift.so:ShiftBy", lambda x, _: x, ms.float32, "aot", reg_info=info)
    print(op(Tensor([1.0, 2.0, 3.0]), [1]))

Fix: Converts the value to the registered type. It is unsafe, since it may be the registration that
is wrong.
"""

from __future__ import annotations

from msls.interpreter.facts.custom_operators import CustomCalled, CustomCreated
from msls.interpreter.state.custom_operators import CustomOperator, Step, added_attribute
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.common.attribute_values import mismatch
from msls.rules.common.registration import intended_value_type, is_compiled_kernel, step_site
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.plain import as_str

RULE = Rule(
    "MS205",
    "attribute-type",
    __doc__,
    """传给算子属性的值与注册的类型不符。

`listInt` 需要由整数组成的 Python 列表或元组，`int` 需要 Python 整数。两者都不接受 Tensor：
用 `Tensor([1])` 包装和直接传标量一样会失败。在 CPU 上，内核读取属性时会报错。
据 MindSpore 的源码，在 Ascend 上这种不匹配只会记入日志，调用可能以 `std::bad_alloc` 告终。

Fix: 把值转换为注册的类型。出错的也可能是注册信息，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "the attribute `{name}` is registered as {type} and takes {need}, but is given {have}",
    "属性 `{name}` 注册为 {type}，需要{need}，传入的却是{have}",
)
REGISTERED = Text("it is registered here", "在此处注册")


@RULE.on(CustomCreated)
def check_registered_values(fact: CustomCreated, report: Report) -> None:
    info = fact.operator.reg_info
    for step in info.of("attr") if info and is_compiled_kernel(fact.operator) else ():
        value = step.call.keywords.get("value")
        # "all" is how some registrations say that any value will do.
        if value is not None and as_str(value) != "all":
            _check(
                fact.operator, step, value, step.call.sites.get("value"), step_site(step), report
            )


@RULE.on(CustomCalled)
def check_passed_values(fact: CustomCalled, report: Report) -> None:
    info, call = fact.operator.reg_info, fact.call
    defined = report.query.definition_of(fact.operator)
    # The definition is the better witness, and MS802 asks it.
    if info is None or (defined and defined.definition.ports):
        return
    inputs, attributes = info.of("input"), info.of("attr")
    has_optional_input = any(step.text("param_type") == "optional" for step in inputs)
    if has_optional_input and len(call.positional) != len(inputs) + len(attributes):
        return
    for position, step in enumerate(attributes, len(inputs)):
        added = added_attribute(fact.owner, step.text("name"))
        if position < len(call.positional):
            _check(
                fact.operator,
                step,
                call.positional[position],
                call.sites.get(position),
                call.site,
                report,
            )
        elif added is not None and added.origin is not None:
            _check(fact.operator, step, added, None, added.origin, report)


def _check(
    operator: CustomOperator,
    step: Step,
    value: Value,
    written: Site | None,
    fallback: Site,
    report: Report,
) -> None:
    declared = intended_value_type(step.text("value_type"))
    found = mismatch(value, declared, written)
    if found is None:
        return
    name = step.text("name") or "?"
    message = MESSAGE.format(name=name, type=declared, need=found.need, have=found.have)
    related = [(step_site(step), REGISTERED), (value.origin, VALUE_COMES_FROM)]
    # Only a compiled kernel insists on the type.
    severity = Severity.ERROR if is_compiled_kernel(operator) else Severity.WARNING
    report.fault(ALWAYS_RAISES, written or fallback, message, related, [found.fix], severity)
