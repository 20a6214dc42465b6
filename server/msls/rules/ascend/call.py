"""A call of an Ascend C operator differs from its definition.

Pass the inputs, then the attributes, in the order of the C++ `OpDef` class or the msopgen JSON. A
list attribute takes a Python list or tuple, and a scalar one a Python number. Neither takes a
Tensor. The example's definition has `Input("x")`, `Attr("steps").ListInt()` and `Output("y")`.

Bad:

    op = ops.Custom("aclnnCycle", lambda x, _: x, ms.float16, func_type="aot")

    @ms.jit
    def cycle(x):
        return op(x, 3)

Good:

    op = ops.Custom("aclnnCycle", lambda x, _: x, ms.float16, func_type="aot")

    @ms.jit
    def cycle(x):
        return op(x, [3])

Fix: Converts the value to the declared type. It is unsafe.
"""

from __future__ import annotations

from msls.interpreter.facts.custom_operators import CustomCalled
from msls.interpreter.state.custom_operators import added_attribute
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.project.operators import DefinedOperator
from msls.rules.ascend._shared import defined_at
from msls.rules.common.attribute_values import mismatch
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, kind_of, listed
from msls.syntax.ascend.definition import Port
from msls.text.language import Text
from msls.values.base import Value
from msls.values.objects import OPEN, content_of
from msls.values.plain import scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS802",
    "call-differs",
    __doc__,
    """对 Ascend C 算子的调用与其定义不一致。

应按 C++ `OpDef` 类或 msopgen JSON 中的顺序，先传输入，再传属性。列表属性需要 Python 列表或元组，
标量属性需要 Python 数值，两者都不接受 Tensor。示例的定义含有 `Input("x")`、
`Attr("steps").ListInt()` 和 `Output("y")`。

Fix: 把值转换为声明的类型。这是不安全的修复。
""",
)

SURPLUS = Text(
    "{file} declares only {names}, but {count} arguments are given",
    "{file} 只声明了 {names}，却传入了 {count} 个参数",
)
MISSING = Text(
    "the {method} `{name}`, which {file} requires, is not passed",
    "没有传入 {file} 要求的 {method} `{name}`",
)
ATTRIBUTE = Text(
    "{file} declares `{name}` as {type}, which takes {need}, but it is given {have}",
    "{file} 将 `{name}` 声明为 {type}，需要{need}，传入的却是{have}",
)
INPUT = Text(
    "{file} declares `{name}` as an input, which takes {need}, but it is given {have}",
    "{file} 将 `{name}` 声明为输入，需要{need}，传入的却是{have}",
)
TENSOR = Text("a Tensor", " Tensor")
TENSORS = Text("a list or tuple of Tensors", "由 Tensor 组成的列表或元组")


@RULE.on(CustomCalled)
def check(fact: CustomCalled, report: Report) -> None:
    operator, call = report.query.definition_of(fact.operator), fact.call
    if operator is None or operator.definition.ports is None:
        return
    if call.keywords or not call.is_complete or not call.is_written:
        return
    inputs = operator.definition.of("input")
    ports, given = [*inputs, *operator.definition.of("attr")], len(call.positional)
    file = operator.source.path.name
    if given > len(ports):
        names = listed(f"`{port.name}`" for port in ports)
        message = SURPLUS.format(file=file, names=names, count=given)
        report.fault(ALWAYS_WRONG, call.site, message, [defined_at(operator)])
    # Where an optional input may be left out, which argument is which is not known.
    elif given == len(ports) or all(port.param_type != "optional" for port in inputs):
        for position, (port, value) in enumerate(zip(ports, call.positional)):
            _check_value(fact, position, port, value, operator, report)
        for port in [each for each in ports[given:] if _is_needed(fact, each)][:1]:
            message = MISSING.format(method=port.method, name=port.name, file=file)
            report.fault(ALWAYS_WRONG, call.site, message, [defined_at(operator, port)])


def _is_needed(fact: CustomCalled, port: Port) -> bool:
    """What a registration lists is checked against that, by MS206."""
    if (
        port.param_type != "required"
        or OPEN in fact.owner.slots
        or added_attribute(fact.owner, port.name)
    ):
        return False
    info = fact.operator.reg_info
    if info is None:
        return not fact.operator.registrations
    return all(step.text("name") != port.name for step in info.of(port.method))


def _check_value(
    fact: CustomCalled,
    position: int,
    port: Port,
    value: Value,
    operator: DefinedOperator,
    report: Report,
) -> None:
    written, file = fact.call.sites.get(position), operator.source.path.name
    site = written or fact.call.site
    related = [defined_at(operator, port), (value.origin, VALUE_COMES_FROM)]
    if port.by_value:
        return
    if port.method == "input":
        is_list = port.param_type == "dynamic"
        is_other = isinstance(value, Tensor) if is_list else content_of(value) is not None
        if is_other or scalar_kind(value):
            need = TENSORS if is_list else TENSOR
            message = INPUT.format(file=file, name=port.name, need=need, have=kind_of(value))
            report.fault(ALWAYS_WRONG, site, message, related)
    elif found := mismatch(value, port.value_type, written):
        message = ATTRIBUTE.format(
            file=file, name=port.name, type=port.value_type, need=found.need, have=found.have
        )
        report.fault(ALWAYS_WRONG, site, message, related, [found.fix])
