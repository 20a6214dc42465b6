"""Tensors as hints show them and as comments declare them: `f32[N,64,56,56]`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msls.knowledge.dtypes import DTYPE_NAMES
from msls.values.base import Site, Value
from msls.values.dimensions import Dim, Symbol, of_symbol
from msls.values.objects import ListValue, items_of
from msls.values.tensors import Role, Tensor

_MAX_LISTED = 4


@lru_cache(maxsize=64)
def short_dtype(name: str) -> str:
    return re.sub(r"^(bf|[fiuc])[a-z]+(?=\d)", r"\1", name)


DTYPES_BY_NAME = {
    spelling: name for name in DTYPE_NAMES.values() for spelling in (name, short_dtype(name))
}


def notation_of(value: Value, depth: int = 0) -> str | None:
    """None where nothing is known that is worth showing."""
    if isinstance(value, Tensor):
        return _of_tensor(value)
    items = items_of(value) if depth < 2 else None
    parts = [notation_of(item, depth + 1) for item in (items or ())[:_MAX_LISTED]]
    if items is None or not any(parts):
        return None
    listed = ", ".join([part or "?" for part in parts] + ["…"] * (len(items) > _MAX_LISTED))
    return f"[{listed}]" if isinstance(value, ListValue) else f"({listed})"


def _of_tensor(tensor: Tensor) -> str | None:
    if tensor.shape is None and tensor.last is None:
        return None
    sizes = ["…", tensor.last] if tensor.shape is None else tensor.shape
    listed = ",".join("?" if size is None else str(size).replace(" ", "") for size in sizes)
    library = "np." if tensor.role is Role.NUMPY else ""
    return f"{library}{short_dtype(tensor.dtype or '')}[{listed}]"


def declared_tensors(
    specs: Iterable[tuple[Sequence[int | str | None], str]], site: Site | None
) -> list[Tensor]:
    """Tensors with these sizes and dtypes. A name is a dynamic axis, the same wherever it is."""
    symbols: dict[str, Dim] = {}

    def dim(axis: int, size: int | str | None) -> Dim:
        if not isinstance(size, str):
            return size
        return symbols.setdefault(size, of_symbol(Symbol(size, axis == 0, site)))

    return [
        Tensor(tuple(dim(axis, size) for axis, size in enumerate(sizes)), dtype, site)
        for sizes, dtype in specs
    ]
