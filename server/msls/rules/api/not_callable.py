"""A dtype, a module or a Tensor is called, or a class inherits from a module or a function.

NumPy's `np.float32(x)` converts, but MindSpore's dtypes cannot be called. `nn.cell` and
`common.initializer` are modules, which hold the class `Cell` and the function `initializer`. The
rule also reports a Cell that calls an attribute which it has left None.

Bad:

    print(ms.float32(np.ones(3)))

Good:

    print(Tensor(np.ones(3), ms.float32))

Fix: Makes a Tensor of that dtype, or names the class or function that the module holds. It is
unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix, combine, replace
from msls.fixes.imports import imported_as
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.misuse import DataCalled
from msls.interpreter.facts.python import ClassEvaluated
from msls.knowledge.api import Api
from msls.knowledge.api.symbols import CELL, TENSOR
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.api._none import is_surely_none
from msls.rules.api._shared import DID_YOU_MEAN, nearest
from msls.rules.common.variables import held_by
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, last_name, quoted, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import External, Instance
from msls.values.plain import DType, is_none
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS709",
    "not-callable",
    __doc__,
    """调用了 dtype、模块或 Tensor，或者类继承了模块或函数。

NumPy 的 `np.float32(x)` 会做类型转换，但 MindSpore 的 dtype 不可调用。`nn.cell` 和
`common.initializer` 是模块，类 `Cell` 和函数 `initializer` 位于其中。
此规则也报告 Cell 调用其值为 None 的属性。

Fix: 改为创建该 dtype 的 Tensor，或改用模块中的类或函数。这是不安全的修复。
""",
)

DTYPE = Text(
    "`{text}` is a dtype, and cannot be called; use `Tensor(x, {text})` or `x.astype({text})`",
    "`{text}` 是 dtype，不可调用；请用 `Tensor(x, {text})` 或 `x.astype({text})`",
)
DATA = Text("`{text}` is a {kind}, and cannot be called", "`{text}` 是 {kind}，不可调用")
NOTHING = Text("`{text}` is None here, and cannot be called", "`{text}` 在此处是 None，不可调用")
MODULE = Text("`{name}` is a module, and cannot be called", "`{name}` 是模块，不可调用")
MODULE_AS_BASE = Text(
    "`{name}` is a module, and a class cannot inherit from it", "`{name}` 是模块，类不能继承它"
)
FUNCTION_AS_BASE = Text(
    "`{name}` is a function, and a class cannot inherit from it", "`{name}` 是函数，类不能继承它"
)
WITH_ADVICE = Text("{claim}; {advice}", "{claim}；{advice}")
IMPORTED = Text("it is imported here", "在此处导入")
MAKE_TENSOR = Text("make a Tensor of this dtype", "创建该 dtype 的 Tensor")


@RULE.on(DataCalled)
def check_data(fact: DataCalled, report: Report) -> None:
    value, node = fact.callee, fact.call.site.node
    if not isinstance(node, tree.Call):
        return
    callee = fact.call.site.at(node.function)
    if isinstance(value, DType) and not value.from_numpy:
        message = DTYPE.format(text=quoted(callee))
        report.fault(ALWAYS_RAISES, fact.call.site, message, fixes=[_as_tensor(fact, report)])
    # Which of a layer and a Tensor a name holds may depend on the very test that leads here.
    elif isinstance(value, Tensor) and not (
        value.role is Role.NUMPY or report.is_on_undecided_branch
    ):
        kind = "Parameter" if value.role is Role.PARAMETER else "Tensor"
        message = DATA.format(text=quoted(callee), kind=kind)
        report.fault(ALWAYS_RAISES, callee, message, [(value.origin, VALUE_COMES_FROM)])
    elif is_none(value) and _is_absent_part(value, callee, report):
        message = NOTHING.format(text=quoted(callee))
        report.fault(ALWAYS_RAISES, callee, message, [(value.origin, VALUE_COMES_FROM)])


def _is_absent_part(value: Value, callee: Site, report: Report) -> bool:
    """Whether a Cell calls a layer that it was made without."""
    cell = report.query.frame.receiver
    if not isinstance(cell, Instance) or not cell.is_a(CELL) or report.is_on_undecided_branch:
        return False
    return isinstance(callee.node, tree.Attribute) and is_surely_none(value, callee, report)


def _as_tensor(fact: DataCalled, report: Report) -> Fix | None:
    site, node = fact.call.site, fact.call.site.node
    assert isinstance(node, tree.Call)
    if len(node.arguments) != 1 or (data := fact.call.site_of(0)) is None:
        return None
    tensor, dtype = report.spell(site, TENSOR), site.at(node.function)
    written = replace(site, f"{tensor.text}({data.text}, {dtype.text})")
    return Fix(MAKE_TENSOR, combine(written, tensor.import_change))


def _is_module(name: str, api: Api) -> bool:
    """A submodule that its package hides behind a class or a function lists no names."""
    is_listed = all(table.names_in(name) is not None for table in (*api.neighbours, *api.witnesses))
    return is_listed and api.symbol(name) is None


def _meant(name: str, named: Site, report: Report) -> tuple[Text | None, Fix | None]:
    """The namesake in the module, or else the one beside it."""
    api, (package, _, last) = report.query.api, name.rpartition(".")
    for module in (package, name):
        names = api.witnesses[0].names_in(module) or ()
        callables = [each for each in names if api.symbol(api.member(module, each))]
        found = last if last in callables else nearest(last, callables)
        if (
            found is None
            or f"{module}.{found}" == name
            or found.lower() != last.lower().replace("_", "")
        ):
            continue
        is_beside = module == package and isinstance(named.node, tree.Attribute)
        if is_beside:
            change = replace(last_name(named), found)
        elif module == name:
            change = with_suffix(named, f".{found}")
        else:
            spelling = report.spell(named, f"{package}.{found}")
            change = combine(replace(named, spelling.text), spelling.import_change)
        right = short_name(api.member(module, found))
        return DID_YOU_MEAN.format(name=right), Fix(WRITE.format(text=right), change)
    return None, None


def _report(wording: Text, value: External, named: Site, report: Report) -> None:
    if report.query.is_patched(*value.name.rpartition(".")[::2]):
        return
    claim, (advice, fix) = (
        wording.format(name=short_name(value.name)),
        _meant(value.name, named, report),
    )
    message = WITH_ADVICE.format(claim=claim, advice=advice) if advice else claim
    report.fault(ALWAYS_RAISES, named, message, [(value.origin, IMPORTED)], [fix])


@RULE.on(BuiltinCalled, _is_module)
def check_module(fact: BuiltinCalled, report: Report) -> None:
    site = fact.call.site
    # With a receiver it is the `__init__` of a class that inherits from the module.
    if isinstance(site.node, tree.Call) and fact.receiver is None:
        named = site.at(site.node.function)
        held = held_by(named.node, report.query.frame.scope)
        _report(MODULE, held if isinstance(held, External) else External(fact.name), named, report)


@RULE.on(ClassEvaluated)
def check_bases(fact: ClassEvaluated, report: Report) -> None:
    definition, api = fact.definition, report.query.api
    assert definition.origin is not None
    for argument in definition.node.bases:
        named = definition.origin.at(argument.value)
        name = imported_as(api, named) or ""
        base = next((b for b in definition.mro if isinstance(b, External) and b.name == name), None)
        if base is None:
            continue
        if _is_module(name, api):
            _report(MODULE_AS_BASE, base, named, report)
        elif (symbol := api.symbol(name)) and symbol.kind == "function" and symbol.overloads:
            _report(FUNCTION_AS_BASE, base, named, report)
