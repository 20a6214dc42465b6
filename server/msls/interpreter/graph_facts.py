"""What the interpreter notices in code that may be compiled."""

from __future__ import annotations

from msls.operators.facts import Fact
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import Class, Function, Instance, ListValue


@record
class GeneratorCalled(Fact):
    function: Function
    call: Call


@record
class RecursionCut(Fact):
    """A function has called itself, directly or not, more often than is followed."""

    function: Function
    call: Call


@record
class LibraryCalled(Fact):
    """A function from outside the project and outside MindSpore."""

    name: str
    call: Call


@record
class AttributeRead(Fact):
    site: Site
    owner: Instance | Class
    name: str


@record
class IdentityCompared(Fact):
    site: Site
    left: Value
    right: Value


@record
class ListAppended(Fact):
    """Seen in either mode."""

    target: ListValue
    call: Call


@record
class GlobalRebound(Fact):
    """Seen in either mode."""

    target: Site
    old: Value
    value: Value


@record
class BranchesJoined(Fact):
    """Both ways of a condition on a tensor's value go on, and give `name` these two values.

    `name` is None for a conditional expression.
    """

    test: Site
    whole: Site
    name: str | None
    first: Value
    second: Value


@record
class LoopRepeated(Fact):
    """The values of a variable before, and after each of two rounds of, a loop on a tensor."""

    test: Site
    whole: Site
    name: str
    values: tuple[Value, Value, Value]


@record
class AssignedBeforeInit(Fact):
    """A Cell is given a child, a Parameter or a Primitive before `Cell.__init__` has run."""

    target: Site
    cell: Instance
