"""What an expression of a function is computed from, through its local variables."""

from __future__ import annotations

from msls.syntax import tree
from msls.syntax.bindings import Binding, ScopeIndex

_METADATA = ("shape", "dtype", "ndim", "size")


def binding_of(scope: ScopeIndex, node: tree.Node) -> Binding | None:
    """For a local variable, the last binding before this place."""
    bindings = scope.bindings.get(node.id, ()) if isinstance(node, tree.Name) else ()
    return next((each for each in reversed(bindings) if _made_at(each) <= node.start), None)


def _made_at(binding: Binding) -> int:
    return (assigned(binding) or binding.target).end


def assigned(binding: Binding) -> tree.Expr | None:
    """The expression of which the variable gets all or a part."""
    by = binding.by
    if isinstance(by, (tree.For, tree.ForClause)):
        return by.iterable
    return by.value if isinstance(by, (tree.Assign, tree.AugmentedAssign, tree.Walrus)) else None


def sources_of(scope: ScopeIndex, expression: tree.Node) -> set[Binding]:
    """The bindings, parameters included, whose data goes into `expression`."""
    found: set[Binding] = set()
    pending = [expression]
    while pending:
        node = pending.pop()
        if (binding := binding_of(scope, node)) and binding not in found:
            found.add(binding)
            pending += filter(None, [assigned(binding)])
            if isinstance(binding.by, tree.AugmentedAssign):
                pending.append(binding.target)
        elif not (isinstance(node, tree.Attribute) and node.name in _METADATA):
            pending += tree.children(node)
    return found


def parameters_behind(scope: ScopeIndex, expression: tree.Node) -> set[str]:
    sources = sources_of(scope, expression)
    return {each.by.name for each in sources if isinstance(each.by, tree.Parameter)}
