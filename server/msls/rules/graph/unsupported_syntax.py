"""Compiled code uses Python syntax that graph mode refuses.

No release compiles `try`, `match`, `del`, `import`, `class`, `nonlocal`, sets, `:=`, the `else` of
a loop, or a comprehension with two `for` clauses. MindSpore 2.0 also refuses annotated assignments,
chained comparisons, dict comprehensions and `*rest`.

From 2.5 a branch that a plain `self.flag` switches off is not parsed, and may hold anything. So may
`__init__` and a `constexpr` function.

Bad:

    @ms.jit
    def batchify(x):
        return x.expand_dims(0) if x.ndim in {1, 3} else x

    print(batchify(ops.ones((2,))))

Good:

    @ms.jit
    def batchify(x):
        return x.expand_dims(0) if x.ndim in (1, 3) else x

    print(batchify(ops.ones((2,))))

Fix: Uses a tuple for a set that is only searched, drops an annotation, splits a chained comparison
of plain names, gives `:=` a line of its own, or puts the `else` of a loop that has no `break` after
it. Moving an import to the top, and keeping only the body of a `try`, are unsafe.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from msls.fixes.fix import Fix, combine, insert, replace, transform
from msls.fixes.statements import (
    enclosing,
    move_after,
    starts_its_line,
    statement_at,
    transform_statement,
)
from msls.interpreter.facts.context import FrameView
from msls.interpreter.facts.python import FunctionCompiled
from msls.knowledge import behaviours
from msls.knowledge.effects import Behaviour
from msls.rules.finding import Severity
from msls.rules.graph._parsing import may_be_decided_while_parsing, once_for_each_function
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.syntax.bindings import FileIndex, ScopeIndex
from msls.text.language import Text
from msls.text.lines import line_end, line_start, newline_at
from msls.values.base import Site
from msls.values.objects import Function

RULE = Rule(
    "MS303",
    "unsupported-syntax",
    __doc__,
    """被编译的代码使用了图模式不接受的 Python 语法。

所有版本都不能编译 `try`、`match`、`del`、`import`、`class`、`nonlocal`、集合、`:=`、
循环的 `else`，以及带两个 `for` 的推导式。
MindSpore 2.0 还不接受带注解的赋值、连续比较、字典推导式和 `*rest`。

从 2.5 起，被简单的 `self.flag` 关闭的分支不会被解析，其中可以使用任何语法。
`__init__` 和 `constexpr` 函数也是如此。

Fix: 把只用于查找的集合改为元组、去掉注解、拆开由简单名字构成的连续比较、把 `:=` 单独写成一行，
或把没有 `break` 的循环的 `else` 放到循环之后。把 import 移到文件开头、只保留 `try` 的主体，
则是不安全的修复。
""",
)

MESSAGE = Text("{what} cannot be compiled", "{what}无法被编译")
STATEMENT = Text("a `{word}` statement", "`{word}` 语句")
IMPORT = Text("an `import` statement", "`import` 语句")
SET = Text("a set", "集合")
WALRUS = Text("`:=`", "`:=` ")
LOOP_ELSE = Text("the `else` of a loop", "循环的 `else` ")
TWO_FORS = Text("a comprehension with two `for` clauses", "带两个 `for` 的推导式")
ANNOTATION = Text("an annotated assignment", "带注解的赋值")
CHAIN = Text("a chained comparison", "连续比较")
DICT = Text("a dict comprehension", "字典推导式")
STAR = Text("`*` in a tuple, a list or a target", "元组、列表或赋值目标中的 `*` ")
USE_TUPLE = Text("use a tuple", "改用元组")
DROP_ANNOTATION = Text("remove the annotation", "去掉注解")
SPLIT = Text("join the comparisons with `and`", "用 `and` 连接各个比较")
MOVE = Text("move the import to the top of the file", "把 import 移到文件开头")
HOIST = Text("assign it on a line of its own", "单独用一行来赋值")
AFTER_LOOP = Text("put the `else` block after the loop", "把 `else` 的内容放到循环之后")
NO_HANDLERS = Text("keep only what is tried", "只保留 `try` 的主体")

_EVALUATED_ONCE = (tree.If, tree.Assign, tree.Return, tree.Evaluate)
# These evaluate all of their parts.
_EAGER = (tree.Binary, tree.Unary, tree.Call, tree.Argument, tree.Attribute, tree.Subscript)
_WORDS = {tree.Try: "try", tree.Match: "match", tree.Delete: "del", tree.ClassDef: "class"}
# The kinds of node that `_refused` knows.
_SUSPECTS: tuple[type[tree.Node], ...] = (
    *_WORDS,
    *(tree.Import, tree.ImportFrom, tree.Keyword, tree.Assign, tree.For, tree.While),
    *(tree.Walrus, tree.Display, tree.Comprehension, tree.Compare, tree.Starred),
)


class Refused(NamedTuple):
    node: tree.Node
    what: Text
    behaviour: Behaviour = behaviours.RAISES_IN_GRAPH


@RULE.on(FunctionCompiled)
def check(fact: FunctionCompiled, report: Report) -> None:
    function = fact.function
    for node, what, behaviour in _refused_in_function(function):
        site = function.site.at(node)
        is_parsed = _is_parsed(site, function, report.query.frame)
        if is_parsed is False:
            behaviour = (
                behaviours.RAISES_IN_GRAPH_ON_2_0
                if behaviour is behaviours.RAISES_IN_GRAPH
                else behaviour
            )
        is_sure = is_parsed is not None or report.holds(behaviours.RAISES_IN_GRAPH_ON_2_0)
        header = site.at(
            tree.Node(node.start, min(node.end, line_end(site.source.text, node.start)))
        )
        message = MESSAGE.format(what=what)
        report.fault(
            behaviour,
            header,
            message,
            fixes=[_fix(site)],
            at_most=Severity.ERROR if is_sure else Severity.WARNING,
        )


@once_for_each_function
def _refused_in_function(function: Function) -> list[Refused]:
    return list(_refused_in(function.index, function.module.source.index))


def _refused_in(scope: ScopeIndex, index: FileIndex) -> Iterator[Refused]:
    for node in scope.of_kind(*_SUSPECTS):
        yield from (refused for refused in _refused(node) if _is_looked_at(node, scope))
    for nested in scope.definitions:
        if not isinstance(nested, tree.ClassDef) and _is_looked_at(nested, scope):
            yield from _refused_in(index.scope(nested), index)


def _is_looked_at(node: tree.Node, scope: ScopeIndex) -> bool:
    """Text for messages, annotations, defaults and what is refused as a whole are not."""
    holders = list(scope.ancestors(node))
    return not any(
        isinstance(outer, (tree.Raise, tree.FormattedString, tree.ClassDef))
        or inner is getattr(outer, "annotation", None)
        or any(inner is parameter.default for parameter in getattr(outer, "parameters", ()))
        for inner, outer in zip([node, *holders], holders)
    )


def _refused(node: tree.Node) -> Iterator[Refused]:
    if type(node) in _WORDS:
        yield Refused(node, STATEMENT.format(word=_WORDS[type(node)]))
    elif isinstance(node, (tree.Import, tree.ImportFrom)):
        yield Refused(node, IMPORT)
    elif isinstance(node, tree.Keyword) and node.word == "nonlocal":
        yield Refused(node, STATEMENT.format(word=node.word))
    elif isinstance(node, tree.Walrus):
        yield Refused(node, WALRUS)
    elif isinstance(node, (tree.For, tree.While)) and node.otherwise:
        yield Refused(node, LOOP_ELSE)
    elif isinstance(node, (tree.Display, tree.Comprehension)) and node.kind == "set":
        yield Refused(node, SET)
    elif isinstance(node, tree.Comprehension) and len(node.clauses) > 1:
        yield Refused(node, TWO_FORS)
    elif isinstance(node, tree.Comprehension) and node.kind == "dict":
        yield Refused(node, DICT, behaviours.RAISES_IN_GRAPH_BEFORE_2_2)
    elif isinstance(node, tree.Compare) and len(node.operators) > 1:
        yield Refused(node, CHAIN, behaviours.RAISES_IN_GRAPH_BEFORE_2_2)
    elif isinstance(node, tree.Assign) and node.annotation is not None:
        yield Refused(node, ANNOTATION, behaviours.RAISES_IN_GRAPH_ON_2_0)
    elif isinstance(node, tree.Starred):
        yield Refused(node, STAR, behaviours.RAISES_IN_GRAPH_BEFORE_2_4)


def _is_parsed(site: Site, function: Function, frame: FrameView) -> bool | None:
    """Whether releases that skip some branches parse this place. None if that depends."""
    path = enclosing(site)
    path = path[path.index(function.node) + 1 :] if function.node in path else []
    verdict: bool | None = True
    for outer, inner in zip([function.node, *path], path):
        if not isinstance(inner, tree.Stmt):
            break
        if isinstance(outer, tree.If) and may_be_decided_while_parsing(outer.test, function):
            if inner not in frame.executed:
                return False
            verdict = None if frame.decisions.get(outer) == {None} else verdict
        elif inner not in frame.executed and (
            outer is function.node or _follows_skipped_exit(outer, frame)
        ):
            return False
        if isinstance(inner, tree.FunctionDef):
            break
    return verdict


def _follows_skipped_exit(outer: tree.Node, frame: FrameView) -> bool:
    """Whether the block was entered, but left before the statement in question."""
    return any(child in frame.executed for child in tree.children(outer)) and not isinstance(
        outer, tree.If
    )


def _fix(site: Site) -> Fix | None:
    node = site.node
    if isinstance(node, tree.Display):
        parent = enclosing(site)[-2]
        is_searched = isinstance(parent, tree.Compare) and parent.operators in (
            ("in",),
            ("not in",),
        )
        return Fix(USE_TUPLE, transform(site, "as_tuple") if is_searched else None, safe=True)
    if isinstance(node, tree.Assign) and node.annotation is not None and node.value is not None:
        return Fix(DROP_ANNOTATION, transform_statement(site, "drop_annotation"), safe=True)
    if isinstance(node, tree.Compare):
        return _split_chain(site, node)
    if isinstance(node, (tree.Import, tree.ImportFrom)):
        return _move_import(site)
    if isinstance(node, tree.Walrus):
        return _hoist(site, node)
    if isinstance(node, tree.Try):
        return _without_handlers(site, node)
    if isinstance(node, (tree.For, tree.While)):
        breaks = (each for top in node.body for each in tree.walk_statements(top))
        if not any(isinstance(each, tree.Keyword) and each.word == "break" for each in breaks):
            return Fix(AFTER_LOOP, transform_statement(site, "else_after_loop"), safe=True)
    return None


def _hoist(site: Site, node: tree.Walrus) -> Fix | None:
    """Only what its statement evaluates once, and before anything that could see the difference."""
    statement = statement_at(site)
    if statement is None or not isinstance(statement.node, _EVALUATED_ONCE):
        return None
    path = enclosing(site)
    holders = path[path.index(statement.node) + 1 :]
    if holders[0] in getattr(statement.node, "targets", ()):
        return None
    for outer, inner in zip(holders, holders[1:]):
        always = {tree.Boolean: 1, tree.Compare: 2}.get(type(outer), 0)
        if not isinstance(outer, _EAGER) and inner not in list(tree.children(outer))[:always]:
            return None
    name = site.at(node.target).text
    for earlier in (each for each in tree.walk(holders[0]) if each.end <= node.start):
        if isinstance(earlier, (tree.Call, tree.Walrus)) or site.at(earlier).text == name:
            return None
    if statement.text.startswith("elif") or "\n" in site.text or not starts_its_line(statement):
        return None
    text, start, end = site.source.text, node.start, node.end
    # The parentheses of a call belong to the call.
    if text[start - 1] + text[end : end + 1] == "()" and not isinstance(path[-2], tree.Argument):
        start, end = start - 1, end + 1
    spaced = " " * text[start - 1].isalnum() + name + " " * text[end : end + 1].isalnum()
    line = site.text.replace(":=", "=", 1)
    at = line_start(text, statement.node.start)
    added = insert(site.source, at, text[at : statement.node.start] + line + newline_at(text, at))
    # A call that is moved ahead may change what was read before it.
    has_call = any(isinstance(each, tree.Call) for each in tree.walk(node))
    is_safe = not has_call or not any(each.end <= node.start for each in tree.walk(holders[0]))
    return Fix(HOIST, combine(added, replace(site.at(tree.Node(start, end)), spaced)), is_safe)


def _without_handlers(site: Site, node: tree.Try) -> Fix | None:
    """A `finally` would no longer run after a `return`."""
    parts = (each for top in (*node.body, *node.otherwise) for each in tree.walk_statements(top))
    if node.cleanup and any(isinstance(each, (tree.Return, tree.Keyword)) for each in parts):
        return None
    return Fix(NO_HANDLERS, transform_statement(site, "without_handlers"))


def _split_chain(site: Site, node: tree.Compare) -> Fix | None:
    """What is in the middle is then evaluated twice, so it must have no effect."""
    middles = (inner for middle in node.operands[1:-1] for inner in tree.walk(middle))
    if any(isinstance(n, (tree.Call, tree.Walrus, tree.Yield, tree.Opaque)) for n in middles):
        return None
    parent = enclosing(site)[-2]
    binds_tighter = isinstance(parent, tree.Unary) and parent.end == node.end
    return Fix(SPLIT, transform(site, "split_comparison", int(binds_tighter)), safe=True)


def _move_import(site: Site) -> Fix | None:
    imports = [
        s
        for s in site.source.module.body
        if isinstance(s, (tree.Import, tree.ImportFrom)) and s.end < site.node.start
    ]
    may_be_missing = any(isinstance(node, tree.Try) for node in enclosing(site))
    if not imports or may_be_missing:
        return None
    return Fix(MOVE, move_after(site, site.at(imports[-1])))
