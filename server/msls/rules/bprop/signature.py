"""A backward function's parameters don't match the operator's inputs.

MindSpore calls `bprop` with the inputs of `construct`, then the forward output, then one upstream
gradient, which is a tuple if there are several outputs. There is no `ctx`. The backward function
of an `ops.Custom` or a Primitive is called the same way. The names are free.

An input that has a default counts only if the call passes it, except in PyNative from
MindSpore 2.8, which fills the defaults in. `*args` and extra optional parameters work only in
PyNative.

Bad:

    class Product(nn.Cell):
        def construct(self, a, b):
            return a * b

        def bprop(self, a, b, dout):
            return dout * b, dout * a

    print(ms.grad(Product())(Tensor([1.0]), Tensor([3.0])))

Good:

    class Product(nn.Cell):
        def construct(self, a, b):
            return a * b

        def bprop(self, a, b, out, dout):
            return dout * b, dout * a

    print(ms.grad(Product())(Tensor([1.0]), Tensor([3.0])))

Fix: Rewrites the parameter list. It is safe where the names show what each parameter is for.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix
from msls.interpreter.facts.gradients import BackwardEvaluated, OperatorKind
from msls.interpreter.state.custom_operators import CUSTOM
from msls.knowledge import behaviours
from msls.rules.bprop._signature_fix import complete_signature
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import CALLED_HERE, INPUT, PARAMETER, listed
from msls.syntax import tree
from msls.text.language import Text, counted
from msls.values.base import Site
from msls.values.signatures import signature_of

RULE = Rule(
    "MS101",
    "bprop-signature",
    __doc__,
    """反向函数的参数与算子的输入不匹配。

MindSpore 调用 `bprop` 时依次传入 `construct` 的各个输入、正向输出和一个上游梯度（多输出时为元组），
没有 `ctx`。`ops.Custom` 和 Primitive 的反向函数也按此方式调用。参数名可以任意取。

带默认值的输入只有在调用时实际传入才算数；但从 MindSpore 2.8 起，PyNative 模式会补上默认值。
`*args` 和额外的可选参数只在 PyNative 模式下可用。

Fix: 重写参数列表。能从参数名看出各参数用途时，此修复是安全的。
""",
)

MISMATCH = Text(
    "`{name}` has {have} but is called with {need}: {inputs}, then `out`, then one `dout`",
    "`{name}` 有 {have}，但调用时会传入 {need} 个：{inputs}，然后是 `out`，最后是一个 `dout`",
)
NAMED_INPUTS = Text("{count} ({names})", "{count}（{names}）")
FORWARD_TAKES = Text("`{name}` takes {count}", "`{name}` 接受 {count}")
INHERITED = Text("the inherited `bprop` is defined here", "继承的 `bprop` 定义于此")
OPTIONAL = Text(
    "`{name}` must have exactly {need} parameters, with no `*args` and no optional extras",
    "`{name}` 必须恰好有 {need} 个参数，不能有 `*args` 或额外的可选参数",
)
LISTS_DEFAULT = Text(
    "`bprop` lists `{input}`, but gets only the arguments that the call really passes",
    "`bprop` 列出了 `{input}`，但它只会收到调用时实际传入的参数",
)
OMITS_DEFAULT = Text(
    "`bprop` leaves out `{input}`, but gets its default too",
    "`bprop` 没有列出 `{input}`，但它也会收到该参数的默认值",
)
FACTORY = Text(
    "`{name}` returns the backward function; pass its result",
    "`{name}` 返回反向函数；应传入它的返回值",
)
CALL_FACTORY = Text("call `{name}`", "调用 `{name}`")
PASS_DEFAULTS = Text("pass `{input}` in the call", "在调用处传入 `{input}`")


@RULE.on(BackwardEvaluated)
def check(fact: BackwardEvaluated, report: Report) -> None:
    backward, forward = fact.backward, fact.forward
    if _check_factory(fact, report) or fact.inputs is None:
        return
    passed = len(fact.inputs)
    declared = len(forward.names) if forward else passed
    listed_inputs = len(backward.names) - 2
    fewest = forward.required if forward and fact.call is None else passed
    if backward.function.takes_any_number or backward.required < len(backward.names):
        if any(backward.accepts(count + 2) for count in (fewest, passed, declared)):
            _check_optional(fact, report, passed, exact=fewest <= listed_inputs <= passed)
            return
    elif fewest <= listed_inputs <= max(passed, declared):
        if fact.call is not None and passed < declared:
            _check_defaults(fact, report, passed, listed_inputs)
        return
    if not _may_leave_out_attributes(fact, listed_inputs):
        _report_mismatch(fact, report, passed)


def _may_leave_out_attributes(fact: BackwardEvaluated, listed_inputs: int) -> bool:
    operator = CUSTOM.of(fact.owner)
    info = operator and operator.reg_info
    return bool(info and info.of("attr") and listed_inputs == len(info.of("input")))


def _report_mismatch(fact: BackwardEvaluated, report: Report, passed: int) -> None:
    backward, operator = fact.backward, CUSTOM.of(fact.owner)
    forward = fact.forward or signature_of(operator and operator.get("func"))
    names = forward.names[:passed] if forward and len(forward.names) >= passed else []
    inputs = counted(passed, INPUT)
    message = MISMATCH.format(
        name=backward.function.name,
        have=counted(len(backward.names), PARAMETER),
        need=passed + 2,
        inputs=NAMED_INPUTS.format(count=inputs, names=listed(names)) if names else inputs,
    )
    site = backward.function.header
    related: list[Note] = [(fact.call.site if fact.call else None, CALLED_HERE)]
    if forward and names:
        takes = FORWARD_TAKES.format(name=forward.function.name, count=inputs)
        related = [(forward.function.header, takes)]
    if forward and _overrides_only_construct(fact):
        report.fault(
            behaviours.ALWAYS_RAISES, forward.function.header, message, [(site, INHERITED)]
        )
        return
    fix = complete_signature(backward, names, passed)
    report.fault(behaviours.ALWAYS_RAISES, site, message, related, [fix])


def _overrides_only_construct(fact: BackwardEvaluated) -> bool:
    """Then `bprop` may be right for the class that defines it, and is not the one to change."""
    mro = fact.owner.mro
    owners = [signature.function.owner for signature in (fact.forward, fact.backward) if signature]
    places = [mro.index(owner) for owner in owners if owner is not None and owner in mro]
    return fact.kind is OperatorKind.CELL and len(places) == 2 and places[0] < places[1]


def _check_optional(fact: BackwardEvaluated, report: Report, passed: int, exact: bool) -> None:
    function = fact.backward.function
    if exact and not function.takes_any_number:
        return
    behaviour = (
        behaviours.CELL_BPROP_WITH_OPTIONAL_PARAMETERS
        if fact.kind is OperatorKind.CELL
        else behaviours.CUSTOM_BPROP_WITH_OPTIONAL_PARAMETERS
    )
    report.fault(behaviour, function.header, OPTIONAL.format(name=function.name, need=passed + 2))


def _check_defaults(
    fact: BackwardEvaluated, report: Report, passed: int, listed_inputs: int
) -> None:
    assert fact.forward is not None and fact.call is not None
    site, related = fact.backward.function.header, [(fact.call.site, CALLED_HERE)]
    left_out = fact.forward.parameters[passed:]
    if listed_inputs == passed:
        message = OMITS_DEFAULT.format(input=left_out[0].name)
        report.fault(behaviours.BPROP_OMITS_DEFAULT_NOT_PASSED, site, message, related)
        return
    defaults = [parameter.default for parameter in left_out[: listed_inputs - passed]]
    texts = [
        fact.forward.function.site.at(d).text for d in defaults if isinstance(d, tree.Constant)
    ]
    change = arguments.insert_positional(fact.call, passed, listed(texts))
    fix = Fix(
        PASS_DEFAULTS.format(input=left_out[0].name),
        change if len(texts) == len(defaults) else None,
    )
    message = LISTS_DEFAULT.format(input=left_out[0].name)
    report.fault(behaviours.BPROP_LISTS_DEFAULT_NOT_PASSED, site, message, related, [fix])


def _check_factory(fact: BackwardEvaluated, report: Report) -> bool:
    operator = CUSTOM.of(fact.owner)
    returns_function = fact.returns and all(signature_of(r.value) for r in fact.returns)
    site: Site | None = operator.call.site_of(*operator.place("bprop")) if operator else None
    if site is None or not returns_function or len(fact.backward.names) > 2:
        return False
    name = fact.backward.function.name
    change = None if fact.backward.required else with_suffix(site, "()")
    fix = Fix(CALL_FACTORY.format(name=name), change, safe=True)
    report.fault(behaviours.ALWAYS_RAISES, site, FACTORY.format(name=name), fixes=[fix])
    return True
