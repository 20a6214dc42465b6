"""Edits to the arguments of a call."""

from __future__ import annotations

import re

from msls.fixes.fix import Change, MaybeChange, insert, replace
from msls.syntax import tree
from msls.text.edits import Edit
from msls.values.arguments import Call
from msls.values.base import Site

_COMMA = re.compile(r"\s*,[ \t]*")


def _written(call: Call) -> tuple[tree.Argument, ...] | None:
    """The arguments as written, if they are the call's own and none is starred."""
    node = call.site.node
    if not isinstance(node, tree.Call) or any(argument.star for argument in node.arguments):
        return None
    return node.arguments if len(node.arguments) == len(call.values) else None


def append_keyword(call: Call, name: str, text: str) -> MaybeChange:
    arguments = _written(call)
    if arguments is None:
        return None
    if name in call.keywords:
        return replace(call.sites.get(name), text)
    if not arguments:
        return insert(call.site.source, call.site.node.end - 1, f"{name}={text}")
    return insert(call.site.source, arguments[-1].end, f", {name}={text}")


def set_argument(call: Call, position: int, name: str, text: str) -> MaybeChange:
    site = call.site_of(position, name)
    return replace(site, text) if site else append_keyword(call, name, text)


def insert_positional(call: Call, position: int, text: str) -> MaybeChange:
    arguments = _written(call)
    if arguments is None or position > len(call.positional):
        return None
    if position < len(arguments):
        return insert(call.site.source, arguments[position].start, f"{text}, ")
    if not arguments:
        return insert(call.site.source, call.site.node.end - 1, text)
    return insert(call.site.source, arguments[-1].end, f", {text}")


def argument_at(call: Call, place: int | str) -> Site | None:
    """A whole argument, with its keyword."""
    value = call.sites.get(place)
    node = call.site.node
    arguments = node.arguments if isinstance(node, tree.Call) else ()
    return next((call.site.at(a) for a in arguments if value and a.value is value.node), None)


def remove_argument(call: Call, place: int | str) -> MaybeChange:
    arguments, doomed = _written(call), argument_at(call, place)
    if arguments is None or doomed is None:
        return None
    return remove_from_list(doomed, list(arguments))


def remove_from_list(doomed: Site, siblings: list[tree.Node]) -> Change:
    """Remove an argument or a parameter with one of its commas, and no comment."""
    text, node = doomed.source.text, doomed.node
    position = siblings.index(node)
    previous_end = siblings[position - 1].end if position else None
    if previous_end is not None and "#" not in text[previous_end : node.start]:
        return Change(doomed.source, (Edit(previous_end, node.end, ""),))
    comma = _COMMA.match(text, node.end)
    return Change(doomed.source, (Edit(node.start, comma.end() if comma else node.end, ""),))


def drop_keyword(call: Call, name: str) -> MaybeChange:
    """Pass a keyword argument by position."""
    site = argument_at(call, name)
    return site and replace(site, site.text.partition("=")[2].lstrip())
