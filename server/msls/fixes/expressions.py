"""Edits that turn one form of value into another."""

from __future__ import annotations

import re

from msls.fixes.fix import Change, MaybeChange, combine, replace, surround
from msls.syntax import tree
from msls.text.edits import Edit
from msls.values.base import Site

_PRIMARY = (tree.Name, tree.Attribute, tree.Subscript, tree.Call)


def is_literal(node: tree.Node) -> bool:
    """Whether the expression has this form for every caller."""
    return isinstance(node, (tree.Constant, tree.Display)) or (
        isinstance(node, tree.Unary) and isinstance(node.operand, tree.Constant)
    )


def in_tuple(site: Site) -> Change:
    return surround(site, "(", ",)")


def returned_in_tuple(site: Site) -> Change:
    """`return (dx)` only lacks its comma."""
    text, node = site.source.text, site.node
    opened = re.search(r"\breturn\s*\(\s*$", text[max(node.start - 200, 0) : node.start])
    return surround(site, "", ",") if opened else in_tuple(site)


def list_as_tuple(site: Site, nested: bool = False) -> Change:
    node = site.node
    if not isinstance(node, tree.Display) or node.kind == "set":
        return surround(site, *(("tuple(map(tuple, ", "))") if nested else ("tuple(", ")")))
    edits = []
    if node.kind == "list":
        has_comma = "," in site.source.text[node.items[-1].end : node.end] if node.items else True
        closing = ")" if has_comma or len(node.items) > 1 else ",)"
        edits += [Edit(node.start, node.start + 1, "("), Edit(node.end - 1, node.end, closing)]
    for item in node.items if nested else ():
        edits += list_as_tuple(site.at(item)).edits
    return Change(site.source, tuple(edits))


def only_item(site: Site) -> MaybeChange:
    """The one element of a sequence, in place of the sequence."""
    node = site.node
    if isinstance(node, tree.Display):
        plain = len(node.items) == 1 and not isinstance(node.items[0], tree.Starred)
        return (
            replace(site, site.at(node.items[0]).text) if plain and "#" not in site.text else None
        )
    return with_suffix(site, "[0]")


def with_suffix(site: Site, suffix: str) -> Change:
    """Append `.method()` or `[index]`, with the parentheses that this needs."""
    if isinstance(site.node, _PRIMARY):
        return surround(site, "", suffix)
    return surround(site, "(", ")" + suffix)


def reordered(sites: list[Site], order: list[int]) -> MaybeChange:
    """Put the text of `sites[order[n]]` at `sites[n]`."""
    moves = [replace(sites[to], sites[at].text) for to, at in enumerate(order) if to != at]
    return combine(*moves) if moves else None


def with_items_added(site: Site, texts: list[str]) -> MaybeChange:
    node = site.node
    if not isinstance(node, tree.Display) or not node.items:
        return None
    added = ", ".join(texts)
    is_bracketed = node.items[0].start > node.start and site.text[-1] in ")]"
    end = node.end - 1 if is_bracketed and _closes_itself(site) else node.end
    between = re.sub(r"#.*", "", site.source.text[node.items[-1].end : end])
    return Change(site.source, (Edit(end, end, f" {added}" if "," in between else f", {added}"),))


def _closes_itself(site: Site) -> bool:
    """False for `(a), (b)`, whose outer brackets belong to its items."""
    node = site.node
    assert isinstance(node, tree.Display)
    first_end = node.items[0].end
    opened = site.source.text[node.start : node.items[0].start].count("(") + (node.kind == "list")
    comma = site.source.text.find(",", first_end, node.end)
    return opened > site.source.text[first_end : comma if comma >= 0 else first_end].count(")")


def with_string(site: Site | None, text: str) -> MaybeChange:
    """Another string in place of a literal one, in the same quotes."""
    if site is None or not isinstance(site.node, tree.Constant):
        return None
    quote = "'" if site.text.endswith("'") else '"'
    return replace(site, quote + text + quote)
