"""Changes to the parameters of a function or a lambda."""

from __future__ import annotations

from collections.abc import Sequence

from msls.fixes.fix import Change, transform
from msls.syntax import tree
from msls.values.base import Site


def _transform(function: Site, name: str, *arguments: str | int) -> Change:
    if isinstance(function.node, tree.FunctionDef):
        return transform(function.at(function.node.signature), name, *arguments, form="signature")
    return transform(function, name, *arguments)


def set_parameters(function: Site, old: Sequence[str], new: Sequence[str]) -> Change:
    """Put the parameters `new` in the place of `old`, which follow one another."""
    return _transform(function, "set_parameters", " ".join(old), " ".join(new))


def append_parameter(function: Site, text: str) -> Change:
    assert isinstance(function.node, (tree.FunctionDef, tree.Lambda))
    # A `/` is an item too, and a position past the end is the end.
    return _transform(function, "insert_items", len(function.node.parameters) + 1, text)
