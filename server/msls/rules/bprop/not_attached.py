"""A backward function is written but MindSpore never uses it.

An `ops.Custom` has no gradient unless it is given one with `bprop=`. A Cell's backward method must
be named `bprop`; `backward` is ignored. Calling `cell.construct(x)` instead of `cell(x)` skips
`bprop` too. The last two raise nothing: the automatic gradient is used instead.

Bad:

    def triple(x):
        return x * 3

    def triple_backward(x, out, dout):
        return (dout * 3,)

    op = ops.Custom(triple, lambda s: s, lambda t: t, "pyfunc")
    print(ms.grad(lambda x: op(x))(Tensor([1.0])))

Good:

    def triple(x):
        return x * 3

    def triple_backward(x, out, dout):
        return (dout * 3,)

    op = ops.Custom(triple, lambda s: s, lambda t: t, "pyfunc", bprop=triple_backward)
    print(ms.grad(lambda x: op(x))(Tensor([1.0])))

Fix: Attaches the function, renames the method or calls the cell. All are unsafe, as they change
the gradients or pick a function by its name.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, replace
from msls.fixes.statements import enclosing
from msls.interpreter.facts.cells import ConstructCalledDirectly
from msls.interpreter.facts.custom_operators import CustomCreated
from msls.interpreter.facts.gradients import BackwardMissing, Differentiated, GradientBlocked
from msls.interpreter.facts.python import ClassEvaluated, ModuleEvaluated
from msls.interpreter.state.custom_operators import CUSTOM, CustomOperator
from msls.knowledge import behaviours
from msls.knowledge.api import CELL
from msls.rules.bprop._shared import has_backward_form
from msls.rules.common.gradients import GRADIENT_TAKEN
from msls.rules.common.naming_conventions import names_backward_of, names_upstream_gradient
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import Bound, Function, Instance, derives_from
from msls.values.plain import as_str
from msls.values.signatures import Signature, signature_of

RULE = Rule(
    "MS107",
    "bprop-not-attached",
    __doc__,
    """写了反向函数，但 MindSpore 不会用到它。

`ops.Custom` 只有通过 `bprop=` 传入反向函数才有梯度。Cell 的反向方法必须叫 `bprop`，`backward`
会被忽略。
用 `cell.construct(x)` 代替 `cell(x)` 也会跳过 `bprop`。后两种情况不会报错，而是改用自动求导的结果。

Fix: 通过 `bprop=` 传入该函数、重命名方法，或改为直接调用 Cell。它们会改变梯度，或依据名字挑选函数，
因此都是不安全的修复。
""",
)

NO_GRADIENT = Text(
    "a gradient has to flow through this `ops.Custom`, which has no `bprop`",
    "梯度需要经过这个 `ops.Custom`，但它没有 `bprop`",
)
UNUSED = Text(
    "`{name}` is never attached: the operator needs `bprop={name}`, and calls it with "
    "`(*inputs, out, dout)`",
    "`{name}` 从未被挂到算子上：算子需要 `bprop={name}`，并会以 `(*inputs, out, dout)` 调用它",
)
BACKWARD_METHOD = Text(
    "MindSpore never calls `backward`; a Cell's own gradient is named `bprop`",
    "MindSpore 不会调用 `backward`；Cell 的自定义反向方法应命名为 `bprop`",
)
DIRECT = Text(
    "using `construct` directly skips the `bprop` of `{cell}`; use the cell itself",
    "直接使用 `construct` 会跳过 `{cell}` 的 `bprop`；应使用 Cell 本身",
)
OPERATOR_MADE = Text("the operator is made here", "算子在此处创建")
ATTACH = Text("pass `bprop={name}`", "传入 `bprop={name}`")
RENAME = Text("rename it to `bprop`", "重命名为 `bprop`")
USE_CELL = Text("remove `.construct`", "去掉 `.construct`")


def _is_unused(function: Function) -> bool:
    index = function.module.source.index
    exports = (each.by for each in index.top.bindings.get("__all__", ()))
    is_exported = any(
        isinstance(node, tree.Constant) and node.value == function.name
        for statement in exports
        for node in tree.walk(statement)
    )
    return not (is_exported or index.references(function.name))


def _candidate(operator: CustomOperator, report: Report, is_needed: bool) -> Function | None:
    """An unused function of the operator's file that is named, or formed, like its backward.

    Where a gradient `is_needed`, it only serves the fix, and less will do.
    """
    module = report.query.modules.get(operator.call.site.source.path)
    forward = operator.get("func")
    name = (
        forward.name
        if isinstance(forward, Function)
        else (as_str(forward) or "").rpartition(":")[2]
    )
    unused = [
        value
        for value in (module.slots.values() if module else ())
        if isinstance(value, Function)
        and value.module is module
        and isinstance(value.node, tree.FunctionDef)
        and len(value.positional) > 1
        and _is_unused(value)
    ]
    named = [f for f in unused if names_backward_of(f.name, name)]
    # With several operators, the form does not say whose it is.
    is_only_one = is_needed or len(report.memory) == 1
    inputs = len(forward.positional) if isinstance(forward, Function) and is_only_one else 0
    formed = [f for f in unused if has_backward_form(Signature(f, ()), inputs)]
    likely = [f for f in unused if is_needed and names_upstream_gradient(f.positional[-1].name)]
    return next((found[0] for found in (named, formed, likely) if len(found) == 1), None)


def _attach(operator: CustomOperator, backward: Function | None, at_top_level: bool) -> Fix | None:
    if backward is None or (at_top_level and backward.node.start > operator.call.site.node.start):
        return None
    change = arguments.set_argument(operator.call, *operator.place("bprop"), backward.name)
    return Fix(ATTACH.format(name=backward.name), change)


def _is_at_top_level(site: Site) -> bool:
    return not any(isinstance(node, tree.FunctionDef) for node in enclosing(site))


@RULE.on(GradientBlocked)
def check_gradient_path(fact: GradientBlocked, report: Report) -> None:
    cause = fact.cause
    operator = CUSTOM.of(cause.owner) if isinstance(cause, BackwardMissing) else None
    if operator is None or not isinstance(cause, BackwardMissing):
        return
    behaviour = (
        behaviours.ALWAYS_RAISES
        if cause.needs_gradient
        else behaviours.NO_BPROP_OFF_THE_GRADIENT_PATH
    )
    site = operator.call.site
    fix = _attach(operator, _candidate(operator, report, is_needed=True), _is_at_top_level(site))
    if report.holds(behaviour):
        report.memory[site] = None
    report.fault(behaviour, site, NO_GRADIENT, [(fact.request, GRADIENT_TAKEN)], [fix])


@RULE.on(CustomCreated)
def remember_operator(fact: CustomCreated, report: Report) -> None:
    if fact.operator.get("bprop") is None:
        report.memory.setdefault(fact.operator.call.site, fact.operator)


@RULE.on(ModuleEvaluated)
def check_unused_functions(_: ModuleEvaluated, report: Report) -> None:
    for site, operator in report.memory.items():
        if operator is not None and (backward := _candidate(operator, report, is_needed=False)):
            fix = _attach(operator, backward, _is_at_top_level(site))
            message = UNUSED.format(name=backward.name)
            report.fault(
                behaviours.ALWAYS_WRONG, backward.header, message, [(site, OPERATOR_MADE)], [fix]
            )


@RULE.on(ClassEvaluated)
def check_backward_method(fact: ClassEvaluated, report: Report) -> None:
    definition = fact.definition
    mro = (definition, *definition.mro)
    method = signature_of(definition.slots.get("backward"))
    if method is None or not derives_from(mro, CELL) or report.query.class_attribute(mro, "bprop"):
        return
    function = method.function
    forward = signature_of(report.query.class_attribute(mro, "construct"))
    takes_gradient = any(map(names_upstream_gradient, method.names)) or (
        forward and has_backward_form(Signature(function, (definition,)), len(forward.names) - 1)
    )
    is_called = function.module.source.index.attribute_reads("backward")
    if takes_gradient and not is_called and isinstance(function.node, tree.FunctionDef):
        fix = Fix(RENAME, replace(function.site.at(function.node.name), "bprop"))
        report.fault(behaviours.ALWAYS_WRONG, function.header, BACKWARD_METHOD, fixes=[fix])


def _report_direct(cell: Value, site: Site | None, report: Report) -> None:
    if not isinstance(cell, Instance) or site is None or not isinstance(site.node, tree.Attribute):
        return
    if report.query.class_attribute(cell.mro, "bprop") and report.query.frame.receiver is not cell:
        fix = Fix(USE_CELL, replace(site, site.at(site.node.value).text))
        report.fault(
            behaviours.ALWAYS_WRONG, site, DIRECT.format(cell=cell.class_name), fixes=[fix]
        )


@RULE.on(ConstructCalledDirectly)
def check_direct_call(fact: ConstructCalledDirectly, report: Report) -> None:
    if report.context.gradient:
        _report_direct(fact.cell, fact.site, report)


@RULE.on(Differentiated)
def check_differentiated_method(fact: Differentiated, report: Report) -> None:
    function, signature = fact.request.function, signature_of(fact.request.function)
    if isinstance(function, Bound) and signature and signature.function.name == "construct":
        _report_direct(function.receiver, fact.request.call.site_of(0, "fn"), report)
