"""Finding an argument of a call."""

from __future__ import annotations

from msls.fixes.arguments import argument_at
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Symbol
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import Site, Value


def argument(fact: BuiltinCalled, symbol: Symbol, name: str) -> tuple[Value | None, Site | None]:
    """What is given for a parameter, by position or by keyword, and where."""
    position = symbol.positions.get(name)
    return fact.call.get(position, name), fact.call.site_of(position, name)


def keyword_site(call: Call, name: str) -> Site | None:
    whole = argument_at(call, name)
    return whole and whole.at(tree.Node(whole.node.start, whole.node.start + len(name)))
