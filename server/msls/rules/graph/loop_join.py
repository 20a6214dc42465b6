"""A variable changes its dtype, or keeps growing, in a loop whose condition is a tensor.

Such a loop is compiled once for all its rounds. Start the variable with the type that it will
have, write into a buffer of fixed size, or loop a constant number of times.

Bad:

    @ms.jit
    def total_until(x):
        total = 0
        while x.sum() < 9:
            total = total + x.sum()
            x = x * 2
        return total

    print(total_until(Tensor([1.0, 2.0])))

Good:

    @ms.jit
    def total_until(x):
        total = Tensor(0, ms.float32)
        while x.sum() < 9:
            total = total + x.sum()
            x = x * 2
        return total

    print(total_until(Tensor([1.0, 2.0])))

Fix: Makes a starting number a Tensor, or casts either tensor. All are unsafe.
"""

from __future__ import annotations

from msls.interpreter.facts.graph import LoopRepeated
from msls.knowledge import behaviours
from msls.rules.graph._joining import clash_of, joinable
from msls.rules.graph._parsing import is_read_after
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.dimensions import describe, product
from msls.values.tensors import Tensor

RULE = Rule(
    "MS309",
    "loop-join",
    __doc__,
    """在以张量为条件的循环中，变量的 dtype 发生了变化，或变量不断变大。

这样的循环只编译一次，供所有轮次使用。应让变量的初值就是它之后的类型、写入固定大小的缓冲区，
或让循环次数为常量。

Fix: 把作为初值的数字改为 Tensor，或转换其中一个张量。都是不安全的修复。
""",
)

CHANGES = Text(
    "`{name}` is {first} before this loop on a tensor, and {second} after one round",
    "在这个以张量为条件的循环之前 `{name}` 是{first}，一轮之后却是{second}",
)
GROWS = Text(
    "`{name}` grows in each round of this loop on a tensor: {shapes}",
    "在这个以张量为条件的循环中，`{name}` 每一轮都在变大：{shapes}",
)
STARTS = Text("it starts here", "它的初值在此处")


@RULE.on(LoopRepeated)
def check(fact: LoopRepeated, report: Report) -> None:
    function, loop = report.query.frame.function, fact.whole.node
    if function is None or not any(
        is_read_after(function, fact.name, at) for at in (loop.start, loop.start + 1, loop.end)
    ):
        return
    before, once, _ = fact.values
    shapes = [value.shape for value in fact.values if isinstance(value, Tensor) and value.shape]
    sizes = [size for size in map(product, shapes) if isinstance(size, int)]
    if clash := clash_of(before, once, report):
        message = CHANGES.format(
            name=fact.name, first=clash.describe(clash.first), second=clash.describe(clash.second)
        )
        report.fault(
            clash.behaviour,
            fact.test,
            message,
            [(before.origin, STARTS)],
            joinable(clash, report),
        )
    elif len(sizes) == 3 and sizes[0] < sizes[1] < sizes[2]:
        message = GROWS.format(name=fact.name, shapes=" → ".join(map(describe, shapes)))
        report.fault(behaviours.RAISES_IN_GRAPH, fact.test, message)
