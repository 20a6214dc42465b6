"""Changes that turn one form of value into another."""

from __future__ import annotations

from msls.fixes.fix import Change, MaybeChange, replace, surround, transform
from msls.fixes.statements import enclosing
from msls.syntax import tree
from msls.syntax.splitter import comments
from msls.values.base import Site
from msls.values.settings import is_written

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
    statement = next(iter(enclosing(site)[-2:]), None)
    is_in_parentheses = isinstance(statement, tree.Return) and statement.end > site.node.end
    return surround(site, "", ",") if is_in_parentheses else in_tuple(site)


def token_between(site: Site, token: str, start: int, end: int) -> Site:
    """An operator or a keyword, which has no node, between two parts of `site` that have."""
    text = site.source.text
    for comment in reversed(list(comments(text, start, end))):
        if token in text[comment.end() : end]:
            break
        end = comment.start()
    found = text.rindex(token, start, end)
    return site.at(tree.Node(found, found + len(token)))


def list_as_tuple(site: Site, nested: bool = False) -> Change:
    node = site.node
    if not isinstance(node, tree.Display) or node.kind == "set":
        return surround(site, *(("tuple(map(tuple, ", "))") if nested else ("tuple(", ")")))
    steps = transform(site, "as_tuple").steps if node.kind == "list" else ()
    for item in node.items if nested else ():
        steps += list_as_tuple(site.at(item)).steps
    return Change(site.source, steps)


def only_item(site: Site) -> MaybeChange:
    """The one element of a sequence, in place of the sequence."""
    node = site.node
    if isinstance(node, tree.Display):
        plain = len(node.items) == 1 and not isinstance(node.items[0], tree.Starred)
        return transform(site, "only_item") if plain else None
    return with_suffix(site, "[0]")


def with_suffix(site: Site, suffix: str) -> Change:
    """Append `.method()` or `[index]`, with the parentheses that this needs."""
    if isinstance(site.node, _PRIMARY):
        return surround(site, "", suffix)
    return surround(site, "(", ")" + suffix)


def reordered(display: Site, order: list[int]) -> MaybeChange:
    """Put item `order[n]` at place `n`."""
    is_moved = isinstance(display.node, tree.Display) and order != sorted(order)
    return transform(display, "reorder_items", *order) if is_moved else None


def with_items_added(site: Site, texts: list[str]) -> MaybeChange:
    node = site.node
    if not isinstance(node, tree.Display) or not node.items:
        return None
    return transform(site, "insert_items", len(node.items), ", ".join(texts))


def with_string(site: Site | None, text: str) -> MaybeChange:
    """Another string in place of a literal one, in the same quotes."""
    if site is None or not (isinstance(site.node, tree.Constant) or is_written(site)):
        return None
    if is_written(site) and site.text.isidentifier() and text.isidentifier():
        return replace(site, text)
    quote = "'" if site.text.endswith("'") else '"'
    return replace(site, quote + text + quote)


def on_both_sides(site: Site) -> MaybeChange:
    """Padding names each side of each axis: `(h, w)` becomes `(h, h, w, w)`."""
    has_effects = (tree.Call, tree.Starred, tree.Walrus, tree.Yield, tree.Opaque)
    is_plain = not any(isinstance(node, has_effects) for node in tree.walk(site.node))
    is_written_out = isinstance(site.node, tree.Display) and is_plain
    return transform(site, "as_doubled_tuple") if is_written_out else None
