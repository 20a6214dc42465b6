"""A PIL image."""

from __future__ import annotations

from msls.values.base import Site, Unknown, Value
from msls.values.dimensions import Dim
from msls.values.tensors import Role, Tensor, as_leading


class Picture(Value):
    """`channels` is 1 for a grey picture, whose array has only two axes."""

    # By the script itself, from nothing.
    is_made = False

    def __init__(self, height: Dim, width: Dim, channels: Dim, origin: Site | None) -> None:
        self.height = height
        self.width = width
        self.channels = channels
        self.origin = origin

    @property
    def sizes(self) -> tuple[Dim, Dim, Dim]:
        return self.height, self.width, self.channels

    @property
    def array(self) -> Tensor:
        """A file of unknown mode may hold wider numbers too."""
        if self.channels is None:
            array = Tensor(None, None, self.origin, Role.NUMPY)
            array.leading = as_leading(self.sizes[:2])
            return array
        shape = self.sizes[:2] if self.channels == 1 else self.sizes
        return Tensor(shape, "uint8", self.origin, Role.NUMPY)

    def joined(self, other: Picture) -> Picture:
        height, width, channels = (a if a == b else None for a, b in zip(self.sizes, other.sizes))
        return Picture(height, width, channels, self.origin)


class Drawn(Unknown):
    """What a row's code draws at random from a list that is not known, or several such.

    If it is called on a picture it is an augmentation, which is taken to keep the sizes.
    """


DRAWN_AT_RANDOM = Drawn()
