"""A call of a Cell does not fit its `construct`.

Calling a Cell passes the arguments on to `construct`, which general type checkers do not see.

Bad:

    class Shift(nn.Cell):
        def construct(self, x, offset=0.0):
            return x + offset

    print(Shift()(Tensor([1.0]), ofset=2.0))

Good:

    class Shift(nn.Cell):
        def construct(self, x, offset=0.0):
            return x + offset

    print(Shift()(Tensor([1.0]), offset=2.0))

Fix: Corrects a keyword that is nearly a parameter's name. It is unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.cells import CellCalled
from msls.interpreter.state.cells import is_initialised_unseen
from msls.knowledge import behaviours
from msls.rules.cell._shared import is_built_in
from msls.rules.common.arguments import keyword_site
from msls.rules.common.instances import may_be_for_other_subclasses
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import listed
from msls.syntax import tree
from msls.text.language import Text, counted
from msls.text.spelling import close_names, is_opposite
from msls.values.arguments import Call
from msls.values.signatures import signature_of

RULE = Rule(
    "MS351",
    "construct-arguments",
    __doc__,
    """调用 Cell 时的参数与它的 `construct` 不匹配。

调用 Cell 会把参数转交给 `construct`，通用的类型检查器看不到这一点。

Fix: 把与某个参数名相近的关键字改正过来。这是不安全的修复。
""",
)

TOO_MANY = Text(
    "`{cell}.construct` takes at most {most}, but gets {given}",
    "`{cell}.construct` 最多接受 {most}，却收到了 {given} 个",
)
UNKNOWN_KEYWORD = Text(
    "`{cell}.construct` has no parameter `{name}`", "`{cell}.construct` 没有名为 `{name}` 的参数"
)
TWICE = Text("`{cell}.construct` gets `{name}` twice", "`{cell}.construct` 两次收到了 `{name}`")
MISSING = Text("`{cell}.construct` also needs `{names}`", "`{cell}.construct` 还需要 `{names}`")
DEFINED = Text("`construct` is defined here", "`construct` 定义于此")
RENAME = Text("write `{name}`", "改为 `{name}`")


@RULE.on(CellCalled)
def check(fact: CellCalled, report: Report) -> None:
    call = fact.call
    if is_built_in(fact.cell) or not call.is_written or is_initialised_unseen(fact.cell):
        return
    construct = signature_of(report.query.method_of(fact.cell, "construct"))
    if construct is None:
        return
    kinds, function, cell = tree.ParameterKind, construct.function, fact.cell.class_name
    fills_all = len(construct.bound) + len(call.positional) == len(function.node.parameters)
    if fills_all and not call.keywords and function.node.parameters[-1].kind is kinds.POSITIONAL:
        return
    named = [
        *construct.parameters,
        *(p for p in function.node.parameters if p.kind is kinds.KEYWORD),
    ]
    by_position = construct.names[: len(call.positional)]
    free = [p.name for p in named if p.name not in by_position and p.name not in call.keywords]
    takes_any_keyword = any(p.kind is kinds.DOUBLE_STAR for p in function.node.parameters)
    unknown = (
        [] if takes_any_keyword else [n for n in call.keywords if n not in (p.name for p in named)]
    )
    missing = [p.name for p in named if p.name in free and p.default is None]
    site, fix = call.site, None
    if len(call.positional) > len(construct.names) and not function.takes_any_number:
        most = counted(len(construct.names), Text("positional argument", "位置参数"))
        message = TOO_MANY.format(cell=cell, most=most, given=len(call.positional))
    elif unknown:
        message = UNKNOWN_KEYWORD.format(cell=cell, name=unknown[0])
        site = arguments.argument_at(call, unknown[0]) or site
        fix = _rename(call, unknown[0], free, missing)
    elif twice := [name for name in by_position if name in call.keywords]:
        message = TWICE.format(cell=cell, name=twice[0])
    elif missing and call.is_complete:
        message = MISSING.format(cell=cell, names=listed(missing))
    else:
        return
    # Defaults of `__init__` and of `construct` that don't go together are no fault of the code.
    is_open = report.context.assumed or may_be_for_other_subclasses(fact.cell, report)
    severity = Severity.INFORMATION if is_open else Severity.ERROR
    report.fault(
        behaviours.ALWAYS_RAISES, site, message, [(function.header, DEFINED)], [fix], severity
    )


def _rename(call: Call, keyword: str, free: list[str], missing: list[str]) -> Fix | None:
    """To a name that is spelt alike, or else to the only parameter that still needs a value."""
    only = [each for each in missing if len(missing) == 1 and not is_opposite(keyword, each)]
    near = close_names(keyword, free, 0.75) or only
    site = keyword_site(call, keyword)
    return Fix(RENAME.format(name=near[0]), replace(site, near[0])) if near else None
