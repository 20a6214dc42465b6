"""What the interpreter notices of MindSpore's names, and of calls of them."""

from __future__ import annotations

from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact


@record
class NameMissing(Fact):
    """`site` is an attribute, an imported name, a whole `from` statement or a `getattr`.

    `is_submodule` says that an import statement needs it to be a module.
    """

    site: Site
    module: str
    name: str
    is_submodule: bool = False


@record
class MemberMissing(Fact):
    """Neither the project nor `owner`, a class of MindSpore, gives `receiver` this attribute."""

    site: Site
    receiver: Value
    owner: str
    name: str


@record
class PropertyCalled(Fact):
    """`x.size(...)` or `x.shape(...)`. `site` is the attribute."""

    site: Site
    name: str


@record
class ApiNamed(Fact):
    """Emitted only where it is watched, as it is frequent."""

    site: Site
    name: str


@record
class BuiltinCalled(Fact):
    """A function, constructor or method of MindSpore. `call` leaves the receiver out.

    Calling a built-in Primitive or layer is named like `mindspore.ops.Concat.__call__`.
    """

    name: str
    call: Call
    receiver: Value | None = None
