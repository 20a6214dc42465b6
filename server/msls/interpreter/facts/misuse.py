"""A value is used as what it is not."""

from __future__ import annotations

from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.objects import Instance
from msls.values.plain import TupleValue


@record
class DataCalled(Fact):
    """A dtype, an array or None is called."""

    callee: Value
    call: Call


@record
class AttributeOfNonTensor(Fact):
    """It is read from None, a tuple, a list, a NumPy array or a method, which lacks it."""

    site: Site
    owner: Value
    name: str


@record
class OddOperand(Fact):
    """`value` is None, a method, an instance or a tuple of tensors. A unary one has no `other`."""

    site: Site
    symbol: str
    value: Value
    other: Value | None
    is_left: bool


@record
class OddSubscript(Fact):
    """None or a function is indexed, or a tuple or a list is given several indices."""

    site: Site
    owner: Value


@record
class AttributeNotSet(Fact):
    """Neither this Cell nor a class of the project is known to have it."""

    site: Site
    cell: Instance
    name: str


@record
class UnpackedUnevenly(Fact):
    """A tuple that holds an array has another length than its pattern."""

    target: Site
    value: TupleValue
    targets: int
