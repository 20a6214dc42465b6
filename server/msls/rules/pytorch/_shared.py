"""Telling a number in PyTorch's sense from one that was converted."""

from __future__ import annotations

from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.plain import Const


def small_fraction(value: Value | None, site: Site | None) -> float | None:
    """A number below a half, unless it is computed, as in `1 - rate`."""
    if not isinstance(value, Const) or type(value.value) not in (int, float):
        return None
    assert isinstance(value.value, (int, float))
    is_written = value.origin is not None and isinstance(value.origin.node, tree.Constant)
    is_computed = site is not None and isinstance(site.node, tree.Binary)
    return value.value if is_written and not is_computed and 0 <= value.value < 0.5 else None
