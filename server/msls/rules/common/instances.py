"""How an instance came to be."""

from __future__ import annotations

from msls.rules.report import Report
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.objects import Instance


def is_really_made(cell: Instance) -> bool:
    """False for one that is evaluated alone, whose class may only be meant as a base."""
    return cell.origin is not None and isinstance(cell.origin.node, tree.Call)


def is_layer_by_mistake(value: Value | None, site: Site, report: Report) -> bool:
    """What `nn.Flatten(x)` gives is a layer only because of that fault, which is reported."""
    made_at = value.origin if isinstance(value, Instance) else None
    return made_at is not None and report.is_explained([made_at], site)


def may_be_for_other_subclasses(cell: Instance, report: Report) -> bool:
    """A method of its base class has asked what kind of Cell it is, and msls could not tell."""
    frame = report.query.frame
    is_inherited = frame.function is not None and frame.function.owner in cell.mro[1:]
    return is_inherited and frame.receiver is cell and report.is_on_undecided_branch
