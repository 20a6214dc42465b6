"""Whether the expression for a layer's width can be edited without changing anything else."""

from __future__ import annotations

from msls.fixes.statements import enclosing
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex, targets_of
from msls.values.base import Site

_DEFINITIONS = (tree.FunctionDef, tree.ClassDef, tree.Lambda)
_REPEATING = (tree.For, tree.While, tree.Comprehension)


def is_arithmetic(site: Site) -> bool:
    """On whole numbers that are written out, as in `16 * 5 * 5`."""
    return all(
        type(node.value) is int
        if isinstance(node, tree.Constant)
        else isinstance(node, (tree.Binary, tree.Unary))
        for node in tree.walk(site.node)
    )


def only_feeds(origin: Site, use: Site) -> bool:
    """Whether `origin` is assigned or passed to a variable that is read at `use` alone."""
    if not isinstance(use.node, tree.Name):
        return False
    name = use.node.id
    home = next((scope for scope in _scopes_around(use) if scope.is_local(name)), None)
    if home is None or len(home.bindings[name]) > 1:
        return False
    by = home.bindings[name][0].by
    if isinstance(by, tree.Parameter):
        is_given = by.default is origin.node or any(
            isinstance(parent, tree.Argument) for parent in enclosing(origin)[-2:-1]
        )
    else:
        is_given = len(targets_of(by)) == 1 and home.bindings[name][0].value is origin.node
    return is_given and len(use.source.index.references(name, home)) == 1


def can_replace(earlier: Site, later: Site) -> bool:
    """Whether `earlier` is another expression than `later`, and has the same value there."""
    start, end = earlier.node.end, later.node.start
    if (
        earlier.source is not later.source
        or start > end
        or _form(earlier.node) == _form(later.node)
    ):
        return False
    if _blocks_around(earlier) != _blocks_around(later):
        return False
    parts = [_form(node) for node in tree.walk(earlier.node)]
    return not any(
        _form(target.value if isinstance(target, tree.Subscript) else target) in parts
        for node in _scopes_around(later)[0].nodes
        if start <= node.end <= end
        for target in targets_of(node)
    )


def _blocks_around(site: Site) -> list[tree.Node]:
    return [node for node in enclosing(site) if isinstance(node, (*_DEFINITIONS, *_REPEATING))]


def _scopes_around(site: Site) -> list[ScopeIndex]:
    """The innermost first."""
    index = site.source.index
    inner = [index.scope(node) for node in enclosing(site) if isinstance(node, _DEFINITIONS)]
    return [*reversed(inner), index.top]


def _form(node: tree.Node) -> list[object]:
    """Equal for expressions that differ only in their layout."""
    fields = ("id", "name", "keyword", "operator")
    return [
        each.value
        if isinstance(each, tree.Constant)
        else (type(each), *(getattr(each, f, None) for f in fields))
        for each in tree.walk(node)
    ]
