"""A variable is bound in only one branch, or only in a loop, and is read after it.

The compiler checks this while parsing, so it fails even if the branch is always taken or the loop
always runs. From MindSpore 2.5 it does not fail for a condition as plain as `self.flag`. Give the
variable a value before the branch or the loop.

Bad:

    @ms.jit
    def normalise(x):
        if x.sum() > 0:
            scaled = x / x.sum()
        return scaled

    print(normalise(Tensor([1.0, 3.0])))

Good:

    @ms.jit
    def normalise(x):
        scaled = x
        if x.sum() > 0:
            scaled = x / x.sum()
        return scaled

    print(normalise(Tensor([1.0, 3.0])))
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Optional

from msls.interpreter.facts.python import FunctionCompiled
from msls.knowledge import behaviours
from msls.rules.graph._parsing import may_be_decided_while_parsing, once_for_each_function
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex, targets_of
from msls.text.language import Text
from msls.values.objects import Function

RULE = Rule(
    "MS307",
    "maybe-undefined",
    __doc__,
    """变量只在某个分支或只在循环中赋值，却在其后被读取。

编译器在解析时就会检查这一点，因此即使该分支总会执行、循环总会运行，也会报错。
从 MindSpore 2.5 起，`self.flag` 这样简单的条件不会报错。应在分支或循环之前给变量赋值。
""",
)

BRANCH = Text(
    "`{name}` is bound in only one branch; give it a value before the `if`",
    "`{name}` 只在一个分支中赋值；应在 `if` 之前给它赋值",
)
LOOP = Text(
    "`{name}` is first bound in a loop; give it a value before the loop",
    "`{name}` 首次赋值在循环中；应在循环之前给它赋值",
)
HERE = Text("it is bound only in here", "它只在此处之内赋值")

# For each bound name, the statement that makes it doubtful, if any. None where no path goes on.
Bindings = Optional[dict[str, Optional[tree.Stmt]]]


class Doubt(NamedTuple):
    use: tree.Name
    cause: tree.Stmt


class Flow:
    """Follows which names are bound. `parsed` gives the branches of an `if` that are parsed.

    Where it gives None, only one of them is, and it is not known which.
    """

    def __init__(
        self, function: Function, parsed: Callable[[tree.If], list[tree.Block] | None]
    ) -> None:
        self._parsed = parsed
        self.doubts: dict[str, Doubt] = {}
        self._block(function.body, {parameter.name: None for parameter in function.node.parameters})

    def _block(self, block: tree.Block, bound: Bindings) -> Bindings:
        bound = None if bound is None else dict(bound)
        for statement in block:
            if bound is not None:
                bound = self._statement(statement, bound)
        return bound

    def _statement(self, node: tree.Stmt, bound: dict[str, tree.Stmt | None]) -> Bindings:
        if isinstance(node, tree.If):
            self._read(node.test, bound)
            return self._branches(node, bound)
        if isinstance(node, (tree.For, tree.While)):
            self._read(node.iterable if isinstance(node, tree.For) else node.test, bound)
            inside = {**bound, **dict.fromkeys(_stored(node))}
            self._block(node.body, inside)
            first_bound = (name for inner in tree.walk_statements(node) for name in _stored(inner))
            return {**dict.fromkeys(first_bound, node), **bound}
        if isinstance(node, (tree.Assign, tree.AugmentedAssign, tree.Evaluate, tree.Return)):
            for part in (node.value, getattr(node, "target", None)):
                self._read(part, bound)
        leaves = isinstance(node, tree.Keyword) and node.word in ("break", "continue")
        if leaves or isinstance(node, (tree.Return, tree.Raise)):
            return None
        names = (name for inner in tree.walk_statements(node) for name in _stored(inner))
        return {**bound, **dict.fromkeys(names)}

    def _branches(self, node: tree.If, bound: dict[str, tree.Stmt | None]) -> Bindings:
        parsed = self._parsed(node)
        if parsed is None:
            inside = (name for inner in tree.walk_statements(node) for name in _stored(inner))
            return {**bound, **dict.fromkeys(inside)}
        ends = [end for block in parsed if (end := self._block(block, bound)) is not None]
        if not ends:
            return None
        return {
            name: next((end.get(name, node) for end in ends if end.get(name, node)), None)
            for each in ends
            for name in each
        }

    def _read(self, node: tree.Node | None, bound: dict[str, tree.Stmt | None]) -> None:
        if isinstance(node, tree.Name):
            if (cause := bound.get(node.id)) is not None:
                self.doubts.setdefault(node.id, Doubt(node, cause))
        elif isinstance(node, tree.Comprehension):
            own = (
                n.id for c in node.clauses for n in tree.walk(c.target) if isinstance(n, tree.Name)
            )
            inside = {**bound, **dict.fromkeys(own)}
            for child in tree.children(node):
                self._read(child, inside)
        elif node is not None and not isinstance(node, (tree.Lambda, tree.FormattedString)):
            for child in tree.children(node):
                self._read(child, bound)


def _stored(node: tree.Node) -> list[str]:
    if isinstance(node, (tree.FunctionDef, tree.ClassDef)):
        return [node.name.id]
    if isinstance(node, tree.Broken):
        return list(node.binds)
    if isinstance(node, tree.Keyword):
        return list(node.names)
    return [target.id for target in targets_of(node) if isinstance(target, tree.Name)]


def _may_be_doubtful(name: str, index: ScopeIndex) -> bool:
    """A quick test that most variables fail: bound only in blocks, and read after one."""
    reads = index.references.get(name)
    for _, by, _ in index.bindings[name] if reads else ():
        block = by if isinstance(by, tree.For) else index.parent_of(by)
        if block is None:
            return False
        if reads and not isinstance(block, tree.Expr) and block.end <= reads[-1].start:
            return True
    return False


@once_for_each_function
def _doubts_with_every_branch(function: Function) -> dict[str, Doubt]:
    index = function.index
    has_blocks = index.of_kind(tree.If, tree.For, tree.While)
    if not has_blocks or not any(_may_be_doubtful(name, index) for name in index.bindings):
        return {}
    return Flow(function, lambda node: [node.body, node.otherwise]).doubts


@RULE.on(FunctionCompiled)
def check(fact: FunctionCompiled, report: Report) -> None:
    if not (with_every_branch := _doubts_with_every_branch(fact.function)):
        return
    function, frame = fact.function, report.query.frame

    def parsed(node: tree.If) -> list[tree.Block] | None:
        if not may_be_decided_while_parsing(node.test, function):
            return [node.body, node.otherwise]
        outcomes = frame.decisions.get(node)
        return (
            [node.body if True in outcomes else node.otherwise]
            if outcomes in ({True}, {False}) and outcomes
            else None
        )

    on_every_release = Flow(function, parsed).doubts
    for name, doubt in with_every_branch.items():
        # Where the local is not bound, the compiler takes a global of the same name.
        if name in function.module.slots:
            continue
        behaviour = (
            behaviours.RAISES_IN_GRAPH
            if name in on_every_release
            else behaviours.RAISES_IN_GRAPH_ON_2_0
        )
        use, cause = on_every_release.get(name, doubt)
        message = (BRANCH if isinstance(cause, tree.If) else LOOP).format(name=name)
        report.fault(behaviour, function.site.at(use), message, [(function.site.at(cause), HERE)])
