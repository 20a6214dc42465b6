"""`Tensor.repeat` with NumPy's meaning."""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, insert, replace
from msls.rules.wording import WRITE
from msls.syntax import tree
from msls.values.base import Site


def as_repeat_interleave(site: Site, safe: bool) -> Fix | None:
    call = site.node
    if not isinstance(call, tree.Call) or getattr(call.function, "name", "") != "repeat":
        return None
    axes = (each for each in call.arguments if each.keyword == "axis")
    keywords = (site.at(tree.Node(each.start, each.start + len("axis"))) for each in axes)
    change = combine(
        insert(site.source, call.function.end, "_interleave"),
        *(replace(keyword, "dim") for keyword in keywords),
    )
    return Fix(WRITE.format(text="repeat_interleave"), change, safe)
