"""Settings: the values that a script takes from configuration files and from its own options.

They are known by their origins, which follow them through every copy and merge.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msls.syntax import tree
from msls.text.data import as_yaml_number
from msls.text.records import record
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.objects import (
    OPEN,
    Class,
    DictValue,
    Entries,
    Flag,
    Function,
    Instance,
    Mro,
    Pending,
    State,
    is_fully_known,
    items_of,
)
from msls.values.plain import Const, Scalar, TupleValue, as_str


@record
class Key(tree.Node):
    """The name of a setting, where it is declared."""


@record
class Written(tree.Node):
    """A value in a YAML or JSON file. `key` is that of the innermost mapping that holds it."""

    key: Key | None


@record
class Untyped(tree.Node):
    """The default of an option with no `type`. `is_argument` if it stands in the call itself."""

    is_argument: bool


class Setting(NamedTuple):
    name: str
    site: Site
    value: Value

    @property
    def place(self) -> Place:
        return self.site.source.path, self.site.node.start


Place = tuple[Path, int]
# Other values for some settings, to see what a finding rests on.
Overrides = Mapping[Place, Value]

# Of an instance whose attributes are settings. Its origin is where the first of them is declared.
DECLARED = State(Const)
# Of an instance whose items are its attributes, as an EasyDict's are.
ITEMS_ARE_ATTRIBUTES = Flag()
# Of an instance of a dataclass: their names.
FIELDS = State(TupleValue)
_PASSIVE_METHODS = ("__init__", "__post_init__", "__str__", "__repr__")


class Variable(Unknown):
    """An environment variable that may not be set. If it is, it is a string."""

    def __init__(self, origin: Site, has_default: bool) -> None:
        self.origin = origin
        self.has_default = has_default
        # Code that asks for its type deals with both.
        self.is_tested = False


class NotGiven(Unknown):
    """An option that has no default."""


class VariableText(Scalar):
    """An environment variable that is set, or has a string for its default."""

    def __init__(self, origin: Site) -> None:
        super().__init__("str", origin=origin)


class OpenFile(Value):
    """A configuration file that the script opens, or its text. With no name, the user gives it."""

    def __init__(self, name: str | None) -> None:
        self.name = name


class Attributes(DictValue):
    """An instance's `__dict__`. Change it through `containers.set_entries`."""

    def __init__(self, owner: Instance) -> None:
        super().__init__(Entries({}))
        self.owner = owner
        self.held = (owner,)
        # As old as can be, so that no remembered call hands out a copy of it.
        self.born = -1

    @property
    def content(self) -> Entries:
        origin = declared_at(self.owner)
        pairs = self.owner.attributes.items()
        is_open = origin is None and OPEN in self.owner.slots
        return Entries({(name,): (Const(name, origin), value) for name, value in pairs}, is_open)


NOT_GIVEN = NotGiven()


def is_written(site: Site | None) -> bool:
    """Whether it is a value in a YAML or JSON file."""
    return site is not None and type(site.node) is Written


def declaration(key: Value, value: Value = UNKNOWN) -> Site | None:
    """Where this entry was declared, if it is a setting."""
    if key.origin is not None and type(key.origin.node) is Key:
        return key.origin
    # `**` keeps the origins of the values, but not of the keys.
    node = value.origin and value.origin.node
    if value.origin and type(node) is Written and node.key and isinstance(key, Const):
        declared = value.origin.at(node.key)
        return declared if declared.text.strip("\"'") == key.value else None
    return None


def declared_at(holder: Value) -> Site | None:
    """Where the first of its settings is declared, if this dict or instance holds any."""
    if isinstance(holder, Instance):
        declared = DECLARED.of(holder)
        return declared.origin if declared else None
    pairs = holder.content.pairs.values() if isinstance(holder, DictValue) else ()
    return next((key.origin for key, _ in pairs if declaration(key)), None)


def is_record(mro: Mro) -> bool:
    """A class of the project that only holds data, as a class `Config` or a dataclass does."""
    classes = [base for base in mro if isinstance(base, Class)]
    members = (pair for base in classes for pair in base.attributes.items())
    return is_fully_known(mro) and all(
        name in _PASSIVE_METHODS or not isinstance(member, (Function, Pending))
        for name, member in members
    )


def holds_settings(value: Value) -> bool:
    if isinstance(value, Instance) and OPEN not in value.slots and is_record(value.mro):
        return True
    items = items_of(value)
    return is_written(items[0].origin) if items else declared_at(value) is not None


def is_number_as_text(value: Value) -> bool:
    """An environment variable, or a setting that is a string and looks like a number."""
    if isinstance(value, (Variable, VariableText)):
        return not (isinstance(value, Variable) and value.is_tested)
    text, origin = as_str(value), value.origin
    is_setting = origin is not None and type(origin.node) in (Written, Untyped)
    return text is not None and is_setting and as_yaml_number(text) is not None
