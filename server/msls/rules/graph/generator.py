"""Compiled code calls a generator function.

No release compiles `yield`. Return a tuple or a list instead. Generator expressions do compile.

Bad:

    def powers(x):
        yield x
        yield x * x

    @ms.jit
    def polynomial(x):
        total = x * 0
        for term in powers(x):
            total = total + term
        return total

    print(polynomial(Tensor([2.0])))

Good:

    def powers(x):
        return (x, x * x)

    @ms.jit
    def polynomial(x):
        total = x * 0
        for term in powers(x):
            total = total + term
        return total

    print(polynomial(Tensor([2.0])))

Fix: Returns a tuple where the function does nothing but yield. It is unsafe, as other callers
may need an iterator.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.fixes.statements import transform_statement
from msls.interpreter.facts.python import GeneratorCalled
from msls.knowledge import behaviours
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import CALLED_HERE
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import Function

RULE = Rule(
    "MS304",
    "generator",
    __doc__,
    """被编译的代码调用了生成器函数。

所有版本都不能编译 `yield`。应改为返回元组或列表。生成器表达式是可以编译的。

Fix: 函数中只有 yield 语句时改为返回元组。其他调用方可能需要迭代器，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "`{name}` is a generator, and `yield` cannot be compiled",
    "`{name}` 是生成器，而 `yield` 无法被编译",
)
RETURN = Text("return a tuple", "返回元组")


@RULE.on(GeneratorCalled)
def check(fact: GeneratorCalled, report: Report) -> None:
    function = fact.function
    first = next(iter(function.index.of_kind(tree.Yield)), None)
    if first is None:
        return
    # An unconditional `yield` is surely parsed.
    is_sure = not any(
        isinstance(s, (tree.If, tree.Return)) and s.start < first.start for s in function.body
    )
    report.fault(
        behaviours.RAISES_IN_GRAPH,
        function.site.at(first),
        MESSAGE.format(name=function.name),
        [(fact.call.site, CALLED_HERE)],
        [_return_tuple(function)],
        Severity.ERROR if is_sure else Severity.WARNING,
    )


def _return_tuple(function: Function) -> Fix | None:
    body, site = function.body, function.site
    yields = [
        s.value for s in body if isinstance(s, tree.Evaluate) and isinstance(s.value, tree.Yield)
    ]
    values = [each for each in yields if each.value and not isinstance(each.value, tree.Display)]
    whole = site.at(tree.Node(body[0].start, body[-1].end))
    if len(values) < len(body) or any(each.delegates for each in yields):
        return None
    return Fix(RETURN, transform_statement(whole, "return_what_is_yielded"))
