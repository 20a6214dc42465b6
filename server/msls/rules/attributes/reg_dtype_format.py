"""`dtype_format` does not give one `DataType` for each input and output.

Call it after all inputs and outputs are declared, once for each supported combination of types.
Attributes do not count. Each entry is a `DataType` member such as `DataType.F32_Default`, not a
dtype.

Bad:

    F32 = ops.DataType.F32_Default
    info = ops.CustomRegOp().input(0, "a").input(1, "b").output(0, "y").dtype_format(F32, F32)

Good:

    F32 = ops.DataType.F32_Default
    info = ops.CustomRegOp().input(0, "a").input(1, "b").output(0, "y").dtype_format(F32, F32, F32)

Fix: Moves the call after the declarations, which is safe. Adding or removing entries, where all
are the same, is unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, transform
from msls.fixes.statements import enclosing
from msls.interpreter.facts.custom_operators import CustomCreated, RegistrationExtended
from msls.interpreter.state.custom_operators import Step
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.common.registration import OPERATOR_MADE, step_site
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import INPUT, OUTPUT, listed
from msls.syntax import tree
from msls.text.language import Text, counted
from msls.values.objects import ListValue
from msls.values.plain import DType, scalar_kind

RULE = Rule(
    "MS202",
    "reg-dtype-format",
    __doc__,
    """`dtype_format` 没有为每个输入和输出各给出一个 `DataType`。

应在声明完所有输入和输出之后调用它，每种支持的类型组合调用一次。属性不计在内。
每一项都是 `DataType.F32_Default` 这样的 `DataType` 成员，而不是 dtype。

Fix: 把调用移到声明之后是安全的。在各项都相同时增删条目是不安全的修复。
""",
)

COUNT = Text(
    "`dtype_format` is given {given} but needs {need}, for the {inputs} and {outputs} declared "
    "before it",
    "`dtype_format` 给出了 {given} 项，但在它之前声明了 {inputs}和 {outputs}，需要 {need} 项",
)
NOT_A_DATA_TYPE = Text(
    "`dtype_format` takes `DataType` members, such as `DataType.F32_Default`",
    "`dtype_format` 的参数应是 `DataType` 的成员，如 `DataType.F32_Default`",
)
ABSENT = Text("the registration has no `dtype_format`", "注册信息中没有 `dtype_format`")
MOVE = Text("call `dtype_format` after the declarations", "把 `dtype_format` 移到声明之后")
MATCH = Text("give {need} entries", "改为 {need} 项")


@RULE.on(RegistrationExtended)
def check_step(fact: RegistrationExtended, report: Report) -> None:
    step, call = fact.step, fact.step.call
    if step.method != "dtype_format":
        return
    for position, value in enumerate(call.positional):
        if isinstance(value, (DType, ListValue)) or scalar_kind(value):
            report.fault(
                ALWAYS_RAISES, call.sites.get(position) or step_site(step), NOT_A_DATA_TYPE
            )
            return
    inputs, outputs = (
        sum(s.method == method for s in fact.earlier or ()) for method in ("input", "output")
    )
    given, need = len(call.positional), inputs + outputs
    if fact.earlier is not None and call.is_complete and given != need:
        message = COUNT.format(
            given=given, need=need, inputs=counted(inputs, INPUT), outputs=counted(outputs, OUTPUT)
        )
        fix = _move(step, given - need) or (_match(step, need) if outputs else None)
        report.fault(ALWAYS_RAISES, step_site(step), message, fixes=[fix])


def _move(step: Step, surplus: int) -> Fix | None:
    """Where the rest of the same chain declares just what is missing."""
    site = step.call.site
    node = site.node
    chain = [n for n in enclosing(site) if isinstance(n, tree.Call) and n.start == node.start]
    later = [
        link
        for link in chain
        if isinstance(link.function, tree.Attribute) and link.function.name in ("input", "output")
    ]
    if not later or len(later) != surplus or not isinstance(node, tree.Call):
        return None
    links = chain.index(node) - chain.index(later[0])
    return Fix(MOVE, transform(site.at(later[0]), "move_link_last", links), safe=True)


def _form_of(node: tree.Node) -> tuple[object, ...]:
    """Equal for expressions that differ only in layout."""
    own = (
        node.value
        if isinstance(node, tree.Constant)
        else getattr(node, "id", getattr(node, "name", None))
    )
    return (type(node), own, *map(_form_of, tree.children(node)))


def _match(step: Step, need: int) -> Fix | None:
    call = step.call
    sites = [
        call.sites[position] for position in range(len(call.positional)) if position in call.sites
    ]
    if len(sites) < len(call.positional) or len({_form_of(site.node) for site in sites}) != 1:
        return None
    if need > len(sites):
        change = arguments.insert_positional(
            call, len(sites), listed([sites[0].text] * (need - len(sites)))
        )
    else:
        change = arguments.remove_argument(call, *range(need, len(sites)))
    return Fix(MATCH.format(need=need), change)


@RULE.on(CustomCreated)
def check_registration(fact: CustomCreated, report: Report) -> None:
    info = fact.operator.reg_info
    if info and not info.of("dtype_format") and fact.operator.func_type in ("pyfunc", "aot"):
        site = step_site(Step("get_op_info", info.call))
        report.fault(ALWAYS_RAISES, site, ABSENT, [(fact.operator.call.site, OPERATOR_MADE)])
