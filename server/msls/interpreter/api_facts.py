"""What the interpreter notices of the names that code takes from MindSpore."""

from __future__ import annotations

from msls.operators.facts import Fact
from msls.text.records import record
from msls.values.base import Site, Value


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
    """Noticed only if `Machine.notices_names` is set."""

    site: Site
    name: str
