"""A registration is built but does not reach its operator.

`reg_info` takes what `get_op_info()` returns, not the `CustomRegOp` itself. MindSpore 2.0 ignores
the unfinished builder, as every release does in `custom_info_register`; the kernel then misses its
attributes. The same happens if the registration is never passed at all.

Bad:

    F32 = ops.DataType.F32_Default
    reg = ops.CustomRegOp().input(0, "x").output(0, "y").attr("shift", "required", "int", value=1)
    reg = reg.dtype_format(F32, F32).target("CPU")
    op = ops.Custom("./shift.so:Shift", lambda s: s, ms.float32, "aot", reg_info=reg)
    print(op(Tensor([1.0, 2.0, 3.0])))

Good:

    F32 = ops.DataType.F32_Default
    reg = ops.CustomRegOp().input(0, "x").output(0, "y").attr("shift", "required", "int", value=1)
    reg = reg.dtype_format(F32, F32).target("CPU")
    op = ops.Custom("./shift.so:Shift", lambda s: s, ms.float32, "aot", reg_info=reg.get_op_info())
    print(op(Tensor([1.0, 2.0, 3.0])))

Fix: Calls `get_op_info()`, or passes the registration. Both are unsafe, as the operator may have
worked without it.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix
from msls.fixes.statements import scope_at
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.custom_operators import CustomCreated
from msls.interpreter.state.custom_operators import REG_OP, RegInfo
from msls.knowledge import behaviours
from msls.knowledge.effects import Behaviour
from msls.rules.common.registration import is_compiled_kernel
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import Instance

RULE = Rule(
    "MS204",
    "reg-unfinished",
    __doc__,
    """构造了注册信息，但它没有传到算子。

`reg_info` 需要的是 `get_op_info()` 的返回值，而不是 `CustomRegOp` 本身。MindSpore 2.0
会忽略未完成的构造器，
各版本的 `custom_info_register` 也会忽略它，于是内核拿不到属性。完全没有传入注册信息时也是如此。

Fix: 调用 `get_op_info()`，或传入注册信息。算子没有它也可能正常工作，因此都是不安全的修复。
""",
)

BUILDER = Text(
    "this is the `CustomRegOp` builder; the registration is what `.get_op_info()` returns",
    "这是 `CustomRegOp` 构造器；注册信息是 `.get_op_info()` 的返回值",
)
NEVER_PASSED = Text(
    "the registration `{name}` is never used, and this operator has no `reg_info`",
    "注册信息 `{name}` 从未被使用，而这个算子没有 `reg_info`",
)
BUILT = Text("it is built here", "它在此处构造")
FINISH = Text("call `.get_op_info()`", "调用 `.get_op_info()`")
PASS = Text("pass `reg_info={name}`", "传入 `reg_info={name}`")


def _check_finished(
    call: Call, place: int | str | None, behaviour: Behaviour, report: Report
) -> None:
    if place is None:
        return
    value = call.positional[place] if isinstance(place, int) else call.keywords[place]
    if isinstance(value, Instance) and value.is_a(REG_OP):
        site = call.sites.get(place)
        fix = Fix(FINISH, site and with_suffix(site, ".get_op_info()"))
        report.fault(behaviour, site or call.site, BUILDER, fixes=[fix])


@RULE.on(BuiltinCalled, ["mindspore.ops.custom_info_register"])
def check_decorator(fact: BuiltinCalled, report: Report) -> None:
    for position in range(len(fact.call.positional)):
        _check_finished(fact.call, position, behaviours.ALWAYS_WRONG, report)


def _is_never_read(name: str, seen_from: Site) -> bool:
    index, scope = seen_from.source.index, scope_at(seen_from)
    home = scope if scope.is_local(name) else index.top
    is_member = isinstance(home.node, tree.ClassDef) and index.attribute_reads(name)
    return len(home.bindings.get(name, ())) == 1 and not (index.references(name, home) or is_member)


@RULE.on(CustomCreated)
def check_operator(fact: CustomCreated, report: Report) -> None:
    operator = fact.operator
    call = operator.call
    _check_finished(
        call, call.place(*operator.place("reg_info")), behaviours.UNFINISHED_REG_INFO, report
    )
    if operator.registrations or not is_compiled_kernel(operator):
        return
    frame = report.query.frame
    variables: dict[str, Value] = {**frame.module.attributes, **frame.scope.attributes}
    unused = [
        (name, value)
        for name, value in variables.items()
        if isinstance(value, RegInfo) and _is_never_read(name, call.site)
    ]
    if len(unused) == 1:
        name, info = unused[0]
        fix = Fix(
            PASS.format(name=name), arguments.set_argument(call, *operator.place("reg_info"), name)
        )
        report.fault(
            behaviours.ALWAYS_WRONG,
            call.site,
            NEVER_PASSED.format(name=name),
            [(info.call.site, BUILT)],
            [fix],
        )
