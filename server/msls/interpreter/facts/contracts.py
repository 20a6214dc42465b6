"""What the interpreter notices of the arguments that MindSpore is given."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msls.knowledge.contracts.clauses import Argument, Clause
from msls.knowledge.release import Version
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact


class Given(NamedTuple):
    """An argument, and where it is written."""

    value: Value
    about: Argument
    site: Site | None


@record
class ContractBroken(Fact):
    """Emitted after the call, so that all else that is known of it has been said.

    Each of the `versions` refuses the `trait` of the argument in the clause's slot, and `lenient`
    are measured releases that do not. `made` is the call that built what is being called, and
    `swap` is the slot with which the argument could trade places. `clauses` is the whole contract.
    """

    name: str
    call: Call
    made: Call | None
    clauses: Sequence[Clause]
    clause: Clause
    trait: str
    given: Mapping[str, Given]
    versions: tuple[Version, ...]
    lenient: tuple[Version, ...]
    holds_in_compiled: bool
    swap: str | None
