"""Changes to the arguments of a call."""

from __future__ import annotations

from msls.fixes.fix import Change, MaybeChange, replace, transform
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import Site


def _written(call: Call) -> tuple[tree.Argument, ...] | None:
    """The arguments as written, if they are the call's own and none is starred."""
    node = call.site.node
    if not isinstance(node, tree.Call) or any(argument.star for argument in node.arguments):
        return None
    return node.arguments if len(node.arguments) == len(call.values) else None


def append_argument(call: Site, text: str) -> Change:
    assert isinstance(call.node, tree.Call)
    return transform(call, "insert_items", len(call.node.arguments), text)


def append_keyword(call: Call, name: str, text: str) -> MaybeChange:
    arguments = _written(call)
    if arguments is None:
        return None
    if name in call.keywords:
        return replace(call.sites.get(name), text)
    return append_argument(call.site, f"{name}={text}")


def set_argument(call: Call, position: int, name: str, text: str) -> MaybeChange:
    site = call.site_of(position, name)
    return replace(site, text) if site else append_keyword(call, name, text)


def insert_positional(call: Call, position: int, text: str) -> MaybeChange:
    arguments = _written(call)
    if arguments is None or position > len(call.positional):
        return None
    return transform(call.site, "insert_items", position, text)


def argument_at(call: Call, place: int | str) -> Site | None:
    """A whole argument, with its keyword."""
    value = call.sites.get(place)
    node = call.site.node
    arguments = node.arguments if isinstance(node, tree.Call) else ()
    return next((call.site.at(a) for a in arguments if value and a.value is value.node), None)


def remove_argument(call: Call, *places: int | str) -> MaybeChange:
    arguments, doomed = _written(call), [argument_at(call, place) for place in places]
    if arguments is None or None in doomed:
        return None
    positions = (arguments.index(site.node) for site in doomed if site)
    return transform(call.site, "remove_items", *positions)


def drop_keywords(call: Call) -> MaybeChange:
    """Pass the keyword arguments by position."""
    are_written = all(argument_at(call, name) for name in call.keywords)
    return transform(call.site, "drop_keywords") if are_written else None
