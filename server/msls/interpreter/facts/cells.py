"""What the interpreter notices of Cells."""

from __future__ import annotations

from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.objects import Instance


@record
class CellCreated(Fact):
    """A Cell, built in or not, once its `__init__` has run with the arguments of `call`."""

    cell: Instance
    call: Call


@record
class CellCalled(Fact):
    """Seen in the context that its `construct` runs in."""

    cell: Instance
    call: Call


@record
class CellReturned(Fact):
    cell: Instance
    call: Call
    output: Value


@record
class LayerApplied(Fact):
    """In place of `CellReturned`, where a built-in layer is called by a short cut."""

    call: Call
    output: Value


@record
class ConstructCalledDirectly(Fact):
    cell: Instance
    site: Site


@record
class AssignedBeforeInit(Fact):
    """A Cell is given a child, a Parameter or a Primitive before `Cell.__init__` has run."""

    target: Site
    cell: Instance
