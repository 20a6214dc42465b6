"""The root of all values, and where one came from."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple, TypeVar

from msls.project.source import Source
from msls.syntax import tree

SomeValue = TypeVar("SomeValue", bound="Value")


class Site(NamedTuple):
    source: Source
    node: tree.Node

    @property
    def text(self) -> str:
        return self.source.text[self.node.start : self.node.end]

    @property
    def is_called(self) -> bool:
        """Known from when the call around it begins to be evaluated."""
        return self.node in self.source.derived(Sites).callees

    def at(self, node: tree.Node) -> Site:
        return Site(self.source, node)

    def contains(self, other: Site) -> bool:
        within = self.node.start <= other.node.start and other.node.end <= self.node.end
        return self.source is other.source and within


class Sites(dict[tree.Node, Site]):
    """Those of one file, each made on first use."""

    def __init__(self, source: Source) -> None:
        self._source = source
        # The values of its literals, what its calls call, and where their arguments stand.
        self.constants: dict[tree.Node, Value] = {}
        self.callees: set[tree.Node] = set()
        self.arguments: dict[tree.Node, dict[int | str, Site]] = {}

    def __missing__(self, node: tree.Node) -> Site:
        site = self[node] = tuple.__new__(Site, (self._source, node))
        return site


class Mark:
    """Bits that say what a value was computed from. They follow it even where it is Unknown."""

    RELEASE = 1
    GRAPH_INPUT = 2
    DIFFERENTIATED_INPUT = 4
    WEIGHT = 8
    # This bit and those above it each stand for one place that stops gradients.
    FIRST_BARRIER = 16


class Value:
    origin: Site | None = None
    marks: int = 0
    # How many values this one holds, itself included.
    weight: int = 1
    # For a kind of value that a model defines: what it keeps that can change.
    held: tuple[Value, ...] = ()
    # Rules hear when it is indexed or unpacked, or when the list or dict is whose content it is.
    is_watched: bool = False
    # Of a value that can change: its fingerprint, and the objects whose own rest on it.
    fingerprint: Hashable = None
    holders: tuple[Value, ...] = ()

    def note_change(self) -> None:
        holders, self.holders, self.fingerprint = self.holders, (), None
        for holder in holders:
            holder.note_change()

    def with_marks(self: SomeValue, marks: int) -> SomeValue:
        """This value with exactly these marks, if it is of a kind that carries any."""
        return self

    def copied(self: SomeValue, **changes: object) -> SomeValue:
        copy = object.__new__(type(self))
        copy.__dict__ = {**self.__dict__, **changes}
        return copy


class Markable(Value):
    def with_marks(self: SomeValue, marks: int) -> SomeValue:
        return self if marks == self.marks else self.copied(marks=marks)


class Unknown(Markable):
    """Anything at all. No finding may rest on it."""


UNKNOWN = Unknown()
