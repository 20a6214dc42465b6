"""Noting when a Cell is given a child or a Parameter, from which their names follow."""

from __future__ import annotations

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.frames import Frame
from msls.interpreter.state.cells import AUTO_PREFIX, named_children
from msls.interpreter.state.parameters import NAMING, Naming, ParameterTuple, held_by
from msls.knowledge.api.symbols import CELL
from msls.values.base import Value
from msls.values.constants import truth_of
from msls.values.objects import Adoption, Instance, clock
from msls.values.plain import TRUE
from msls.values.tensors import Tensor


def note_attribute(
    machine: MindSporeMachine, cell: Instance, name: str, value: Value, renames: bool = True
) -> None:
    if type(value) is Instance:
        prefixes = renames and truth_of(cell.slots.get(AUTO_PREFIX, TRUE))
        _adopt(machine, cell, name, value, prefixes, is_certain=not _has_forked(machine.frame))
    elif type(value) is Tensor:
        _own(machine, cell, name, value)
    elif type(value) is ParameterTuple:
        for item in value.items or ():
            if isinstance(item, Tensor):
                _own(machine, cell, None, item)


def note_children(machine: MindSporeMachine, container: Instance, since: int | None = None) -> None:
    """Those of a new container, or those from the place `since` on that it has just been given."""
    renames = truth_of(container.slots.get(AUTO_PREFIX, TRUE))
    for key, child in named_children(container)[since:]:
        _adopt(machine, container, key, child, renames, is_appended=since is not None)


def note_item(machine: MindSporeMachine, container: Instance, value: Value) -> None:
    """A Cell is put among the others. What its Parameters are called then is not followed."""
    if type(value) is Instance and container.is_a(CELL):
        keys = (key for key, held in named_children(container) if held is value)
        _adopt(machine, container, next(keys, ""), value, renames=None)


def _adopt(
    machine: MindSporeMachine,
    parent: Instance,
    key: str,
    child: Instance,
    renames: bool | None,
    is_certain: bool = True,
    is_appended: bool = False,
) -> None:
    frames = machine.frames
    machine.training.names.clear()
    is_undecided = machine.frame.is_undecided or bool(frames and _has_forked(frames[0]))
    is_optional = is_undecided and child.born < parent.born
    child.adoptions += (
        Adoption(parent, key, next(clock), renames, is_certain, is_optional, is_appended),
    )


def _own(machine: MindSporeMachine, cell: Instance, name: str | None, tensor: Tensor) -> None:
    identity = held_by(cell, tensor)
    if identity is None or identity.owner is not None:
        return
    identity.owner, identity.since = cell, next(clock)
    identity.is_certain = not _has_forked(machine.frame)
    if identity.is_anonymous:
        identity.is_anonymous = False
        machine.heap.store(identity, NAMING, Naming(name, identity.since))


def _has_forked(frame: Frame) -> bool:
    return frame.forks > len(frame.loops)
