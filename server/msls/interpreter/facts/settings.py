"""What the interpreter notices of a script's settings."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from msls.text.records import record
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.objects import DictValue


@record
class KeyMissing(Fact):
    """A key or an attribute is read that neither the configuration nor the project's code gives.

    `site` is the read, and `known` what there is. `is_read` says whether any code reads a name.
    """

    site: Site
    name: str
    declared: Site
    holder: Value
    known: Mapping[str, Value]
    # The name of another configuration that has a key. The script may be meant for that one.
    other_file_with: Callable[[str], str | None]
    is_read: Callable[[str], bool]


@record
class KeyReadAsAttribute(Fact):
    """Of a plain dict."""

    site: Site
    name: str
    declared: Site


@record
class KeyRefused(Fact):
    """A class or a function is given a setting that is none of its fields or parameters."""

    site: Site
    name: str
    key: Site
    owner: str
    fields: tuple[str, ...]


@record
class TextAsNumber(Fact):
    """A string from a configuration or the environment meets a number in Python's arithmetic."""

    site: Site
    text: Value
    # That of the number.
    kind: str


@record
class EntryMissing(Fact):
    """A key is read, popped or deleted that this dict surely lacks."""

    site: Site
    owner: DictValue
    name: str
