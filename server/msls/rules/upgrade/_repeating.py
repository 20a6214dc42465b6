"""`Tensor.repeat` with NumPy's meaning."""

from __future__ import annotations

from msls.fixes.fix import Fix, MaybeChange, combine, insert, replace
from msls.fixes.statements import enclosing
from msls.rules.wording import WRITE
from msls.syntax import tree
from msls.values.base import Site


def as_repeat_interleave(site: Site, safe: bool) -> Fix | None:
    """With the calls of `repeat` with `axis=` that follow in the same chain, and raise too."""
    if not isinstance(site.node, tree.Call) or not _is_repeat(site.node):
        return None
    chain = [site.node]
    for node in reversed(enclosing(site)):
        if isinstance(node, tree.Call) and _is_repeat(node):
            follows = getattr(node.function, "value", None) is chain[-1]
            chain += [node] if follows and _axes(node) else []
    change = combine(*(_renamed(site, call) for call in chain))
    return Fix(WRITE.format(text="repeat_interleave"), change, safe)


def _is_repeat(call: tree.Call) -> bool:
    return isinstance(call.function, tree.Attribute) and call.function.name == "repeat"


def _axes(call: tree.Call) -> list[tree.Argument]:
    return [each for each in call.arguments if each.keyword == "axis"]


def _renamed(site: Site, call: tree.Call) -> MaybeChange:
    keywords = (tree.Node(each.start, each.start + len("axis")) for each in _axes(call))
    return combine(
        insert(site.source, call.function.end, "_interleave"),
        *(replace(site.at(keyword), "dim") for keyword in keywords),
    )
