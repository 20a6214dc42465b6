"""A Tensor's method is called in a way that only older releases take.

`x.repeat(2, axis=1)` is now `x.repeat_interleave(2, dim=1)`, and `item` takes no index.
`x.repeat(2, 0)` no longer names axis 0: it tiles the last axis no times, and gives an empty tensor.

Bad:

    print(Tensor([[1.0, 2.0], [3.0, 4.0]]).item(2))

Good:

    print(Tensor([[1.0, 2.0], [3.0, 4.0]]).reshape(-1)[2])

Fix: Writes what gives the same result. It is safe where the call could only raise.
"""

from __future__ import annotations

from msls.fixes.expressions import is_literal
from msls.fixes.fix import Fix, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge import upgrades
from msls.knowledge.api.symbols import TENSOR
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._repeating import as_repeat_interleave
from msls.rules.wording import WRITE, last_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.plain import TupleValue, as_int, scalar_kind

RULE = Rule(
    "MS734",
    "old-call",
    __doc__,
    """Tensor 方法的这种调用方式只有旧版本才接受。

`x.repeat(2, axis=1)` 现在应写作 `x.repeat_interleave(2, dim=1)`，`item` 不再接受索引。
`x.repeat(2, 0)` 中的 0 不再表示轴，而是把最后一个轴平铺 0 次，得到空张量。

Fix: 改为结果相同的写法。原调用只会报错时，这是安全的修复。
""",
)

NO_AXIS = Text(
    "`repeat` tiles, and takes no `axis`; use `repeat_interleave`",
    "`repeat` 用于平铺，不接受 `axis`；请改用 `repeat_interleave`",
)
NO_TIMES = Text(
    "`repeat` tiles, so this {axis} is a count, not an axis; use `repeat_interleave`",
    "`repeat` 用于平铺，这里的 {axis} 是次数，而不是轴；请改用 `repeat_interleave`",
)
NO_INDEX = Text("`item` takes no index; use a subscript", "`item` 不接受索引；请改用下标")


@RULE.on(BuiltinCalled, [f"{TENSOR}.repeat"])
def check_repeat(fact: BuiltinCalled, report: Report) -> None:
    call, site = fact.call, fact.call.site
    if report.query.is_patched(TENSOR, "repeat"):
        return
    if "axis" in call.keywords:
        fix = as_repeat_interleave(site, safe=True) if "axis" in call.sites else None
        report.fault(upgrades.REPEAT_WITH_AXIS, site, NO_AXIS, fixes=[fix])
    elif (axis := _written_axis(call)) is not None and report.holds(upgrades.REPEAT_WITH_AXIS):
        report.forget_result()
        # With `--upgrade-from`, MS731 tells of each call whose meaning has changed.
        if not (report.query.upgrade_from or report.context.release_guarded):
            fixes = [as_repeat_interleave(site, safe=False)]
            severity = Severity.ERROR if axis else Severity.WARNING
            message = NO_TIMES.format(axis=axis)
            report.add(severity, site, message, fixes=fixes, depends_on_release=True)


def _written_axis(call: Call) -> int | None:
    """The second of two arguments, if it is written as a number that can be no count."""
    written = call.sites.get(1) if len(call.positional) == 2 else None
    number = as_int(call.positional[1]) if written and is_literal(written.node) else None
    return number if number is not None and number <= 0 else None


@RULE.on(BuiltinCalled, [f"{TENSOR}.item"])
def check_item(fact: BuiltinCalled, report: Report) -> None:
    call, node = fact.call, fact.call.site.node
    index, written = call.get(0, "index"), call.site_of(0, "index")
    if not (index and written and len(call.values) == 1 and isinstance(node, tree.Call)):
        return
    if report.query.is_patched(TENSOR, "item") or not isinstance(node.function, tree.Attribute):
        return
    fix, is_number = None, scalar_kind(index) == "int"
    if is_number or isinstance(index, TupleValue):
        text = f"{'.reshape(-1)' if is_number else ''}[{written.text}]"
        dot = last_name(call.site.at(node.function)).node.start - 1
        tail = call.site.at(tree.Node(dot, node.end))
        fix = Fix(WRITE.format(text=text), replace(tail, text), safe=True)
    report.fault(upgrades.ITEM_WITH_INDEX, call.site, NO_INDEX, fixes=[fix])
