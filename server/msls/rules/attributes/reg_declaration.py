"""An attribute or the target of a `CustomRegOp` is declared wrongly.

The four arguments of `attr` are all strings: the name, `"required"` or `"optional"`, the type, and
a default. A real value goes in `value=`. List types are spelt `listInt`, `listFloat`, `listBool`
and `listStr`; `list_int` belongs in msopgen's JSON. CPU ignores a misspelt type, but Ascend's aclnn
code generator refuses it. No attribute switches dynamic shapes on.

The target of an aot operator is `"CPU"`, `"GPU"` or `"Ascend"`, in exactly this case.

Bad:

    info = ops.CustomRegOp().attr("count", "required", int).get_op_info()

Good:

    info = ops.CustomRegOp().attr("count", "required", "int").get_op_info()

Fix: Writing a type's name, moving a value to `value=` and correcting the target are safe.
Correcting a spelling that CPU accepts is unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, replace, surround
from msls.interpreter.facts.custom_operators import CustomCreated, RegistrationExtended
from msls.interpreter.state.custom_operators import STEP_PARAMETERS, Step
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG, DEVICE_TARGETS, PARAM_TYPES
from msls.rules.common.registration import (
    OPERATOR_MADE,
    argument_site,
    intended_value_type,
    is_compiled_kernel,
    step_site,
)
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.base import Value
from msls.values.objects import External, content_of
from msls.values.plain import DType, scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS203",
    "reg-declaration",
    __doc__,
    """`CustomRegOp` 的属性或目标设备声明有误。

`attr` 的四个参数都是字符串：名字、`"required"` 或 `"optional"`、类型、默认值。真正的值应通过
`value=` 传入。
列表类型写作 `listInt`、`listFloat`、`listBool` 和 `listStr`；`list_int` 是 msopgen 的 JSON
中的写法。
CPU 会忽略拼错的类型，但 Ascend 的 aclnn 代码生成器会拒绝。不存在用于开启动态形状的属性。

aot 算子的目标设备是 `"CPU"`、`"GPU"` 或 `"Ascend"`，大小写必须一致。

Fix: 改写为类型名、把值移到 `value=`、改正目标设备都是安全的。改正 CPU 能接受的拼写是不安全的修复。
""",
)

NOT_A_STRING = Text("`{parameter}` must be a string", "`{parameter}` 必须是字符串")
DEFAULT_NOT_A_STRING = Text(
    "`default_value` must be a string; a real value goes in `value=`",
    "`default_value` 必须是字符串；真正的值应通过 `value=` 传入",
)
PARAM_TYPE = Text(
    '`param_type` is "required" or "optional", not "{given}"',
    '`param_type` 应为 "required" 或 "optional"，而不是 "{given}"',
)
SHIFTED = Text(
    'the arguments are shifted: "{given}" is taken as `param_type`, which is "required" or '
    '"optional"',
    '参数错位：`param_type` 应为 "required" 或 "optional"，这里却收到了 "{given}"',
)
NO_SWITCH = Text(
    "{message}; besides, no attribute switches dynamic shapes on",
    "{message}；另外，不存在用于开启动态形状的属性",
)
SPELLING = Text(
    'the type is spelt "{right}"; CPU ignores "{given}", but Ascend\'s aclnn generator refuses it',
    '该类型应写作 "{right}"；CPU 会忽略 "{given}"，但 Ascend 的 aclnn 生成器会拒绝它',
)
INCOMPLETE = Text(
    "`attr` needs a name, a `param_type` and a `value_type`",
    "`attr` 需要名字、`param_type` 和 `value_type`",
)
TARGET = Text(
    'an aot operator needs the target "CPU", "GPU" or "Ascend"',
    'aot 算子的目标设备必须是 "CPU"、"GPU" 或 "Ascend"',
)
WRITE = Text('write "{text}"', '改为 "{text}"')
AS_VALUE = Text("pass it as `value=`", "通过 `value=` 传入")
ADD_PARAM_TYPE = Text('add "required"', '补上 "required"')


def _is_surely_no_string(value: Value | None) -> bool:
    is_python_type = isinstance(value, External) and value.name.startswith("builtins.")
    other = isinstance(value, (DType, Tensor)) or content_of(value) is not None
    return is_python_type or other or scalar_kind(value) not in (None, "str")


@RULE.on(RegistrationExtended)
def check_step(fact: RegistrationExtended, report: Report) -> None:
    step = fact.step
    wrong = [
        p
        for p in STEP_PARAMETERS[step.method]
        if p != "index" and _is_surely_no_string(step.get(p))
    ]
    for parameter in wrong:
        _report_no_string(step, parameter, report)
    param_type = step.text("param_type") if step.method != "target" else None
    if (
        param_type is not None
        and param_type not in PARAM_TYPES
        and scalar_kind(step.get("index")) != "str"
    ):
        _report_param_type(step, param_type, report)
    given = step.text("value_type") if step.method == "attr" else None
    if (right := intended_value_type(given)) not in (None, given):
        site = argument_site(step, "value_type")
        fix = Fix(WRITE.format(text=right), replace(site, f'"{right}"'))
        report.fault(ALWAYS_WRONG, site, SPELLING.format(right=right, given=given), fixes=[fix])


def _report_no_string(step: Step, parameter: str, report: Report) -> None:
    value, site = step.get(parameter), argument_site(step, parameter)
    message, fix = NOT_A_STRING.format(parameter=parameter), None
    if parameter == "default_value":
        whole = arguments.argument_at(step.call, parameter)
        change = replace(whole, f"value={site.text}") if whole else surround(site, "value=", "")
        movable = "value" not in step.call.keywords and step.call.site_of(*step.place(parameter))
        message, fix = DEFAULT_NOT_A_STRING, Fix(AS_VALUE, change if movable else None, safe=True)
    elif parameter == "value_type" and isinstance(value, External):
        name = intended_value_type(value.name.removeprefix("builtins."))
        fix = Fix(WRITE.format(text=name), replace(site, f'"{name}"') if name else None, safe=True)
    report.fault(ALWAYS_RAISES, site, message, fixes=[fix])


def _report_param_type(step: Step, given: str, report: Report) -> None:
    is_shifted = step.method == "attr" and intended_value_type(given) is not None
    message = (SHIFTED if is_shifted else PARAM_TYPE).format(given=given)
    fix = None
    if "dynamic" in (step.text("name") or "") and step.method == "attr":
        message = NO_SWITCH.format(message=message)
    elif is_shifted and len(step.call.positional) in (2, 3):
        fix = Fix(ADD_PARAM_TYPE, arguments.insert_positional(step.call, 1, '"required"'))
    report.fault(ALWAYS_WRONG, argument_site(step, "param_type"), message, fixes=[fix])


@RULE.on(CustomCreated)
def check_registration(fact: CustomCreated, report: Report) -> None:
    info = fact.operator.reg_info
    if info is None:
        return
    related = [(fact.operator.call.site, OPERATOR_MADE)]
    for step in info.of("attr"):
        if any(step.get(parameter) is None for parameter in STEP_PARAMETERS["attr"][:3]):
            report.fault(ALWAYS_RAISES, step_site(step), INCOMPLETE, related)
    if not is_compiled_kernel(fact.operator):
        return
    targets = info.of("target")
    if not targets:
        report.fault(ALWAYS_RAISES, step_site(Step("get_op_info", info.call)), TARGET, related)
    elif (given := targets[-1].text("target")) is not None and given not in DEVICE_TARGETS:
        site = argument_site(targets[-1], "target")
        meant = given.lower().replace("npu", "ascend")
        right = next((name for name in DEVICE_TARGETS if name.lower() == meant), None)
        fix = Fix(
            WRITE.format(text=right), replace(site, f'"{right}"') if right else None, safe=True
        )
        report.fault(ALWAYS_RAISES, site, TARGET, related, [fix])
