"""A `CustomRegOp` differs from the Ascend C definition of its operator.

The definition is the project's C++ `OpDef` class, or else its msopgen JSON. The registration must
list the same inputs, attributes and outputs, in the same order and with the same types. By
MindSpore's source, another count raises, while `int` for a list is only logged and the call may
end in `std::bad_alloc`. The example's definition has `Input("x")`, `Attr("steps").ListInt()` and
`Output("y")`.

Bad:

    reg = ops.CustomRegOp("aclnnCycle").input(0, "x").attr("steps", "required", "int")
    info = reg.output(0, "y").target("Ascend").get_op_info()

Good:

    reg = ops.CustomRegOp("aclnnCycle").input(0, "x").attr("steps", "required", "listInt")
    info = reg.output(0, "y").target("Ascend").get_op_info()

Fix: Writes the definition's type or name, or the whole registration. It is unsafe, since it may be
the definition that is out of date.
"""

from __future__ import annotations

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.fixes.registration import rewritten
from msls.interpreter.facts.custom_operators import RegistrationNamed
from msls.interpreter.state.custom_operators import RegInfo, Step
from msls.knowledge.ascend import ACLNN_COUNT_DIFFERS
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.project.operators import DefinedOperator
from msls.rules.ascend._shared import defined_at, is_called_through_aclnn
from msls.rules.common.registration import argument_site, intended_value_type, step_site
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, listed
from msls.syntax.ascend.definition import Port
from msls.text.language import Text

RULE = Rule(
    "MS801",
    "registration-differs",
    __doc__,
    """`CustomRegOp` 与其算子的 Ascend C 定义不一致。

定义取自项目中的 C++ `OpDef` 类，没有时取自 msopgen 的 JSON。注册信息必须以相同的顺序和类型列出相同
的输入、属性和输出。据 MindSpore 的源码，个数不同会报错；把列表注册为 `int` 则只会记入日志，调用可能
以 `std::bad_alloc` 告终。示例的定义含有 `Input("x")`、`Attr("steps").ListInt()` 和 `Output("y")`。

Fix: 改为定义中的类型或名字，或重写整个注册信息。过时的也可能是定义，因此是不安全的修复。
""",
)

LACKS = Text(
    "the registration lacks the {method} {names}, which {file} declares",
    "注册信息缺少 {file} 中声明的 {method} {names}",
)
SURPLUS = Text("{file} declares no {method} `{name}`", "{file} 中没有声明 {method} `{name}`")
ORDER = Text(
    "{file} declares `{right}` in this place; the order there is {names}",
    "{file} 中此位置声明的是 `{right}`；那里的顺序是 {names}",
)
NAME = Text("{file} calls this {method} `{right}`", "在 {file} 中，该 {method} 名为 `{right}`")
TYPE = Text(
    "`{name}` is registered as {given}, but {file} declares it as {right}",
    "`{name}` 注册为 {given}，但 {file} 将其声明为 {right}",
)
REWRITE = Text("write the registration from {file}", "根据 {file} 生成注册信息")

_PORTS = ("input", "attr", "output")


@RULE.on(RegistrationNamed)
def check(fact: RegistrationNamed, report: Report) -> None:
    info = fact.info
    operator, name = report.query.definition_of(fact.by), report.query.ascend_name(fact.by)
    if name is None or operator is None or operator.definition.ports is None:
        return
    if info.steps is None or any(s.text("name") is None for s in info.steps if s.method in _PORTS):
        return
    change = rewritten(report.query.api, info.call.site, name, operator.definition)
    rewrite = Fix(REWRITE.format(file=operator.source.path.name), change)
    for method in _PORTS:
        steps, ports = info.of(method), operator.definition.of(method)
        names = [step.text("name") for step in steps]
        # Without aclnn, attributes go by name, and the optional ones may be left out.
        if method == "attr" and not is_called_through_aclnn(name, report):
            ports = [p for p in ports if p.name in names or p.param_type == "required"]
        if len(steps) != len(ports):
            _report_count(info, method, ports, operator, name, rewrite, report)
        else:
            _compare_names(steps, ports, operator, rewrite, report)
        by_name = {port.name: port for port in ports}
        in_place = ports if len(steps) == len(ports) else [None] * len(steps)
        for step, other in zip(steps, in_place):
            if port := by_name.get(step.text("name") or "", other):
                _compare_types(step, port, operator, report)


def _report_count(
    info: RegInfo,
    method: str,
    ports: list[Port],
    operator: DefinedOperator,
    name: str,
    rewrite: Fix,
    report: Report,
) -> None:
    steps, file, definition = info.of(method), operator.source.path.name, operator.definition
    # An output that has an input's name is written in place, and aclnn takes the two as one.
    inputs = {port.name for port in definition.of("input")}
    if method == "output" and any(port.name in inputs for port in ports):
        return
    total = sum(len(info.of(each)) - len(definition.of(each)) for each in _PORTS)
    is_counted = total and is_called_through_aclnn(name, report)
    behaviour = ACLNN_COUNT_DIFFERS if is_counted else ALWAYS_WRONG
    if len(steps) < len(ports):
        missing = [p for p in ports if all(step.text("name") != p.name for step in steps)]
        message = LACKS.format(method=method, names=_names(missing), file=file)
        site, port = step_site(Step("get_op_info", info.call)), missing[0]
    else:
        declared = {port.name for port in ports}
        step = next((each for each in steps if each.text("name") not in declared), steps[-1])
        message = SURPLUS.format(method=method, name=step.text("name"), file=file)
        site, port = step_site(step), None
    report.fault(behaviour, site, message, [defined_at(operator, port)], [rewrite])


def _compare_names(
    steps: list[Step], ports: list[Port], operator: DefinedOperator, rewrite: Fix, report: Report
) -> None:
    file, declared = operator.source.path.name, [port.name for port in ports]
    for step, port in zip(steps, ports):
        if step.text("name") == port.name:
            continue
        site, related = argument_site(step, "name"), [defined_at(operator, port)]
        if step.text("name") in declared:
            message = ORDER.format(file=file, right=port.name, names=_names(ports))
            report.fault(ALWAYS_WRONG, site, message, related, [rewrite])
            return
        fix = Fix(WRITE.format(text=f'"{port.name}"'), with_string(site, port.name))
        message = NAME.format(file=file, method=step.method, right=port.name)
        report.fault(ALWAYS_WRONG, site, message, related, [fix])


def _compare_types(step: Step, port: Port, operator: DefinedOperator, report: Report) -> None:
    if step.method == "attr":
        parameter, right = "value_type", port.value_type
        given = intended_value_type(step.text(parameter))
        differs = given and right and given.replace("double", "float") != right
    else:
        parameter, right = "param_type", port.param_type
        given = step.text(parameter) if step.get(parameter) else "required"
        differs = given and not port.by_value and (given == "dynamic") != (right == "dynamic")
    if differs and right:
        site = argument_site(step, parameter)
        fix = Fix(WRITE.format(text=f'"{right}"'), with_string(site, right))
        file = operator.source.path.name
        message = TYPE.format(name=step.text("name"), given=given, file=file, right=right)
        report.fault(ALWAYS_WRONG, site, message, [defined_at(operator, port)], [fix])


def _names(ports: list[Port]) -> str:
    return listed(f"`{port.name}`" for port in ports)
