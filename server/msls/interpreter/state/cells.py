"""A Cell: its phase, its children and its Parameters."""

from __future__ import annotations

from itertools import chain, repeat

from msls.knowledge.api.symbols import CELL
from msls.operators.registry import Construction
from msls.values.base import Value
from msls.values.objects import (
    CONTENT,
    OPEN,
    DictValue,
    External,
    Flag,
    Instance,
    Mro,
    State,
    is_fully_known,
    items_of,
)
from msls.values.plain import TupleValue, as_str
from msls.values.sequences import elements
from msls.values.tensors import Role, Tensor

# The attribute that `set_train` writes.
TRAINING = "training"
# `Cell.__init__` sets it, so it also shows that this has run.
AUTO_PREFIX = State(Value)
# Of a SequentialCell that was made from an OrderedDict.
CHILD_NAMES = State(TupleValue)
JIT_CONFIG = State(Value)
# It casts its inputs and weights by itself: to this dtype, if the slot holds one.
CASTS = State(Value)
# Hooks may replace what `construct` is given, or what it returns.
HOOKED_INPUTS, HOOKED_OUTPUT = Flag(), Flag()
# Of a class, which need not be a Cell.
JIT_CLASS = Flag()


def is_parameter(value: Value | None) -> bool:
    return isinstance(value, Tensor) and value.role is Role.PARAMETER


def needs_cell_init(instance: Instance) -> bool:
    """Whether this is a Cell on which `Cell.__init__` has surely not run."""
    slots = instance.slots
    return AUTO_PREFIX not in slots and OPEN not in slots and is_plain_cell(instance.mro)


def is_initialised_unseen(cell: Instance) -> bool:
    """Whether its `__init__` was not followed, and so may have set anything."""
    return OPEN in cell.slots and AUTO_PREFIX not in cell.slots


def is_plain_cell(mro: Mro) -> bool:
    """Whether `nn.Cell` is the only base class that is not the project's own."""
    others = tuple(b for b in mro if not (isinstance(b, External) and b.name == CELL))
    return len(others) < len(mro) and is_fully_known(others)


def cells_within(*cells: Instance) -> set[Instance]:
    """These Cells, and their children at any depth."""
    pending, found = list(cells), set(cells)
    while pending:
        children = [child for child in child_cells(pending.pop()) if child not in found]
        found.update(children)
        pending += children
    return found


def child_cells(cell: Instance) -> list[Instance]:
    content = cell.slots.get(CONTENT)
    held = [*cell.slots.values()]
    # A built-in wrapper keeps the Cells that it is given.
    held += [given for made in held if type(made) is Construction for given in made.held]
    if isinstance(content, DictValue):
        held += [item for _, item in content.content.pairs.values()]
    elif isinstance(content, TupleValue):
        held += content.items or ()
    return [child for child in held if type(child) is Instance and child.is_a(CELL)]


def named_children(cell: Instance) -> list[tuple[str, Instance]]:
    """The Cells that `cell` registers, under the names that MindSpore gives them."""
    held = cell.slots.get(CONTENT)
    members: list[tuple[str, Value]]
    if isinstance(held, DictValue):
        members = [(str(as_str(key)), item) for key, item in held.content.pairs.values()]
    else:
        names = [as_str(name) for name in items_of(cell.slots.get(CHILD_NAMES)) or ()]
        items = elements(cell).items or ()
        members = [
            (name or str(n), item)
            for n, (item, name) in enumerate(zip(items, chain(names, repeat(None))))
        ]
    members += cell.attributes.items()
    return [(n, child) for n, child in members if isinstance(child, Instance) and child.is_a(CELL)]
