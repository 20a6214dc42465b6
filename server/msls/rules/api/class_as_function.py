"""A Primitive or layer class is called with data, like a function.

`ops.Sigmoid` is a class: make an instance, and call that. From 2.5, a Primitive that has
attributes takes the tensor for one of them, and the fault shows only later.

Bad:

    print(ops.Sigmoid(Tensor([1.0])))

Good:

    print(ops.Sigmoid()(Tensor([1.0])))

Fix: Adds `()` where the class is named, if its constructor needs no arguments. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.behaviours import ALWAYS_RAISES, RAISES_ON_2_0_THEN_WRONG
from msls.rules.api._calls import is_used_as_function, may_be_taken_for_function
from msls.rules.api._shared import whose
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import Instance

RULE = Rule(
    "MS706",
    "class-as-function",
    __doc__,
    """把 Primitive 或层的类当成函数，直接传入了数据。

`ops.Sigmoid` 是类：应先创建实例，再调用该实例。从 2.5 起，带属性的 Primitive 会把张量当成属性，
错误要到之后才显现。

Fix: 构造函数不需要参数时，在类名之后补上 `()`。这是不安全的修复。
""",
)

MESSAGE = Text(
    "`{api}` is a class: make an instance first, as in `{api}()(x)`",
    "`{api}` 是类：请先创建实例，如 `{api}()(x)`",
)
NAMED = Text("the class is named here, without `()`", "此处写的是类本身，缺少 `()`")
INSTANTIATE = Text("add `()`", "补上 `()`")


@RULE.on(BuiltinCalled, whose(may_be_taken_for_function))
def check(fact: BuiltinCalled, report: Report) -> None:
    if not fact.call.positional or not is_used_as_function(fact, report):
        return
    symbol, call = report.query.api.symbol(fact.name), fact.call
    assert symbol is not None and isinstance(fact.receiver, Instance)
    named = fact.receiver.mro[0].origin
    if named and isinstance(named.node, tree.Alias):
        node = call.site.node
        is_direct = isinstance(node, tree.Call) and isinstance(node.function, tree.Name)
        named = call.site.at(node.function) if is_direct and isinstance(node, tree.Call) else None
    can_fix = named and not call.keywords and not any(p.required for p in symbol.parameters)
    fix = Fix(INSTANTIATE, surround(named, "", "()") if named and can_fix else None)
    is_silent = symbol.kind == "primitive" and len(call.positional) <= len(symbol.parameters)
    behaviour = RAISES_ON_2_0_THEN_WRONG if is_silent else ALWAYS_RAISES
    message = MESSAGE.format(api=short_name(fact.name))
    report.fault(behaviour, call.site, message, [(named, NAMED)], [fix])
