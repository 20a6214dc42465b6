"""Edits that add or move whole lines, in the file's own indentation and line ends."""

from __future__ import annotations

from msls.fixes.fix import Change, MaybeChange, insert
from msls.syntax import tree
from msls.text.edits import Edit
from msls.text.lines import LINE_END, indentation_at, line_end, line_start, newline_at
from msls.values.base import Site


def starts_its_line(site: Site) -> bool:
    text = site.source.text
    return not text[line_start(text, site.node.start) : site.node.start].strip()


def add_before(statement: Site, line: str) -> MaybeChange:
    text, start = statement.source.text, statement.node.start
    if not starts_its_line(statement):
        return None
    return insert(
        statement.source, start, line + newline_at(text, start) + indentation_at(text, start)
    )


def add_after(statement: Site, line: str) -> MaybeChange:
    text, node = statement.source.text, statement.node
    end = line_end(text, node.end)
    rest = text[node.end : end].strip()
    if not starts_its_line(statement) or (rest and not rest.startswith("#")):
        return None
    return insert(
        statement.source, end, newline_at(text, end) + indentation_at(text, node.start) + line
    )


def add_at_top_of(function: Site, line: str) -> MaybeChange:
    assert isinstance(function.node, tree.FunctionDef)
    first = function.node.body[0]
    is_docstring = isinstance(first, tree.Evaluate) and isinstance(first.value, tree.Constant)
    return (add_after if is_docstring else add_before)(function.at(first), line)


def nest_in_function(inner: Site, header: str, footer: str) -> MaybeChange:
    """Indent a definition, and put `header` above it and `footer` below."""
    node, text = inner.node, inner.source.text
    assert isinstance(node, tree.FunctionDef)
    indent = indentation_at(text, node.start)
    step = indentation_at(text, node.body[0].start).removeprefix(indent)
    docstring = node.body[0].end if isinstance(node.body[0], tree.Evaluate) else node.start
    has_long_string = any(quote in text[docstring : node.end] for quote in ('"""', "'''"))
    if node.decorators or not step or has_long_string:
        return None
    newline, end = newline_at(text, node.start), line_end(text, node.end)
    edits = [Edit(node.start, node.start, f"{header}{newline}{indent}{step}")]
    for line_break in LINE_END.finditer(text, node.start, end):
        if text[line_break.end()] not in "\r\n":
            edits.append(Edit(line_break.end(), line_break.end(), step))
    edits.append(Edit(end, end, f"{newline}{newline}{indent}{step}{footer}"))
    return Change(inner.source, tuple(edits))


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


def call_of(function: Site) -> tree.Call | None:
    calls = (node for node in enclosing(function) if isinstance(node, tree.Call))
    return next((call for call in calls if call.function.end == function.node.end), None)


def statement_at(site: Site) -> Site | None:
    statements = [node for node in enclosing(site) if isinstance(node, tree.Stmt)]
    return site.at(statements[-1]) if statements else None
