"""The arguments of a call, and callables that are modelled in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from msls.syntax import tree
from msls.values.base import UNKNOWN, Site, Unknown, Value


class Call:
    """`sites` says where each argument was written, by position or keyword.

    `*unknown` ends `positional` and sets `more_positional`; `**unknown` sets `more_keywords`.
    """

    # What this was before a receiver was bound. Most models take that off again.
    _unbound: Call | None = None

    def __init__(
        self,
        site: Site,
        positional: Iterable[Value] = (),
        keywords: Mapping[str, Value] | None = None,
        sites: Mapping[int | str, Site] | None = None,
        more_positional: bool = False,
        more_keywords: bool = False,
        shift: int = 0,
    ) -> None:
        self.site = site
        self.positional = tuple(positional)
        self.keywords = keywords or {}
        self._sites = sites or {}
        self._shift = shift
        self.more_positional = more_positional
        self.more_keywords = more_keywords

    @property
    def sites(self) -> Mapping[int | str, Site]:
        """Binding a receiver shifts the positions, and most calls are never asked for them."""
        if shift := self._shift:
            self._shift, self._sites = (
                0,
                {
                    place + shift if isinstance(place, int) else place: site
                    for place, site in self._sites.items()
                    if isinstance(place, str) or place + shift >= 0
                },
            )
        return self._sites

    @sites.setter
    def sites(self, sites: Mapping[int | str, Site]) -> None:
        self._sites, self._shift = sites, 0

    @property
    def is_complete(self) -> bool:
        return not (self.more_positional or self.more_keywords)

    @property
    def is_written(self) -> bool:
        return isinstance(self.site.node, tree.Call)

    @property
    def values(self) -> tuple[Value, ...]:
        return (*self.positional, *self.keywords.values()) if self.keywords else self.positional

    @property
    def by_place(self) -> dict[int | str, Value]:
        places: list[int | str] = [*range(len(self.positional)), *self.keywords]
        return dict(zip(places, self.values))

    @property
    def marks(self) -> int:
        marks = 0
        for value in self.values:
            marks |= value.marks
        return marks

    def place(self, position: int | None, *names: str) -> int | str | None:
        if position is not None and position < len(self.positional):
            return position
        for name in names:
            if name in self.keywords:
                return name
        return None

    def get(self, position: int | None, *names: str) -> Value | None:
        """An argument: None if it was surely left out, Unknown if a star may hold it."""
        if position is not None and position < len(self.positional):
            return self.positional[position]
        for name in names:
            if name in self.keywords:
                return self.keywords[name]
        hidden = (position is not None and self.more_positional) or (names and self.more_keywords)
        return UNKNOWN if hidden else None

    def site_of(self, position: int | None, *names: str) -> Site | None:
        place = self.place(position, *names)
        return None if place is None else self.sites.get(place)

    def replacing(
        self,
        positional: Iterable[Value],
        keywords: Mapping[str, Value] | None = None,
        shift: int = 0,
    ) -> Call:
        """Other values at the same sites, the positional ones `shift` places further on."""
        # Sites that a shift drops must not come back with the next one.
        sites = self.sites if self._shift < 0 else self._sites
        keywords = self.keywords if keywords is None else keywords
        more = self.more_positional, self.more_keywords
        return Call(self.site, positional, keywords, sites, *more, self._shift + shift)

    def with_first(self, *values: Value) -> Call:
        call = self.replacing(values + self.positional, shift=len(values))
        call._unbound = self if len(values) == 1 else None
        return call

    def without_first(self, count: int = 1) -> Call:
        if count == 1 and self._unbound is not None:
            return self._unbound
        return self.replacing(self.positional[count:], shift=-count)

    def mapped(self, change: Callable[[Value], Value]) -> Call:
        positional = tuple(map(change, self.positional))
        if not self.keywords:
            return self if positional == self.positional else self.replacing(positional)
        return self.replacing(positional, {n: change(value) for n, value in self.keywords.items()})


def made_up_call(site: Site, *positional: Value, complete: bool = False) -> Call:
    """A call that is not written anywhere, such as the one that evaluates a Cell alone."""
    span = site.at(tree.Node(site.node.start, site.node.end))
    return Call(span, positional, more_positional=not complete)


class Generator(Unknown):
    """What calling a generator function gives. Only a model that wants its items runs it."""

    def __init__(self, function: Value, call: Call) -> None:
        self.function = function
        self.call = call


class Native(Value):
    """A callable made by a model, such as the result of `jit` or `partial`.

    If it `wraps` a function, it has that function's signature and binds `self` like it.
    """

    def __init__(
        self, run: Callable[[Call], Value], wraps: Value | None = None, held: Iterable[Value] = ()
    ) -> None:
        self.held = tuple(held) if wraps is None else (wraps, *held)
        self.run = run
        self.wraps = wraps
