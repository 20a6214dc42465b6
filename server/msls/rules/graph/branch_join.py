"""The branches of a condition on a tensor give values that a graph cannot join.

Both branches are compiled, and must give one dtype and one structure: no Tensor against a Python
number or a tuple. A Tensor against None, as from a missing `return`, fails on MindSpore 2.0 and
under STRICT. Shapes may differ. A condition on a Python value, `x.ndim` or a static shape is
decided while compiling, and needs no join.

Bad:

    @ms.jit
    def hinge(error):
        if error.sum() > 1:
            penalty = error.sum() - 1
        else:
            penalty = 0
        return error + penalty

    print(hinge(Tensor([1.0, 2.0])))

Good:

    @ms.jit
    def hinge(error):
        if error.sum() > 1:
            penalty = error.sum() - 1
        else:
            penalty = Tensor(0, ms.float32)
        return error + penalty

    print(hinge(Tensor([1.0, 2.0])))

Fix: Makes a number a Tensor of the other branch's dtype, or casts either tensor. All are unsafe.
"""

from __future__ import annotations

from itertools import combinations

from msls.interpreter.facts.graph import BranchesJoined
from msls.interpreter.facts.python import FunctionCompiled
from msls.rules.graph._joining import Clash, clash_of, joinable
from msls.rules.graph._parsing import is_read_after
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.base import Site

RULE = Rule(
    "MS308",
    "branch-join",
    __doc__,
    """以张量为条件的各个分支给出了图无法合并的值。

两个分支都会被编译，它们的 dtype 和结构必须一致：不能一边是 Tensor，另一边是 Python 数字或元组。
一边是 Tensor、另一边是 None（如漏写 `return`）在 MindSpore 2.0 上和 STRICT 级别下会报错。
形状可以不同。
以 Python 值、`x.ndim` 或静态形状为条件时，编译期就能确定分支，无需合并。

Fix: 把数字改为与另一分支 dtype 相同的 Tensor，或转换其中一个张量。都是不安全的修复。
""",
)

VARIABLE = Text(
    "`{name}` is {first} on one branch of this tensor condition and {second} on the other",
    "在这个张量条件的两个分支上，`{name}` 分别是{first}和{second}",
)
RESULT = Text(
    "this tensor condition gives {first} on one branch and {second} on the other",
    "这个张量条件的两个分支分别给出{first}和{second}",
)
GIVES = Text("this gives {kind}", "此处给出{kind}")

_MAX_RETURNS = 16


def _report(
    clash: Clash,
    test: Site,
    message: Text,
    sites: list[Site | None],
    report: Report,
    name: str = "",
) -> None:
    kinds = [clash.describe(value) for value in clash[:2]]
    related: list[Note] = [(site, GIVES.format(kind=kind)) for site, kind in zip(sites, kinds)]
    message = message.format(name=name, first=kinds[0], second=kinds[1])
    report.fault(clash.behaviour, test, message, related, joinable(clash, report))


@RULE.on(BranchesJoined)
def check_values(fact: BranchesJoined, report: Report) -> None:
    clash, function = clash_of(fact.first, fact.second, report), report.query.frame.function
    if clash is None or function is None:
        return
    origins = [clash.first.origin, clash.second.origin]
    if fact.name is None:
        _report(clash, fact.test, RESULT, origins, report)
    elif is_read_after(function, fact.name, fact.whole.node.end):
        _report(clash, fact.test, VARIABLE, origins, report, fact.name)


@RULE.on(FunctionCompiled)
def check_returns(_: FunctionCompiled, report: Report) -> None:
    frame = report.query.frame
    # Where some other condition is not known, not all of these returns may be compiled.
    if not frame.run_time_tests or any(None in outcomes for outcomes in frame.decisions.values()):
        return
    for first, second in combinations(frame.returns[:_MAX_RETURNS], 2):
        if clash := clash_of(first.value, second.value, report):
            before = [
                t
                for t in frame.run_time_tests
                if first.site is None or t.node.start < first.site.node.start
            ]
            _report(
                clash,
                (before or frame.run_time_tests)[-1],
                RESULT,
                [first.site, second.site],
                report,
            )
            return
