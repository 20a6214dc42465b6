"""What the interpreter notices in code that may be compiled."""

from __future__ import annotations

from dataclasses import dataclass

from msls.operators.facts import Fact
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import Class, Function, Instance, ListValue


@dataclass(frozen=True)
class GeneratorCalled(Fact):
    function: Function
    call: Call


@dataclass(frozen=True)
class RecursionCut(Fact):
    """A function has called itself, directly or not, more often than is followed."""

    function: Function
    call: Call


@dataclass(frozen=True)
class LibraryCalled(Fact):
    """A function from outside the project and outside MindSpore."""

    name: str
    call: Call


@dataclass(frozen=True)
class AttributeRead(Fact):
    site: Site
    owner: Instance | Class
    name: str


@dataclass(frozen=True)
class IdentityCompared(Fact):
    site: Site
    left: Value
    right: Value


@dataclass(frozen=True)
class ListAppended(Fact):
    """Seen in either mode."""

    target: ListValue
    call: Call


@dataclass(frozen=True)
class GlobalRebound(Fact):
    """Seen in either mode."""

    target: Site
    old: Value
    value: Value


@dataclass(frozen=True)
class BranchesJoined(Fact):
    """Both ways of a condition on a tensor's value go on, and give `name` these two values.

    `name` is None for a conditional expression.
    """

    test: Site
    whole: Site
    name: str | None
    first: Value
    second: Value


@dataclass(frozen=True)
class LoopRepeated(Fact):
    """The values of a variable before, and after each of two rounds of, a loop on a tensor."""

    test: Site
    whole: Site
    name: str
    values: tuple[Value, Value, Value]


@dataclass(frozen=True)
class AssignedBeforeInit(Fact):
    """A Cell is given a child, a Parameter or a Primitive before `Cell.__init__` has run."""

    target: Site
    cell: Instance
