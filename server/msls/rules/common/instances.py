"""How an instance came to be."""

from __future__ import annotations

from msls.syntax import tree
from msls.values.objects import Instance


def is_really_made(cell: Instance) -> bool:
    """False for one that is evaluated alone, whose class may only be meant as a base."""
    return cell.origin is not None and isinstance(cell.origin.node, tree.Call)
