"""A compiled recursion or loop has no way to end.

Recursion compiles if some path returns without recursing. Otherwise MindSpore says that no branch
can be evaluated, or that the call depth is exceeded; raising `max_call_depth` does not help.
A method cannot recurse on a tensor condition, though a module-level function can. On MindSpore 2.0
compiling any recursive method takes for ever.

Bad:

    @ms.jit
    def settle(n):
        if n > 0:
            return settle(n - 1) + 1
        return settle(n + 1)

    print(settle(Tensor(2, ms.int32)))

Good:

    @ms.jit
    def settle(n):
        if n > 0:
            return settle(n - 1) + 1
        return n

    print(settle(Tensor(2, ms.int32)))
"""

from __future__ import annotations

from collections.abc import Hashable

from msls.interpreter.facts.python import FunctionCompiled, RecursionCut
from msls.knowledge import behaviours
from msls.rules.common.variables import held_by
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Unknown
from msls.values.objects import Instance, Scope

RULE = Rule(
    "MS314",
    "endless-recursion",
    __doc__,
    """被编译的递归或循环没有办法结束。

只要有一条路径不经递归就返回，递归就能编译。否则 MindSpore 会报告没有可求值的分支，或调用深度超限；
调大 `max_call_depth` 没有用。
方法不能以张量为条件递归，模块级函数则可以。在 MindSpore 2.0 上，任何递归方法的编译都无法结束。
""",
)

RECURSION = Text(
    "every path of `{name}` recurses, so it never ends", "`{name}` 的每条路径都会递归，永远不会结束"
)
METHOD = Text(
    "compiling the recursive method `{name}` does not finish; make it a module-level function",
    "递归方法 `{name}` 的编译无法结束；应改为模块级函数",
)
LOOP = Text("nothing ends this loop", "这个循环没有办法结束")


@RULE.on(RecursionCut)
def check_recursion(fact: RecursionCut, report: Report) -> None:
    frames = report.query.frames
    start = max(n for n, frame in enumerate(frames) if frame.function is fact.function)
    cycle = [frame for frame in frames[start:] if frame.function]
    # Another receiver may be of a class that does end.
    if len({id(frame.receiver) for frame in frames if frame.function is fact.function}) > 1:
        return
    calls = [*(frame.call_site for frame in cycle[1:]), fact.call.site]
    callees = {
        _callee(site.node, frame.scope)
        for site, frame in zip(calls, cycle)
        if site and isinstance(site.node, tree.Call)
    }
    if all(
        frame.function and _always_calls(frame.scope, frame.function.body, callees)
        for frame in cycle
    ):
        report.fault(
            behaviours.RAISES_IN_GRAPH, fact.call.site, RECURSION.format(name=fact.function.name)
        )

    elif isinstance(cycle[0].receiver, Instance) and cycle[0].run_time_tests:
        message = METHOD.format(name=fact.function.name)
        report.fault(behaviours.RAISES_IN_GRAPH, fact.call.site, message)


def _callee(call: tree.Call, scope: Scope) -> Hashable:
    """The same for two calls only if they surely call the same."""
    written = call.function
    if not isinstance(value := held_by(written, scope), Unknown):
        return value
    if isinstance(written, tree.Attribute):
        owner = held_by(written.value, scope)
        return call if isinstance(owner, Unknown) else (owner, written.name)
    return call


def _always_calls(scope: Scope, block: tree.Block, callees: set[Hashable]) -> bool:
    """Whether every path through the block makes one of the calls before it can leave."""
    for position, statement in enumerate(block):
        if isinstance(statement, tree.If):
            rest = block[position + 1 :]
            exits = any(
                isinstance(s, (tree.Return, tree.Raise)) for s in tree.walk_statements(statement)
            )
            ways = [
                (*branch, *rest) if exits else branch
                for branch in (statement.body, statement.otherwise)
            ]
            if (verdict := all(_always_calls(scope, way, callees) for way in ways)) or exits:
                return verdict
        elif isinstance(statement, (tree.Assign, tree.AugmentedAssign, tree.Evaluate, tree.Return)):
            if statement.value is not None and _surely_calls(scope, statement.value, callees):
                return True
            if isinstance(statement, tree.Return):
                return False
        else:
            return False
    return False


def _surely_calls(scope: Scope, node: tree.Node, callees: set[Hashable]) -> bool:
    if isinstance(node, tree.Conditional):
        return all(_surely_calls(scope, branch, callees) for branch in (node.then, node.otherwise))
    if isinstance(node, (tree.Boolean, tree.Lambda, tree.Comprehension)):
        return False
    is_one = isinstance(node, tree.Call) and _callee(node, scope) in callees
    return is_one or any(_surely_calls(scope, child, callees) for child in tree.children(node))


@RULE.on(FunctionCompiled)
def check_method(fact: FunctionCompiled, report: Report) -> None:
    frames = report.query.frames
    frame = frames[-1]
    if [each.function for each in frames].count(fact.function) < 2:
        return
    is_recursive = any(
        f.function is fact.function and f.receiver is frame.receiver for f in frames[:-1]
    )
    if is_recursive and isinstance(frame.receiver, Instance) and frame.call_site is not None:
        message = METHOD.format(name=fact.function.name)
        report.fault(
            behaviours.RAISES_IN_GRAPH_ON_2_0, frame.call_site, message, at_most=Severity.WARNING
        )


@RULE.on(FunctionCompiled)
def check_loops(fact: FunctionCompiled, report: Report) -> None:
    for loop in fact.function.index.of_kind(tree.While):
        if (
            loop in report.query.frame.executed
            and isinstance(loop.test, tree.Constant)
            and loop.test.value
        ):
            leaves = any(
                isinstance(s, (tree.Return, tree.Raise, tree.Broken))
                or (isinstance(s, tree.Keyword) and s.word == "break")
                for s in tree.walk_statements(loop)
            )
            if not leaves:
                report.fault(behaviours.RAISES_IN_GRAPH, fact.function.site.at(loop.test), LOOP)
