"""The result of `max` or `min` is taken for a Tensor where it is a pair, or the reverse.

`x.max(1)` gives the values on 2.0 and in compiled code. In PyNative from 2.5 it gives the values
with their indices. `x.max(axis=1)` gives the values everywhere. `ops.max` always gives a pair,
which is a plain tuple with no `.values`.

Bad:

    x = Tensor([[1.0, 2.0], [4.0, 3.0]])
    print(ops.max(x, 1).shape)

Good:

    x = Tensor([[1.0, 2.0], [4.0, 3.0]])
    print(ops.max(x, 1)[0].shape)

Fix: Names the axis, or takes one of the pair. Only naming the axis of a call whose result has no
other use is safe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, MaybeChange, combine, replace, surround
from msls.fixes.statements import enclosing
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.python import AttributeMissing
from msls.interpreter.state.results import Extremes
from msls.knowledge.api.symbols import TENSOR
from msls.knowledge.behaviours import (
    ALWAYS_RAISES,
    PAIR_USED_AS_TENSOR,
    TENSOR_USED_AS_PAIR,
)
from msls.knowledge.traits import traits_of
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.plain import as_int

RULE = Rule(
    "MS723",
    "max-pair",
    __doc__,
    """`max` 或 `min` 的结果是二元组却被当成 Tensor，或者相反。

`x.max(1)` 在 2.0 上以及被编译的代码中只返回最大值；从 2.5 起，在 PyNative 模式下返回最大值
及其索引。`x.max(axis=1)` 始终只返回最大值。
`ops.max` 总是返回二元组，它是普通的元组，没有 `.values`。

Fix: 写明 `axis`，或取出二元组中的一项。只有在结果别无他用时写明 `axis`，才是安全的修复。
""",
)

IS_PAIR = Text(
    "`{api}` gives a tuple of values and indices here, which has no `{name}`",
    "`{api}` 在此处返回由值和索引组成的元组，它没有 `{name}`",
)
IS_NO_PAIR = Text(
    "`{api}` gives only the values, so this takes rows of them, not values and indices",
    "`{api}` 只返回值，因此这里取到的是其中的行，而不是值和索引",
)
USED = Text("it is used as a Tensor here", "在此处被当成 Tensor 使用")

_FIELDS = ("values", "indices")


@RULE.on(AttributeMissing)
def check_pair(fact: AttributeMissing, report: Report) -> None:
    pair = fact.owner
    if not isinstance(pair, Extremes) or not isinstance(fact.site.node, tree.Attribute):
        return
    call, is_method = pair.call, traits_of(pair.api).is_method
    message = IS_PAIR.format(api=short_name(pair.api), name=fact.name)
    axis = call.site_of(1) if is_method and len(call.values) == 2 else None
    is_only_use = fact.site.node.value is call.site.node
    if fact.name in _FIELDS:
        index = f"[{_FIELDS.index(fact.name)}]"
        fix = Fix(WRITE.format(text=index), _as_subscript(fact.site, fact.site.node, index))
        report.fault(ALWAYS_RAISES, fact.site, message, fixes=[fix])
    elif axis is not None:
        fix = Fix(WRITE.format(text=f"axis={axis.text}"), surround(axis, "axis=", ""), is_only_use)
        report.fault(PAIR_USED_AS_TENSOR, call.site, message, [(fact.site, USED)], [fix])
    else:
        is_new = is_method and len(call.positional) > 1
        fix = Fix(WRITE.format(text="[0]"), surround(call.site, "", "[0]"))
        if is_new and (keep := call.site_of(2)) and (axis := call.site_of(1)):
            change = combine(surround(axis, "axis=", ""), surround(keep, "keepdims=", ""))
            fix = Fix(WRITE.format(text=f"axis={axis.text}"), change, is_only_use)
        behaviour = PAIR_USED_AS_TENSOR if is_new else ALWAYS_RAISES
        report.fault(behaviour, call.site, message, [(fact.site, USED)], [fix])


def _as_subscript(site: Site, node: tree.Attribute, index: str) -> MaybeChange:
    if node.end - node.value.end == len(f".{node.name}"):
        return replace(site.at(tree.Node(node.value.end, node.end)), index)
    return replace(site, f"({site.at(node.value).text}){index}")


@RULE.on(BuiltinCalled, [f"{TENSOR}.max", f"{TENSOR}.min"])
def check_values(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if as_int(call.get(0)) is None:
        return
    if len(call.values) > 1 or not call.is_written or not report.may_happen(TENSOR_USED_AS_PAIR):
        return
    *_, parent, _ = [None, None, *enclosing(call.site)]
    message = IS_NO_PAIR.format(api=short_name(fact.name))
    if isinstance(parent, tree.Subscript) and parent.value is call.site.node:
        index = parent.index.value if isinstance(parent.index, tree.Constant) else None
        axis, node = call.site_of(0), call.site.node
        if index in (0, 1) and axis is not None and isinstance(node, tree.Call):
            right = f"{'arg' if index else ''}{traits_of(fact.name).short_name}(axis={axis.text})"
            start = last_name(call.site.at(node.function)).node.start
            is_plain = isinstance(node.function, tree.Attribute) and parent.start == node.start
            change = (
                replace(call.site.at(tree.Node(start, parent.end)), right) if is_plain else None
            )
            fix = Fix(WRITE.format(text=right), change)
            report.fault(TENSOR_USED_AS_PAIR, call.site.at(parent), message, fixes=[fix])
    elif isinstance(parent, tree.Assign) and isinstance(parent.targets[0], tree.Display):
        report.fault(TENSOR_USED_AS_PAIR, call.site, message)
