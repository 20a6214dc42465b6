"""Changes that add, move or nest statements, in the file's own indentation and line ends."""

from __future__ import annotations

from bisect import bisect_right

from msls.fixes.fix import Change, MaybeChange, combine, replace, transform
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex
from msls.syntax.splitter import Line, code_end
from msls.text.lines import indentation_at, line_end
from msls.values.base import Site

_DEFINITIONS = (tree.FunctionDef, tree.ClassDef, tree.Lambda)


def _line_at(site: Site, offset: int) -> Line:
    lines = site.source.module.lines
    return lines[bisect_right([line.start for line in lines], offset) - 1]


def _start(statement: Site) -> int:
    """With its decorators."""
    decorators = getattr(statement.node, "decorators", ())
    return _line_at(statement, decorators[0].start).code if decorators else statement.node.start


def starts_its_line(statement: Site) -> bool:
    return _line_at(statement, statement.node.start).code == statement.node.start


def has_own_lines(statement: Site) -> bool:
    """False in `a; b` and in `if a: b`."""
    text, end = statement.source.text, statement.node.end
    rest = text[end : code_end(text, _line_at(statement, end - 1))]
    return starts_its_line(statement) and rest.strip() in ("", ";")


def transform_statement(
    statement: Site, name: str, *arguments: str, with_comment: bool = False
) -> MaybeChange:
    if any(isinstance(node, tree.Broken) for node in tree.walk(statement.node)):
        return None
    end = statement.node.end
    span = tree.Node(
        _start(statement), line_end(statement.source.text, end) if with_comment else end
    )
    return transform(statement.at(span), name, *arguments, form="statements")


def add_before(statement: Site, line: str) -> MaybeChange:
    name = "add_line_before" if starts_its_line(statement) else "add_inline_before"
    return transform_statement(statement, name, line)


def add_after(statement: Site, line: str) -> MaybeChange:
    if has_own_lines(statement):
        return transform_statement(statement, "add_line_after", line, with_comment=True)
    return transform_statement(statement, "add_inline_after", line)


def is_docstring(statement: tree.Node) -> bool:
    return isinstance(statement, tree.Evaluate) and isinstance(statement.value, tree.Constant)


def add_at_top_of(function: Site, line: str) -> MaybeChange:
    assert isinstance(function.node, tree.FunctionDef)
    first = function.node.body[0]
    return (add_after if is_docstring(first) else add_before)(function.at(first), line)


def add_decorator(definition: Site, decorator: str) -> Change:
    node = definition.node
    assert isinstance(node, tree.ClassDef)
    header = definition.at(tree.Node(node.start, node.name.end))
    return transform(header, "add_decorator", decorator, form="class header")


def move_after(statement: Site, target: Site) -> MaybeChange:
    """A simple statement goes with its comment. `pass` is left if it was all of its block."""
    text, node = statement.source.text, statement.node
    takes_comment = has_own_lines(statement) and has_own_lines(target)
    start, end = node.start, line_end(text, node.end) if takes_comment else node.end
    added = add_after(target, text[start:end])
    fields = vars(enclosing(statement)[-2]).values()
    block = next(field for field in fields if type(field) is tuple and node in field)
    if len(block) == 1:
        return combine(added, replace(statement.at(tree.Node(start, end)), "pass"))
    line, place = _line_at(statement, start), block.index(node)
    if place + 1 < len(block) and block[place + 1].start < line.end:
        end = block[place + 1].start
    elif start > line.code:
        start = block[place - 1].end
    elif takes_comment:
        start, end = line.start, line.end
    else:
        end = len(text) - len(text[code_end(text, line) :].lstrip(" \t"))
    return combine(added, replace(statement.at(tree.Node(start, end)), ""))


def nest_method(method: Site, outer: str) -> MaybeChange:
    """Make it a function that the new method `outer` returns."""
    node, text = method.node, method.source.text
    assert isinstance(node, tree.FunctionDef)
    indent = indentation_at(text, node.start)
    has_block = starts_its_line(method.at(node.body[0]))
    step = indentation_at(text, node.body[0].start).removeprefix(indent) if has_block else indent
    return transform_statement(method, "nest_method", outer, step or "    ", with_comment=True)


def enclosing(site: Site) -> list[tree.Node]:
    """The nodes that hold `site`, outermost first, ending with its own."""
    path: list[tree.Node] = []
    candidates: list[tree.Node] = list(site.source.module.body)
    while not path or path[-1] is not site.node:
        holder = next((n for n in candidates if _holds(n, site.node)), None)
        if holder is None:
            break
        path.append(holder)
        candidates = list(tree.children(holder))
    return [node for node in path if not isinstance(node, tree.Deferred)]


def _holds(outer: tree.Node, inner: tree.Node) -> bool:
    decorators = getattr(outer, "decorators", ())
    start = decorators[0].start if decorators else outer.start
    return start <= inner.start and inner.end <= outer.end


def scope_at(site: Site) -> ScopeIndex:
    """That of the innermost function or class around `site`, or else the file's."""
    index = site.source.index
    for node in reversed(enclosing(site)):
        if isinstance(node, _DEFINITIONS) and node is not site.node:
            return index.scope(node)
    return index.top


def call_of(function: Site) -> tree.Call | None:
    calls = (node for node in enclosing(function) if isinstance(node, tree.Call))
    return next((call for call in calls if call.function.end == function.node.end), None)


def statement_at(site: Site) -> Site | None:
    statements = [node for node in enclosing(site) if isinstance(node, tree.Stmt)]
    return site.at(statements[-1]) if statements else None
