"""A backward function does not return a tuple.

Graph mode needs a tuple even for one gradient, and refuses a list. `(dx)` is no tuple; `(dx,)`
is. PyNative accepts a bare Tensor or a list. Returning nothing fails in both modes.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Damped(nn.Cell):
        def construct(self, x):
            return x + 1

        def bprop(self, x, out, dout):
            return dout * 0.25

    print(ms.grad(Damped())(Tensor([1.0])))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Damped(nn.Cell):
        def construct(self, x):
            return x + 1

        def bprop(self, x, out, dout):
            return (dout * 0.25,)

    print(ms.grad(Damped())(Tensor([1.0])))

Fix: Returns a tuple, which is safe. Adding a missing `return` is unsafe.
"""

from __future__ import annotations

from msls.fixes.expressions import list_as_tuple, returned_in_tuple
from msls.fixes.fix import Fix, surround
from msls.fixes.statements import add_after
from msls.interpreter.facts.gradients import BackwardEvaluated
from msls.knowledge import behaviours
from msls.rules.common.gradients import is_bare
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import listed
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.text.language import Text
from msls.values.objects import ListValue
from msls.values.plain import is_none

RULE = Rule(
    "MS103",
    "bprop-return-form",
    __doc__,
    """反向函数没有返回元组。

图模式下即使只有一个梯度也必须返回元组，列表也不行。`(dx)` 不是元组，`(dx,)` 才是。
PyNative 模式接受单个 Tensor 或列表。没有返回值在两种模式下都会报错。

Fix: 改为返回元组，这是安全的。补上缺失的 `return` 是不安全的修复。
""",
)

BARE = Text(
    "`{name}` must return a tuple, even for one gradient",
    "即使只有一个梯度，`{name}` 也必须返回元组",
)
LIST = Text("`{name}` must return a tuple, not a list", "`{name}` 必须返回元组，而不是列表")
NOTHING = Text(
    "`{name}` returns nothing; it must return a tuple with one gradient for each input",
    "`{name}` 没有返回值；它必须返回一个元组，每个输入对应一个梯度",
)
RETURN_TUPLE = Text("return a tuple", "返回元组")
ADD_RETURN = Text("return the gradients", "返回梯度")


@RULE.on(BackwardEvaluated)
def check(fact: BackwardEvaluated, report: Report) -> None:
    function = fact.backward.function
    if fact.returns and all(is_none(returned.value) for returned in fact.returns):
        site = fact.returns[0].site or function.header
        message = NOTHING.format(name=function.name)
        report.fault(behaviours.ALWAYS_RAISES, site, message, fixes=[_add_return(fact)])
        return
    for returned in fact.returns:
        if returned.site is None:
            continue
        if is_bare(returned):
            message, change = BARE, returned_in_tuple(returned.site)
        elif isinstance(returned.value, ListValue):
            message, change = LIST, list_as_tuple(returned.site)
        else:
            continue
        fix = Fix(RETURN_TUPLE, change, safe=True)
        message = message.format(name=function.name)
        report.fault(behaviours.BPROP_RETURNS_NO_TUPLE, returned.site, message, fixes=[fix])


def _add_return(fact: BackwardEvaluated) -> Fix | None:
    """Where the last statements compute the gradients, one for each input."""
    function = fact.backward.function
    count = len(fact.backward.names) - 2
    if count < 1 or not function.body:
        return None
    last = function.site.at(function.body[-1])
    if isinstance(last.node, tree.Evaluate) and not isinstance(last.node.value, tree.Constant):
        is_tuple = isinstance(last.node.value, tree.Display)
        around = ("return ", "") if is_tuple else ("return (", ",)")
        return Fix(ADD_RETURN, surround(last, *around)) if is_tuple or count == 1 else None
    assigned = [
        t.id for s in function.body[-count:] for t in targets_of(s) if isinstance(t, tree.Name)
    ]
    if len(set(assigned)) != count:
        return None
    return Fix(ADD_RETURN, add_after(last, f"return ({listed(assigned)}{',' * (count == 1)})"))
