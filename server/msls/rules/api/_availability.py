"""Whether the program itself supplies an attribute, or tests for it before it is used."""

from __future__ import annotations

from collections.abc import Iterator

from msls.fixes.statements import enclosing, scope_at
from msls.interpreter.facts.context import FrameView
from msls.interpreter.query import Query
from msls.project.source import Source
from msls.rules.common.variables import held_by
from msls.syntax import tree
from msls.values.base import Site
from msls.values.plain import Const

# Methods of a Cell whose first argument names a new attribute.
_REGISTERING = (
    "__setattr__",
    "add_module",
    "insert_child_to_cell",
    "insert_param_to_cell",
    "register_buffer",
    "register_parameter",
)
_TABLES = ("__dict__", "_cells", "_params")
_LEAVING = (tree.Return, tree.Raise)


def is_set_in(source: Source, name: str) -> bool:
    """Code that the run has not passed through may set it on this very object."""
    return bool(source.index.attribute_writes(name)) or is_set_by_name_in(source, name)


def is_set_by_name_in(source: Source, name: str) -> bool:
    """By `setattr` and the like."""
    return any(
        _holds_string(Site(source, key), name) or _may_spell(Site(source, key), name)
        for scope in source.index.scopes()
        for node in scope.nodes
        for key in _keys_set_by(node)
    )


def is_set_elsewhere(name: str, query: Query) -> bool:
    """In the file being checked, or in one whose code is running."""
    sources = {query.main.source, *(frame.module.source for frame in query.frames)}
    return any(is_set_in(source, name) for source in sources)


def _keys_set_by(node: tree.Node) -> Iterator[tree.Node]:
    if isinstance(node, tree.Call):
        function = node.function
        if isinstance(function, tree.Name) and function.id == "setattr":
            yield from node.arguments[1:2]
        elif isinstance(function, tree.Attribute) and function.name in _REGISTERING:
            yield from node.arguments[:-1] or node.arguments
        elif isinstance(function, tree.Attribute) and "set" in function.name.split("_"):
            # Such as a Cell's private `_set_attr_for_tensor`.
            yield from node.arguments[:-1]
    for target in node.targets if isinstance(node, tree.Assign) else ():
        if isinstance(target, tree.Subscript) and getattr(target.value, "name", "") in _TABLES:
            yield target.index


def is_method_in(source: Source, name: str) -> bool:
    classes = (scope for scope in source.index.scopes() if isinstance(scope.node, tree.ClassDef))
    return any(name in scope.bindings for scope in classes)


def is_guarded(site: Site, name: str, query: Query) -> bool:
    """Whether it takes an undecided test of `name` to get here, in this function or a caller.

    Such are `hasattr(x, "cuda")` and `device == "cuda"`.
    """
    frames = query.frames
    places = [*(frame.call_site for frame in frames[1:]), site]
    return any(
        _holds_string(place.at(test), name) and not _is_decided(holder, test, frame)
        for frame, place in zip(frames, places)
        if place is not None
        for holder, test in _tests_before(place)
    )


def _is_decided(holder: tree.Node, test: tree.Expr, frame: FrameView) -> bool:
    if isinstance(holder, tree.If) and holder in frame.decisions:
        return None not in frame.decisions[holder]
    operands = test.operands if isinstance(test, tree.Compare) else (test,)
    variables = (each for each in operands if not isinstance(each, tree.Constant))
    return all(isinstance(held_by(each, frame.scope), Const) for each in variables)


def _tests_before(site: Site) -> Iterator[tuple[tree.Node, tree.Expr]]:
    """Each condition that decides whether `site` runs, with the node that it belongs to."""
    for node in enclosing(site):
        tests: list[tree.Expr] = []
        if isinstance(node, (tree.If, tree.While, tree.Conditional)):
            tests = [node.test]
        elif isinstance(node, tree.Boolean):
            tests = [node.left]
        elif isinstance(node, tree.Comprehension):
            tests = [test for clause in node.clauses for test in clause.conditions]
        yield from ((node, test) for test in tests if not site.at(test).contains(site))
    for node in scope_at(site).nodes:
        if node.end > site.node.start:
            continue
        if isinstance(node, tree.Assert) or (
            isinstance(node, tree.If) and (_leaves(node.body) or _leaves(node.otherwise))
        ):
            yield node, node.test


def _leaves(block: tree.Block) -> bool:
    last = block[-1] if block else None
    is_jump = isinstance(last, tree.Keyword) and last.word in ("break", "continue")
    return is_jump or isinstance(last, _LEAVING)


def _holds_string(site: Site, string: str) -> bool:
    return any(isinstance(part, tree.Constant) and part.value == string for part in _parts(site))


def _may_spell(site: Site, name: str) -> bool:
    """Whether it builds a string that begins as `name` does, like `f"block{i}"`."""
    for part in _parts(site):
        first: tree.Node | None = None
        if isinstance(part, tree.FormattedString):
            first = next(iter(part.parts), None)
        elif isinstance(part, tree.Binary):
            first = part.left
        elif isinstance(part, tree.Attribute) and part.name == "format":
            first = part.value
        if isinstance(first, tree.Constant) and isinstance(first.value, str):
            start = first.value.partition("{")[0].partition("%")[0]
            if start and name.startswith(start):
                return True
    return False


def _parts(site: Site) -> Iterator[tree.Node]:
    """Those of the expression, and of each variable or function that it uses."""
    scope, top = scope_at(site), site.source.index.top
    pending, seen = [site.node], set()
    while pending:
        for node in tree.walk(pending.pop()):
            yield node
            if isinstance(node, tree.Name) and node.id not in seen:
                seen.add(node.id)
                home = scope if scope.is_local(node.id) else top
                for binding in home.bindings.get(node.id, ()):
                    pending += _given_by(binding.by, binding.value)
            elif isinstance(node, tree.Attribute) and f".{node.name}" not in seen:
                seen.add(f".{node.name}")
                writes = site.source.index.attribute_writes(node.name)
                pending += (each.value for each in writes if each.value)


def _given_by(by: tree.Node, value: tree.Expr | None) -> list[tree.Node]:
    if isinstance(by, tree.FunctionDef):
        return [node for node in tree.walk(by) if isinstance(node, tree.Return)]
    if isinstance(by, (tree.For, tree.ForClause)):
        return [by.iterable]
    return [value] if value else []
