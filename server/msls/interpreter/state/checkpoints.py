"""What a checkpoint or an exported graph holds, and how MindSpore matches one to a network."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msls.values.base import Site, Value
from msls.values.dimensions import Shape
from msls.values.objects import DictValue, State


class Weight(NamedTuple):
    shape: Shape
    dtype: str | None


class File(Value):
    """`origin` is the call that wrote it, and None for one on disk.

    It is not `is_sure` if another script is yet to write it.
    """

    def __init__(self, name: str, origin: Site | None) -> None:
        self.name = name
        self.origin = origin
        self.is_sure = True

    def is_like(self, other: Value | None) -> bool:
        """But for where it was written."""
        return isinstance(other, File) and vars(other.copied(origin=self.origin)) == vars(self)


class Weights(File):
    """An entry of None is no tensor. Unless it `is_complete`, there may be more."""

    def __init__(
        self,
        name: str,
        origin: Site | None,
        entries: Mapping[str, Weight | None],
        is_complete: bool,
    ) -> None:
        super().__init__(name, origin)
        self.entries = entries
        self.is_complete = is_complete


class Graph(File):
    """A MindIR file, or what `load` makes of it. Its `inputs` may not be known."""

    def __init__(self, name: str, origin: Site | None, inputs: tuple[Weight, ...] | None) -> None:
        super().__init__(name, origin)
        self.inputs = inputs


# Of the dict that `load_checkpoint` returns.
LOADED = State(Weights)


def weights_in(given: DictValue) -> dict[str, Value]:
    pairs = given.content.pairs.items()
    return {
        key[0]: value
        for key, (_, value) in pairs
        if isinstance(key, tuple) and isinstance(key[0], str)
    }


def matched(names: Sequence[str], keys: Collection[str], is_strict: bool) -> dict[str, str]:
    """The key that each Parameter is loaded from.

    Unless it is strict, MindSpore drops a prefix from the keys where that finds a missing name.
    It never drops one from the network's names.
    """
    found = {name: name for name in names if name in keys}
    missing = [name for name in names if name not in keys]
    while missing and not is_strict:
        endings = tuple(missing)
        longer = [key for key in keys if key.endswith(endings)]
        prefix = next(_prefixes(missing, longer), None)
        if prefix is None:
            break
        found.update((name, prefix + name) for name in missing if prefix + name in keys)
        missing = [name for name in missing if name not in found]
    return found


def _prefixes(names: Iterable[str], keys: Sequence[str]) -> Iterator[str]:
    return (key.removesuffix(name) for name in names for key in keys if key.endswith(name))
