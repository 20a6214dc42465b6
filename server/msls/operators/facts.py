"""What shape functions notice. Rules decide whether it is a fault."""

from __future__ import annotations

from dataclasses import dataclass

from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.dimensions import Polynomial
from msls.values.plain import Tensor


class Fact:
    pass


@dataclass(frozen=True)
class FixedMeetsDynamic(Fact):
    """Axis `axis` of `tensor` has the fixed `size`, and must equal the `dynamic` one."""

    site: Site
    tensor: Tensor
    axis: int
    size: int
    dynamic: Polynomial


@dataclass(frozen=True)
class Reshaped(Fact):
    """`sizes` is the shape asked for; `written` is where, unless given size by size."""

    call: Call
    tensor: Tensor
    sizes: tuple[Value, ...]
    written: Site | None


@dataclass(frozen=True)
class SqueezedWithoutAxis(Fact):
    """`made` is where the Primitive was constructed, if it is one."""

    call: Call
    tensor: Tensor
    made: Site | None


@dataclass(frozen=True)
class Sized(Fact):
    """A tensor or an array is made with the shape `sizes`."""

    site: Site
    sizes: tuple[Value, ...]
    by_numpy: bool


@dataclass(frozen=True)
class Unstacked(Fact):
    site: Site
    count: Polynomial
