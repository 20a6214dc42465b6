"""Holds a call of MindSpore against its measured contract."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msls.interpreter.facts.contracts import ContractBroken, Given
from msls.interpreter.models import api_names
from msls.interpreter.models.contract_arguments import described, kind_of, looks_of
from msls.interpreter.models.contract_results import measured_result
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.cells import CASTS
from msls.interpreter.state.layers import construction_of
from msls.knowledge.api import Api
from msls.knowledge.contracts import contracts_for, witnesses
from msls.knowledge.contracts.clauses import CALLED, NOT_KNOWN, RECEIVER, Argument, Clause
from msls.knowledge.contracts.tables import ANY_FORM, Contract, contracts_in, form_of, measured_in
from msls.knowledge.libraries import AN_INITIALIZER, REGISTERS_INITIALIZER
from msls.knowledge.release import Version
from msls.knowledge.traits import Kind, traits_of
from msls.operators import OPERATORS
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.objects import Instance
from msls.values.plain import TupleValue
from msls.values.tensors import Role, Tensor

_NUMPY = Role.NUMPY


class _Use(NamedTuple):
    """A call, after that of the constructor if it is an instance that is called."""

    name: str
    calls: tuple[Call, ...]
    receiver: Value | None
    api: Api

    def fits(self, contract: Contract) -> bool:
        for form, names, call in zip(contract.forms, contract.names, self.calls):
            count = len(call.positional)
            if form == ANY_FORM:
                continue
            if form and (not call.is_complete or form != form_of(count, call.keywords)):
                return False
            if not form and count > len(names):
                return False
        return True

    def places(self, contract: Contract) -> Iterator[tuple[str, Call, int | str]]:
        for part in range(len(self.calls)):
            for place in self.calls[part].by_place:
                yield _slot(contract, part, place), self.calls[part], place

    def values(self, contract: Contract) -> dict[str, Value]:
        values = {
            slot: call.positional[place] if isinstance(place, int) else call.keywords[place]
            for slot, call, place in self.places(contract)
        }
        if self.receiver is not None and not isinstance(self.receiver, Instance):
            values[RECEIVER] = self.receiver
        elif isinstance(self.receiver, Instance) and len(self.calls) > 1:
            # A setting that has been assigned since is no longer what the constructor was given.
            values.update((slot, UNKNOWN) for slot in self.receiver.attributes if slot in values)
        return values

    def breaches(
        self, contract: Contract, values: Mapping[str, Value] | None = None
    ) -> Iterator[tuple[Clause, str]]:
        given = values or self.values(contract)

        def argument(slot: str) -> Argument | None:
            value = given.get(slot)
            if value is None:
                return None if all(call.is_complete for call in self.calls) else NOT_KNOWN
            return described(value, self.api)

        if hidden := contract.keywords:
            for keyword in filter(None, self.calls[0].keywords):
                if keyword not in hidden.tolerated:
                    yield hidden._replace(slot=keyword), "other"
        for slot, value in given.items():
            if value is not UNKNOWN and (watching := contract.watching(slot)):
                about = described(value, self.api)
                for clause in watching.get(about.kind, ()):
                    if trait := clause.broken_by(about, argument):
                        yield clause, trait

    def fitting(self, contracts: Sequence[Contract]) -> Contract | None:
        for contract in contracts:
            if self.fits(contract):
                return contract
        return None

    def contract_in(self, version: Version) -> Contract | None:
        return self.fitting(contracts_in(version, self.name))

    def is_suspect(self, contract: Contract) -> bool:
        """This runs for every call, so it costs one look-up for each argument that is known."""
        if contract.keywords and self.calls[0].keywords:
            return True
        screened, last = contract.screened, len(self.calls) - 1
        for part in range(0 if contract.checks_settings else last, last + 1):
            call = self.calls[part]
            given: list[tuple[int | str, Value]] = [*enumerate(call.positional)]
            given += call.keywords.items()
            if self.receiver is not None and not isinstance(self.receiver, Instance):
                given.append((RECEIVER, self.receiver))
            for place, value in given:
                if type(value) is Unknown:
                    continue
                key = (part, place, looks_of(value, self.api))
                if (is_suspect := screened.get(key)) is None:
                    argument = described(value, self.api)
                    clauses = contract.watching(_slot(contract, part, place)).get(argument.kind, ())
                    is_suspect = screened[key] = any(c.may_refuse(argument) for c in clauses)
                if is_suspect:
                    return True
        return False


def _slot(contract: Contract, part: int, place: int | str) -> str:
    names = contract.names[part]
    return CALLED * part + (names[place] if names and isinstance(place, int) else str(place))


def _use_of(
    machine: MindSporeMachine, name: str, call: Call, receiver: Value | None
) -> tuple[_Use, Contract] | None:
    contracts = contracts_for(machine.platform.release, name)
    if not contracts:
        return None
    calls: tuple[Call, ...] = (call,)
    if len(contracts[0].forms) > 1:
        if (made := construction_of(receiver)) is None:
            return None
        calls = (made.call, call)
    use = _Use(name, calls, receiver, machine.api)
    contract = use.fitting(contracts)
    return None if contract is None else (use, contract)


def check_call(
    machine: MindSporeMachine, name: str, call: Call, receiver: Value | None = None
) -> ContractBroken | None:
    """Before the call is evaluated, which may change its arguments. `conclude` comes after."""
    # A layer is called again and again with tensors that look the same.
    made = construction_of(receiver) if name.endswith("__call__") else None
    looks = made and _looks_of_tensors(call)
    if made and looks in made.accepted:
        return None
    found = _use_of(machine, name, call, receiver)
    if found is not None and found[0].is_suspect(found[1]):
        use, contract = found
        if breaches := list(use.breaches(contract)):
            facts = (_confirmed(machine, use, contract, *breach) for breach in breaches)
            return next(filter(None, facts), None)
    if made and looks:
        made.accepted.add(looks)
    return None


def _looks_of_tensors(call: Call) -> Hashable:
    """None if the call has anything else."""
    looks: list[Hashable] = [call.more_positional]
    for value in call.positional:
        if type(value) is Tensor:
            looks.append((value.shape, value.dtype, value.role is _NUMPY))
        elif type(value) is Unknown:
            looks.append(None)
        else:
            return None
    return None if call.keywords else tuple(looks)


def result_of(
    machine: MindSporeMachine, name: str, call: Call, receiver: Value | None = None
) -> Value:
    """Of a call that has neither a model nor a shape function."""
    found = _use_of(machine, name, call, receiver)
    if found is None or not found[1].result or not all(each.is_complete for each in found[0].calls):
        return UNKNOWN
    use, contract = found
    if _is_patched(machine, name):
        return UNKNOWN
    is_cast = isinstance(receiver, Instance) and CASTS in receiver.slots
    return measured_result(contract.result, use.values(contract), call.site, not is_cast)


def conclude(machine: MindSporeMachine, broken: ContractBroken | None, result: Value) -> Value:
    """What follows a call that raises is not to be blamed for its result."""
    if broken is None:
        return result
    machine.emit(broken)
    is_data = isinstance(result, (Tensor, TupleValue))
    return UNKNOWN.with_marks(result.marks) if is_data else result


def _refusal_in(use: _Use, version: Version, clause: Clause, on_cpu: bool) -> Clause | None:
    """A clause of the same sort that refuses the call there. Its slot may have another name."""
    contract = use.contract_in(version)
    alike = [
        other
        for other, _ in (use.breaches(contract) if contract else ())
        if other.sort == clause.sort and (on_cpu or not other.only_on_cpu)
    ]
    return max(alike, key=lambda other: other.in_compiled, default=None)


def _confirmed(
    machine: MindSporeMachine,
    use: _Use,
    contract: Contract,
    clause: Clause,
    trait: str,
) -> ContractBroken | None:
    on_cpu = machine.device_target == "CPU"
    if (clause.only_on_cpu and not on_cpu) or _is_altered(machine, use, clause, trait):
        return None
    if _is_known_better(use, contract, clause):
        return None
    refusals = {
        version: _refusal_in(use, version, clause, on_cpu) for version in measured_in(use.name)
    }
    versions = witnesses(machine.platform.release, use.name)
    agreeing = [refusals[version] for version in versions]
    if None in agreeing:
        return None
    sites: dict[str, Site | None] = {s: c.sites.get(at) for s, c, at in use.places(contract)}
    values = use.values(contract)
    return ContractBroken(
        use.name,
        use.calls[-1],
        use.calls[0] if len(use.calls) > 1 else None,
        contract.clauses,
        clause,
        trait,
        {s: Given(v, described(v, use.api), sites.get(s)) for s, v in values.items()},
        versions,
        tuple(v for v, refusal in refusals.items() if not refusal and use.contract_in(v)),
        _is_constructor(use) or all(each and each.in_compiled for each in agreeing),
        _swap(use, contract, clause, values),
    )


def _is_constructor(use: _Use) -> bool:
    """Python runs its validators, whatever the mode."""
    return len(use.calls) == 1 and isinstance(use.receiver, Instance)


def _is_patched(machine: MindSporeMachine, name: str) -> bool:
    name = name.removesuffix(".__call__")
    owner, _, member = name.rpartition(".")
    parts = [(owner, member), *((name, part) for part in ("__init__", "construct", "__call__"))]
    return any(api_names.is_patched(machine, *part) for part in parts)


def _is_altered(machine: MindSporeMachine, use: _Use, clause: Clause, trait: str) -> bool:
    """Whether what is called may not be what was measured."""
    if _is_patched(machine, use.name):
        return True
    if clause.sort == "text" and AN_INITIALIZER in clause.accepted:
        return REGISTERS_INITIALIZER in machine.patched
    if not isinstance(use.receiver, Instance) or len(use.calls) == 1:
        return False
    is_cast = CASTS in use.receiver.slots and "dtype" in clause.sort
    # A layer's weights may have been replaced or cast since it was made. Its shape function knows.
    rests_on_weights = clause.sort == "tie" or (clause.sort == "dtype" and "float" in trait)
    return is_cast or (
        rests_on_weights and bool(traits_of(use.name.removesuffix(".__call__")).weights)
    )


def _is_known_better(use: _Use, contract: Contract, clause: Clause) -> bool:
    """A shape function knows its axes, and ranks that only several changes together make valid."""
    name = use.name.removesuffix(".__call__")
    if clause.sort not in ("axis", "rank") or name not in OPERATORS:
        return False
    tensors = [value for value in use.values(contract).values() if isinstance(value, Tensor)]
    # The least rank that can be padded is that of the padding.
    pads_more = traits_of(name).kind is Kind.PADDING and "1" in clause.traits
    return clause.sort == "axis" or len(tensors) > 1 or pads_more


def _swap(use: _Use, contract: Contract, clause: Clause, values: Mapping[str, Value]) -> str | None:
    """The one other positional argument that is as much out of place, and fits here."""
    if clause.sort != "kind":
        return None
    slot = clause.slot
    refused = {each.slot for each, _ in use.breaches(contract, values) if each.sort == "kind"}
    peers: Sequence[str] = [
        other
        for other, _, place in use.places(contract)
        if isinstance(place, int) and other.startswith(CALLED) == slot.startswith(CALLED)
    ]
    fitting = [
        other
        for other in (peers if slot in peers else ())
        if other != slot
        and kind_of(values[other], use.api) in clause.accepted
        and other in refused
        and not any(use.breaches(contract, {**values, slot: values[other], other: values[slot]}))
    ]
    return fitting[0] if len(fitting) == 1 else None
