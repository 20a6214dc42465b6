"""What the interpreter notices of Python's own statements and expressions."""

from __future__ import annotations

from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.dimensions import Polynomial
from msls.values.fact import Fact
from msls.values.objects import Class, Function, Instance, ListValue, Module


@record
class VariableAssigned(Fact):
    """By an assignment statement in a function. A pattern gives one for each of its names."""

    target: Site
    value: Value


@record
class DefinitionParsed(Fact):
    """No rule needs it. It lets the editor abandon a stale run while a long file is parsed."""


@record
class ClassEvaluated(Fact):
    """A class of the file being checked, once the file has run."""

    definition: Class


@record
class ModuleEvaluated(Fact):
    """The file being checked, after all else."""

    module: Module


@record
class FunctionCompiled(Fact):
    """A function has been evaluated where it may be compiled. Its frame is still on top."""

    function: Function


@record
class AttributeAssigned(Fact):
    """`old` is None if the attribute did not exist. `by_item` is `owner.name[...] = value`."""

    target: Site
    owner: Value
    name: str
    old: Value | None
    value: Value
    by_item: bool = False


@record
class Unpacked(Fact):
    """Of a kind of tuple that a model defines, or of content that `is_watched`."""

    target: Site
    value: Value


@record
class WatchedItemRead(Fact):
    """`content` `is_watched`. It is what is indexed, or the content of that list or dict."""

    site: Site
    content: Value
    index: Value


@record
class AttributeMissing(Fact):
    """An attribute that this list, tuple or dtype surely lacks is read."""

    site: Site
    owner: Value
    name: str


@record
class ListAddedToTuple(Fact):
    site: Site
    list_is_left: bool


@record
class LoopedOverDynamicSize(Fact):
    """`site` is a comprehension or a `for` statement."""

    site: Site
    count: Polynomial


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
