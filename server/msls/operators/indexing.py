"""Basic indexing: numbers, slices, None and the ellipsis."""

from __future__ import annotations

from msls.values import dimensions
from msls.values.base import Value
from msls.values.dimensions import Dim
from msls.values.plain import (
    Const,
    SliceValue,
    Tensor,
    TupleValue,
    as_int,
    is_none,
    scalar_kind,
)


def subscript(x: Tensor, index: Value) -> Tensor:
    items = index.items if isinstance(index, TupleValue) else (index,)
    if x.shape is None or items is None:
        return x.derived(None)
    consumed = sum(not is_none(item) and not _is_ellipsis(item) for item in items)
    if consumed > len(x.shape):
        return x.derived(None)
    remaining = list(x.shape)
    dims: list[Dim] = []
    for item in items:
        if is_none(item):
            dims.append(1)
        elif _is_ellipsis(item):
            dims += remaining[: len(x.shape) - consumed]
            del remaining[: len(x.shape) - consumed]
        elif remaining and isinstance(item, SliceValue):
            dims.append(_sliced(remaining.pop(0), item))
        elif remaining and scalar_kind(item) == "int":
            remaining.pop(0)
        else:
            return x.derived(None)
    return x.derived((*dims, *remaining))


def _is_ellipsis(value: Value) -> bool:
    return isinstance(value, Const) and value.value is ...


def _sliced(size: Dim, part: SliceValue) -> Dim:
    if not all(is_none(bound) or as_int(bound) is not None for bound in part.bounds):
        return None
    lower, upper, step = map(as_int, part.bounds)
    if isinstance(size, int) and step != 0 and size < 2**62:
        return len(range(size)[lower:upper:step])
    if step in (None, 1) and (lower or 0) >= 0 and (upper is None or upper < 0):
        return dimensions.add(size, (upper or 0) - (lower or 0))
    return None
