"""Finding the dynamic sizes in values."""

from __future__ import annotations

from collections.abc import Iterable

from msls.rules.report import Report
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.dimensions import Dim, Polynomial
from msls.values.objects import Function, items_of
from msls.values.plain import as_dim
from msls.values.tensors import Tensor


def dynamic_size_in(values: Iterable[Value]) -> Polynomial | None:
    """The first dynamic size among numbers and shapes."""
    sizes = (as_dim(item) for value in values for item in items_of(value) or (value,))
    return next((s for s in sizes if isinstance(s, Polynomial) and s.is_declared), None)


def dynamic_axis_in(values: Iterable[Value]) -> Polynomial | None:
    """The first dynamic axis among tensors."""
    sizes = (size for value in values if isinstance(value, Tensor) for size in value.shape or ())
    return next((s for s in sizes if isinstance(s, Polynomial) and s.is_declared), None)


def comparisons_in(function: Function) -> list[tree.Compare]:
    """With those of its lambdas and inner functions."""
    return function.module.source.index.of_kind(tree.Compare, function.index)


def is_written_none(node: tree.Node | None) -> bool:
    return isinstance(node, tree.Constant) and node.value is None


def batches_seen(site: Site, shape: tuple[Dim, ...], report: Report) -> set[Dim]:
    """The sizes of axis 0 with which this place has met samples of this shape."""
    key = (site, shape[1:], report.query.frame.receiver)
    seen: set[Dim] = report.memory.setdefault(key, set())
    if isinstance(shape[0], int) and None not in shape:
        seen.add(shape[0])
    return seen
