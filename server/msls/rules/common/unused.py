"""Whether a Cell keeps something that it never uses, so that its settings have no effect."""

from __future__ import annotations

from msls.fixes.statements import scope_at
from msls.interpreter.query import Query
from msls.interpreter.state.cells import is_plain_cell
from msls.syntax import tree
from msls.values.base import Site
from msls.values.objects import Function, Instance

# With these, a child is reached without being named.
_WALKS = ("cells", "name_cells", "cells_and_names", "_cells", "__getattr__", "__dict__")


def is_never_used(cell: Instance, name: str, query: Query) -> bool:
    """Only of a Cell with a `construct`, as one without is there for others to take from."""
    construct = query.class_attribute(cell.mro, "construct")
    if not is_plain_cell(cell.mro) or not isinstance(construct, Function):
        return False
    index = construct.module.source.index
    own = index.scopes(construct.index)
    if any(walk in scope.attribute_reads for scope in own for walk in _WALKS):
        return False
    sources = {base.origin.source for base in cell.mro[:-1] if base.origin} | {query.main.source}
    return not any(
        each.index.attribute_reads(name) or each.index.references("getattr") for each in sources
    )


def is_kept_unused(made: Site, query: Query) -> bool:
    """Whether `made` is all of a `self.name = ...`, and nothing reads `name`."""
    scope, cell = scope_at(made), query.frame.receiver
    holder = scope.parent_of(made.node)
    if not isinstance(holder, tree.Assign) or not isinstance(cell, Instance):
        return False
    return all(
        isinstance(target, tree.Attribute)
        and scope.is_on_first_parameter(target)
        and is_never_used(cell, target.name, query)
        for target in holder.targets
    )
