"""Compiled code draws a random number or reads the clock with Python.

`np.random`, `random` and `time` run once, while the graph is compiled, and every call then sees
that one value. Pass the value in, or use MindSpore's own random operators.

Bad:

    @ms.jit
    def jitter(x):
        return x + Tensor(np.random.randn(1), ms.float32)

    assert jitter(Tensor([0.0])) != jitter(Tensor([0.0]))

Good:

    @ms.jit
    def jitter(x):
        return x + ops.standard_normal((1,))

    assert jitter(Tensor([0.0])) != jitter(Tensor([0.0]))

Fix: Draws what `np.random.randn` or `rand` did with an operator. It is unsafe, as NumPy's seed no
longer decides the numbers.
"""

from __future__ import annotations

from msls.fixes.statements import enclosing
from msls.interpreter.facts.graph import LibraryCalled
from msls.knowledge import behaviours
from msls.rules.graph._numpy_fixes import drawn_in_the_graph
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text

RULE = Rule(
    "MS312",
    "frozen-value",
    __doc__,
    """被编译的代码用 Python 生成随机数或读取时钟。

`np.random`、`random` 和 `time` 只在编译图时运行一次，之后每次调用看到的都是那一个值。
应把该值作为参数传入，或使用 MindSpore 自己的随机算子。

Fix: 把 `np.random.randn` 或 `rand` 改为用算子生成。NumPy 的种子将不再起作用，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "`{name}` runs once, while compiling, and every call gets that value",
    "`{name}` 只在编译时运行一次，之后每次调用得到的都是那个值",
)

_CLOCKS = ("time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "process_time")
_NOT_DRAWS = (
    "seed",
    "default_rng",
    "RandomState",
    "Random",
    "get_state",
    "set_state",
    "getstate",
    "setstate",
)


@RULE.on(LibraryCalled)
def check(fact: LibraryCalled, report: Report) -> None:
    module, _, function = fact.name.rpartition(".")
    is_random = module in ("random", "numpy.random") and function not in _NOT_DRAWS
    is_clock = (module == "time" and function in _CLOCKS) or fact.name == "datetime.datetime.now"
    if is_random or is_clock:
        is_operand = any(isinstance(node, tree.Binary) for node in enclosing(fact.call.site)[-2:-1])
        behaviour = (
            behaviours.RANDOM_NUMBER_AS_OPERAND
            if is_random and is_operand
            else behaviours.WRONG_IN_GRAPH
        )
        fix = drawn_in_the_graph(report, fact.name, fact.call.site)
        report.fault(behaviour, fact.call.site, MESSAGE.format(name=fact.name), fixes=[fix])
