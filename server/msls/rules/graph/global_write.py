"""Compiled code assigns a global variable.

It compiles, but the new value does not reach the module, nor the next call. Keep such state in a
Parameter.

Bad:

    calls = 0

    @ms.jit
    def counted(x):
        global calls
        calls = calls + 1
        return x * calls

    assert [counted(Tensor([1.0])).asnumpy()[0] for _ in range(2)] == [1, 2]

Good:

    calls = ms.Parameter(Tensor(0.0), requires_grad=False)

    @ms.jit
    def counted(x):
        ops.assign_add(calls, Tensor(1.0))
        return x * calls

    assert [counted(Tensor([1.0])).asnumpy()[0] for _ in range(2)] == [1, 2]
"""

from __future__ import annotations

from msls.interpreter.facts.python import GlobalRebound
from msls.knowledge import behaviours
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text

RULE = Rule(
    "MS311",
    "global-write",
    __doc__,
    """被编译的代码给全局变量赋值。

它能通过编译，但新的值不会写回模块，下一次调用也看不到。这类状态应保存在 Parameter 中。
""",
)

MESSAGE = Text(
    "a graph's write to the global `{name}` is lost; use a Parameter",
    "图对全局变量 `{name}` 的写入会丢失；应使用 Parameter",
)


@RULE.on(GlobalRebound)
def check(fact: GlobalRebound, report: Report) -> None:
    report.fault(behaviours.WRONG_IN_GRAPH, fact.target, MESSAGE.format(name=fact.target.text))
