"""A sequence has another length than the code takes it to have."""

from __future__ import annotations

from msls.text.records import record
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.plain import TupleValue


@record
class CountsDiffer(Fact):
    """`value` has `count` items, and is unpacked into a `target` that has `needed` names."""

    target: Site
    value: Value
    count: int
    needed: int


@record
class ItemMissing(Fact):
    site: Site
    owner: TupleValue
    position: int
