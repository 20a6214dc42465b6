"""A method works in PyNative, but compiled code does not have it, or not in this form.

Compiled code has its own version of each Tensor method. `x.expand(2, 3)` and
`x.amax(axis=1, keepdims=True)` are among those that it refuses, and so is a Parameter's `set_data`.
The calls of each method's documented example were run both ways, by position and by keyword.

Bad:

    total = ms.Parameter(Tensor(0.0), name="total")

    @ms.jit
    def accumulate(x):
        total.set_data(total + x)
        return x

    print(accumulate(Tensor(2.0)))

Good:

    total = ms.Parameter(Tensor(0.0), name="total")

    @ms.jit
    def accumulate(x):
        ops.assign(total, total + x)
        return x

    print(accumulate(Tensor(2.0)))

Fix: Writes `ops.assign` for `set_data`, and `broadcast_to` for `expand`. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, replace, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.cells import is_parameter
from msls.knowledge.api.symbols import PARAMETER, TENSOR
from msls.knowledge.operator_support import NOT_COMPILED, behaviour_of, flaws_of, has_flaw
from msls.knowledge.slips import NOT_COMPILED_ON_PARAMETER
from msls.rules.common.call_forms import form_of
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.objects import content_of
from msls.values.plain import scalar_kind

RULE = Rule(
    "MS320",
    "not-compiled",
    __doc__,
    """某个方法在 PyNative 模式下可用，但被编译的代码不支持它，或不支持这种调用形式。

被编译的代码对每个 Tensor 方法另有实现。`x.expand(2, 3)`、`x.amax(axis=1, keepdims=True)` 以及
Parameter 的 `set_data` 都会被拒绝。每个方法文档示例中的调用都已按位置和按关键字在两种方式下运行过。

Fix: 把 `set_data` 改为 `ops.assign`，把 `expand` 改为 `broadcast_to`。这是不安全的修复。
""",
)

ABSENT = Text("compiled code does not support `{api}`", "被编译的代码不支持 `{api}`")
OTHER_FORM = Text(
    "compiled code does not take these arguments for `{api}`",
    "被编译的代码中，`{api}` 不接受这种形式的参数",
)
USE = Text("{claim}; use `{name}`", "{claim}；请改用 `{name}`")

_ASSIGNING = ("set_data", "assign_value")


@RULE.on(
    BuiltinCalled,
    [f"{owner}.{name}" for owner in (TENSOR, PARAMETER) for name in NOT_COMPILED_ON_PARAMETER],
)
def check_parameter(fact: BuiltinCalled, report: Report) -> None:
    call, name = fact.call, fact.name.rpartition(".")[2]
    if not report.context.may_be_compiled or not is_parameter(fact.receiver):
        return
    message = ABSENT.format(api=f"Parameter.{name}")
    if name in _ASSIGNING:
        message = USE.format(claim=message, name="ops.assign")
    fix = _assign(call, report) if name in _ASSIGNING else None
    report.fault(NOT_COMPILED_ON_PARAMETER[name], call.site, message, fixes=[fix])


def _assign(call: Call, report: Report) -> Fix | None:
    node, value = call.site.node, call.site_of(0)
    if not isinstance(node, tree.Call) or not isinstance(node.function, tree.Attribute):
        return None
    if value is None or len(node.arguments) != 1 or not tree.dotted_name(node.function):
        return None
    assign = report.spell(call.site, "mindspore.ops.assign")
    target = call.site.at(node.function.value).text
    named = replace(call.site.at(node.function), assign.text)
    change = combine(named, surround(value, f"{target}, ", ""), assign.import_change)
    return Fix(WRITE.format(text="ops.assign"), change)


@RULE.on(BuiltinCalled, lambda name, _: has_flaw(name, NOT_COMPILED))
def check_form(fact: BuiltinCalled, report: Report) -> None:
    name, call, query = fact.name, fact.call, report.query
    owner, _, method = name.rpartition(".")
    has_own_check = method in NOT_COMPILED_ON_PARAMETER and is_parameter(fact.receiver)
    if not report.context.may_be_compiled or has_own_check or query.is_patched(owner, method):
        return
    behaviour = behaviour_of(name, form_of(call), query.release.version, NOT_COMPILED)
    is_absent = any(NOT_COMPILED in flaws for flaws in flaws_of(name).values())
    message, fix = (ABSENT if is_absent else OTHER_FORM).format(api=short_name(name)), None
    if method == "expand":
        message, fix = USE.format(claim=message, name="broadcast_to"), _broadcast(call)
    report.fault(behaviour, call.site, message, fixes=[fix])


def _broadcast(call: Call) -> Fix | None:
    site, node = call.site, call.site.node
    if not isinstance(node, tree.Call) or not isinstance(node.function, tree.Attribute):
        return None
    if not call.positional or call.keywords or any(each.star for each in node.arguments):
        return None
    change = replace(last_name(site.at(node.function)), "broadcast_to")
    sizes = site.at(tree.Node(node.arguments[0].start, node.arguments[-1].end))
    if len(call.positional) > 1:
        change = combine(change, surround(sizes, "(", ")"))
    elif scalar_kind(call.positional[0]):
        change = combine(change, surround(sizes, "(", ",)"))
    elif content_of(call.positional[0]) is not call.positional[0]:
        return None
    return Fix(WRITE.format(text="broadcast_to"), change)
