"""Questions about a Cell and its parts."""

from __future__ import annotations

from msls.interpreter.state.cells import child_cells
from msls.knowledge.api import CELL
from msls.knowledge.traits import traits_of
from msls.values.objects import External, Instance
from msls.values.sequences import elements
from msls.values.tensors import Tensor


def is_built_in(cell: Instance) -> bool:
    """One of MindSpore's own layers, in which there is no code of the project."""
    return isinstance(cell.mro[0], External) and cell.mro[0].name != CELL


def with_descendants(cell: Instance) -> list[Instance]:
    found = {cell: None}
    pending = [cell]
    while pending:
        children = [child for child in child_cells(pending.pop()) if child not in found]
        found.update(dict.fromkeys(children))
        pending += children
    return list(found)


def has_weights(cell: Instance) -> bool:
    """Only of its own: not those of Cells that were made before it and handed to it."""
    return any(
        any(isinstance(base, External) and traits_of(base.name).weights for base in part.mro)
        or any(isinstance(value, Tensor) and value.is_trainable for value in part.slots.values())
        for part in with_descendants(cell)
        if part.born >= cell.born or part in (elements(cell).items or ())
    )
