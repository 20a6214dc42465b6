"""A call of a function from `ops.CustomOpBuilder` differs from its C++.

The module has the functions that `PYBIND11_MODULE` binds with `def`. A function takes keywords and
has defaults only where `py::arg` gives them, and never through `PYBOOST_CALLER`. An integer takes
no float, a `std::vector` no single number, and an `ms::Tensor` no list and no NumPy array. The
example's file binds `cycle(const ms::Tensor &x, const std::vector<int64_t> &steps)`.

Bad:

    builder = ops.CustomOpBuilder("cycling", "cycle_module.cpp")

    def cycle(x):
        return builder.load().cycle(x, 3)

Good:

    builder = ops.CustomOpBuilder("cycling", "cycle_module.cpp")

    def cycle(x):
        return builder.load().cycle(x, [3])

Fix: Converts the value, passes keywords by position, or writes a near name. Only the second is
safe.
"""

from __future__ import annotations

from collections.abc import Sequence

from msls.fixes.arguments import argument_at, drop_keywords
from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.custom_operators import ExtensionCalled, ExtensionRead
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.project.source import Source
from msls.rules.common.attribute_values import HOLDING, mismatch
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, kind_of, last_name, listed
from msls.syntax import tree
from msls.syntax.ascend.pybind import Binding, Parameter, Type
from msls.text.language import Text
from msls.text.spelling import closest_name
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import DictValue, ListValue, items_of
from msls.values.plain import Scalar, TupleValue, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS806",
    "built-call-differs",
    __doc__,
    """对 `ops.CustomOpBuilder` 所构建函数的调用与其 C++ 不一致。

模块中只有 `PYBIND11_MODULE` 用 `def` 绑定的函数。只有用 `py::arg` 声明过，函数才接受关键字参数、
才有默认值；经由 `PYBOOST_CALLER` 时两者都没有。整数不接受浮点数，`std::vector` 不接受单个数值，
`ms::Tensor` 不接受列表和 NumPy 数组。示例的文件绑定了
`cycle(const ms::Tensor &x, const std::vector<int64_t> &steps)`。

Fix: 转换该值、把关键字参数改为按位置传入，或改为相近的名字。只有第二种是安全的。
""",
)

NO_FUNCTION = Text(
    "{file} binds no function `{name}`; it has {names}",
    "{file} 没有绑定名为 `{name}` 的函数；已有的是 {names}",
)
SURPLUS = Text(
    "{file} binds `{signature}`, but {count} arguments are given",
    "{file} 绑定的是 `{signature}`，却传入了 {count} 个参数",
)
MISSING = Text(
    "`{name}` is not passed, and {file} binds `{signature}` with no `py::arg` default for it",
    "没有传入 `{name}`，而 {file} 绑定 `{signature}` 时没有用 `py::arg` 给出它的默认值",
)
NO_KEYWORDS = Text(
    "{file} binds `{signature}` without `py::arg` names, so it takes no keywords",
    "{file} 绑定 `{signature}` 时没有用 `py::arg` 命名参数，因此不接受关键字参数",
)
NO_KEYWORD = Text(
    "{file} binds `{signature}`, which has no `{name}`",
    "{file} 绑定的是 `{signature}`，其中没有 `{name}`",
)
TWICE = Text(
    "`{name}` of `{signature}` is already given by position",
    "`{signature}` 的 `{name}` 已经按位置传入",
)
TYPE = Text(
    "{file} declares `{name}` as `{type}`, which takes {need}, but it is given {have}",
    "{file} 将 `{name}` 声明为 `{type}`，需要{need}，传入的却是{have}",
)
NEEDS = {
    "Tensor": Text("a Tensor", " Tensor"),
    "int": Text("an int", "整数"),
    "float": Text("a number", "数值"),
    "bool": Text("a bool", "布尔值"),
    "str": Text("a string", "字符串"),
}
SEQUENCE = Text("a list or tuple of {kind}", "由 {kind} 组成的列表或元组")
BOUND = Text("it is bound here", "在此处绑定")
BY_POSITION = Text("pass them by position", "改为按位置传入")

# Measured with the CPU backend. A Tensor passes for a number, and for a list of its rows.
_REFUSED = {
    "Tensor": {"int", "float", "bool", "str", "list", "dict", "array"},
    "int": {"float", "str", "list", "dict", "None"},
    "float": {"str", "list", "dict", "None"},
    "bool": {"str", "list", "dict"},
    "str": {"int", "float", "bool", "list", "dict", "None", "Tensor", "array"},
    "list": {"int", "float", "bool", "str", "dict", "None"},
}
_MAX_LISTED = 8


@RULE.on(ExtensionRead)
def check_name(fact: ExtensionRead, report: Report) -> None:
    functions = fact.extension.functions
    if fact.name in functions or not functions or not fact.extension.is_complete:
        return
    # A test with `hasattr` is such a guard too.
    if report.context.release_guarded:
        return
    is_written = isinstance(fact.site.node, tree.Attribute)
    site, near = last_name(fact.site), closest_name(fact.name, functions, 0.8)
    source, binding = functions[near or next(iter(functions))]
    names = listed(f"`{name}`" for name in sorted(functions, key=lambda n: n != near)[:_MAX_LISTED])
    message = NO_FUNCTION.format(file=source.path.name, name=fact.name, names=names)
    fix = Fix(WRITE.format(text=near), replace(site, near)) if near and is_written else None
    report.fault(ALWAYS_RAISES, site, message, [_bound_at(source, binding)], [fix])


@RULE.on(ExtensionCalled)
def check_call(fact: ExtensionCalled, report: Report) -> None:
    call, parameters = fact.call, fact.binding.parameters
    if parameters is None or not call.is_written:
        return
    related = [_bound_at(fact.source, fact.binding)]
    if problem := _form_problem(call, parameters):
        text, name, fix = problem
        names = ", ".join(each.keyword or each.name for each in parameters)
        message = text.format(
            file=fact.source.path.name,
            signature=f"{fact.binding.name}({names})",
            name=name,
            count=len(call.positional),
        )
        report.fault(ALWAYS_RAISES, argument_at(call, name) or call.site, message, related, [fix])
        return
    for position, parameter in enumerate(parameters):
        place = call.place(position, parameter.keyword or "")
        value = None if place is None else call.by_place[place]
        if place is None or value is None or (have := _refusal(value, parameter.type)) is None:
            continue
        written = call.sites.get(place)
        message = TYPE.format(
            file=fact.source.path.name,
            name=parameter.keyword or parameter.name,
            type=parameter.spelling,
            need=_need(parameter.type),
            have=have,
        )
        conversion = mismatch(value, _value_type(parameter.type), written)
        # A float that was computed may be NumPy's float32, which passes for an int.
        may_pass = isinstance(value, Scalar) and parameter.type.kind == "int"
        report.fault(
            ALWAYS_RAISES,
            written or call.site,
            message,
            [*related, (value.origin, VALUE_COMES_FROM)],
            [conversion.fix if conversion else None],
            Severity.WARNING if may_pass else Severity.ERROR,
        )


def _form_problem(
    call: Call, parameters: Sequence[Parameter]
) -> tuple[Text, str, Fix | None] | None:
    given, keywords = len(call.positional), [each.keyword for each in parameters]
    if given > len(parameters):
        return SURPLUS, "", None
    for name in call.keywords:
        if not any(keywords):
            is_in_order = list(call.keywords) == [each.name for each in parameters[given:]]
            change = drop_keywords(call) if is_in_order and call.is_complete else None
            return NO_KEYWORDS, name, Fix(BY_POSITION, change, safe=True)
        if name not in keywords[given:]:
            return TWICE if name in keywords else NO_KEYWORD, name, None
    for each in parameters[given:] if call.is_complete else ():
        if not each.has_default and each.keyword not in call.keywords:
            return MISSING, each.keyword or each.name, None
    return None


def _refusal(value: Value, wanted: Type) -> Text | None:
    """What the value is, if pybind11 surely does not convert it."""
    kind = _kind(value)
    if wanted.kind is None or (kind == "None" and wanted.takes_none):
        return None
    if kind in _REFUSED[wanted.kind]:
        return kind_of(value)
    if wanted.item is not None:
        wrong = next((each for each in items_of(value) or () if _refusal(each, wanted.item)), None)
        return HOLDING.format(item=kind_of(wrong)) if wrong else None
    sizes = value.shape if isinstance(value, Tensor) and wanted.kind != "Tensor" else None
    is_many = any(isinstance(size, int) and size > 1 for size in sizes or ())
    return kind_of(value) if is_many else None


def _kind(value: Value) -> str | None:
    if isinstance(value, Tensor):
        return "array" if value.role is Role.NUMPY else "Tensor"
    if isinstance(value, (TupleValue, ListValue, DictValue)):
        return "dict" if isinstance(value, DictValue) else "list"
    return "None" if is_none(value) else scalar_kind(value)


def _need(wanted: Type) -> Text:
    if wanted.item is None:
        return NEEDS[wanted.kind or ""]
    return SEQUENCE.format(kind=wanted.item.kind or "values")


def _value_type(wanted: Type) -> str | None:
    """As `CustomRegOp` spells it."""
    return f"list{(wanted.item.kind or '').title()}" if wanted.item else wanted.kind


def _bound_at(source: Source, binding: Binding) -> Note:
    return Site(source, tree.Node(binding.start, binding.end)), BOUND
