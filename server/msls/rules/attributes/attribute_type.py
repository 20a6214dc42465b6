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

from msls.fixes.expressions import only_item
from msls.fixes.fix import Fix, MaybeChange, replace, surround
from msls.interpreter.facts import CustomCalled, CustomCreated
from msls.interpreter.models.custom_operators import PRIM_ATTRIBUTE
from msls.interpreter.records import CustomOperator, Step
from msls.knowledge.behaviours import ALWAYS_RAISES, LIST_VALUE_TYPES, SCALAR_VALUE_TYPES
from msls.rules.attributes._shared import intended_value_type, is_compiled_kernel, step_site
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, kind_of
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import content_of, items_of
from msls.values.plain import Tensor, as_str, scalar_kind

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
SCALAR = Text("a Python {kind}", " Python 的 {kind}")
SEQUENCE = Text("a Python list or tuple of {kind}", "由 {kind} 组成的 Python 列表或元组")
HOLDING = Text("one that holds {item}", "含有{item}的序列")
REGISTERED = Text("it is registered here", "在此处注册")
CONVERT = Text("pass {need}", "传入{need}")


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
    if info is None:
        return
    inputs, attributes = info.of("input"), info.of("attr")
    has_optional_input = any(step.text("param_type") == "optional" for step in inputs)
    if has_optional_input and len(call.positional) != len(inputs) + len(attributes):
        return
    for position, step in enumerate(attributes, len(inputs)):
        added = fact.owner.slots.get(f"{PRIM_ATTRIBUTE}{step.text('name')}")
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
    declared = intended_value_type(step.text("value_type")) or ""
    wants_list = declared in LIST_VALUE_TYPES
    kind = LIST_VALUE_TYPES.get(declared) or SCALAR_VALUE_TYPES.get(declared)
    have = kind and _mismatch(value, kind, wants_list)
    if not have:
        return
    need = (SEQUENCE if wants_list else SCALAR).format(kind=kind)
    message = MESSAGE.format(name=step.text("name") or "?", type=declared, need=need, have=have)
    related = [(step_site(step), REGISTERED), (value.origin, VALUE_COMES_FROM)]
    fix = Fix(CONVERT.format(need=need), written and _convert(written, value, kind, wants_list))
    # Only a compiled kernel insists on the type.
    severity = Severity.ERROR if is_compiled_kernel(operator) else Severity.WARNING
    report.fault(ALWAYS_RAISES, written or fallback, message, related, [fix], severity)


def _mismatch(value: Value, kind: str, wants_list: bool) -> Text | None:
    """What the value is, if that is surely not what is wanted."""
    if wants_list and content_of(value) is not None:
        wrong = next((item for item in items_of(value) or () if _mismatch(item, kind, False)), None)
        return HOLDING.format(item=kind_of(wrong)) if wrong else None
    is_wrong_scalar = scalar_kind(value) is not None and (wants_list or scalar_kind(value) != kind)
    is_wrong = is_wrong_scalar or isinstance(value, Tensor) or content_of(value) is not None
    return kind_of(value) if is_wrong else None


def _convert(site: Site, value: Value, kind: str | None, wants_list: bool) -> MaybeChange:
    node = site.node
    if isinstance(value, Tensor):
        return _unwrap_tensor(site, value, wants_list)
    if wants_list:
        return surround(site, "[", "]") if scalar_kind(value) == kind else None
    if len(items_of(value) or ()) == 1:
        return only_item(site)
    if kind == "int" and isinstance(node, tree.Binary) and node.operator == "/":
        slash = site.source.text.index("/", node.left.end)
        return replace(site.at(tree.Node(slash, slash + 1)), "//")
    is_number = scalar_kind(value) in ("int", "float", "bool") and kind != "str"
    return surround(site, f"{kind}(", ")") if is_number else None


def _unwrap_tensor(site: Site, tensor: Tensor, wants_list: bool) -> MaybeChange:
    """`Tensor(data)`, with any casts after it, gives way to its data."""
    node = site.node
    while (
        isinstance(node, tree.Call)
        and isinstance(node.function, tree.Attribute)
        and node.function.name in ("astype", "to")
    ):
        node = node.function.value
    if not (
        isinstance(node, tree.Call)
        and node.arguments
        and site.at(node.function).text.lower().endswith("tensor")
    ):
        return None
    data = site.at(node.arguments[0].value)
    if isinstance(data.node, tree.Call) or tensor.shape is None or len(tensor.shape) > 1:
        return None
    if wants_list:
        return replace(site, data.text if tensor.shape else f"[{data.text}]")
    if isinstance(data.node, tree.Display) and len(data.node.items) == 1:
        return replace(site, data.at(data.node.items[0]).text)
    return None if tensor.shape else replace(site, data.text)
