"""What the interpreter notices in code that may be compiled."""

from __future__ import annotations

from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact


@record
class LibraryCalled(Fact):
    """A function from outside the project and outside MindSpore."""

    name: str
    call: Call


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
class ConstexprCalled(Fact):
    function: Value
    call: Call
