"""Holds a call of MindSpore against its measured contract."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msls.interpreter.facts.contracts import ContractBroken, Given
from msls.interpreter.models import api_names, compilation
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.cells import CASTS
from msls.interpreter.state.layers import builtin_name, construction_of
from msls.knowledge.api import CELL, Api
from msls.knowledge.contracts import witnesses
from msls.knowledge.contracts.clauses import CALLED, NOT_KNOWN, RECEIVER, Argument, Clause
from msls.knowledge.contracts.tables import Contract, contracts_in, form_of, measured
from msls.knowledge.dtypes import DTYPE_NAMES
from msls.knowledge.release import Version
from msls.knowledge.traits import traits_of
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import Class, External, Instance, ListValue, derives_from, items_of
from msls.values.plain import Const, DType, Scalar, TupleValue
from msls.values.tensors import Role, Tensor

_KINDS = {type(None): "None", bool: "bool", int: "int", float: "float", str: "str"}
# A layer's weights may have been replaced or cast since it was made. Its shape function knows.
_REST_ON_WEIGHTS = ("tie", "dtype")


def _kind_of(value: Value, api: Api) -> str:
    if isinstance(value, Const):
        return _KINDS.get(type(value.value), "")
    if isinstance(value, Tensor):
        # Without axes, it may be one of NumPy's scalars, which pass for numbers.
        return "Tensor" if value.role is not Role.NUMPY else "ndarray" if value.shape else ""
    if isinstance(value, Scalar):
        return value.kind
    if isinstance(value, (TupleValue, ListValue)):
        return "list" if isinstance(value, ListValue) else "tuple"
    if isinstance(value, Instance):
        return "Cell" if value.is_a(CELL) and _is_only_a_cell(value) else ""
    if isinstance(value, External) and (symbol := api.symbol(value.name)):
        return {"dtype": "dtype", "cell": "class"}.get(symbol.kind, "")
    if isinstance(value, Class):
        return "class" if derives_from(value.mro, CELL) else ""
    return "dtype" if isinstance(value, DType) and not value.from_numpy else ""


def _is_only_a_cell(cell: Instance) -> bool:
    """The probe was a plain layer. A container can also be iterated over and indexed."""
    return not builtin_name(cell).endswith(("CellList", "SequentialCell", "CellDict"))


def _described(value: Value, api: Api, is_item: bool = False) -> Argument:
    kind = _kind_of(value, api)
    if isinstance(value, Const):
        return Argument(kind, value.value)
    if isinstance(value, Tensor):
        return Argument(kind, ..., value.shape, value.dtype) if kind else NOT_KNOWN
    if kind == "dtype":
        name = value.name if isinstance(value, (DType, External)) else None
        return Argument(kind, DTYPE_NAMES.get(name or "", name) or ...)
    if not is_item and (items := items_of(value)) is not None:
        return Argument(kind, items=tuple(_described(item, api, True) for item in items))
    return Argument(kind)


class _Use(NamedTuple):
    """A call, after that of the constructor if it is an instance that is called."""

    name: str
    calls: tuple[Call, ...]
    receiver: Value | None
    api: Api

    def fits(self, contract: Contract) -> bool:
        for form, names, call in zip(contract.forms, contract.names, self.calls):
            count = len(call.positional)
            if form and (not call.is_complete or form != form_of(count, call.keywords)):
                return False
            if not form and count > len(names):
                return False
        return True

    def places(self, contract: Contract, first: int = 0) -> Iterator[tuple[str, Call, int | str]]:
        for part in range(first, len(self.calls)):
            call, names, prefix = self.calls[part], contract.names[part], CALLED * part
            for position in range(len(call.positional)):
                yield prefix + (names[position] if names else str(position)), call, position
            for keyword in call.keywords:
                yield prefix + keyword, call, keyword

    def values(self, contract: Contract, first: int = 0) -> dict[str, Value]:
        values = {
            slot: call.positional[place] if isinstance(place, int) else call.keywords[place]
            for slot, call, place in self.places(contract, first)
        }
        if isinstance(self.receiver, Tensor):
            values[RECEIVER] = self.receiver
        elif not first and isinstance(self.receiver, Instance) and len(self.calls) > 1:
            # A setting that has been assigned since is no longer what the constructor was given.
            values.update((slot, UNKNOWN) for slot in self.receiver.attributes if slot in values)
        return values

    def breaches(
        self, contract: Contract, values: Mapping[str, Value] | None = None
    ) -> Iterator[tuple[Clause, str]]:
        def argument(slot: str) -> Argument | None:
            value = (values or self.values(contract)).get(slot)
            if value is None:
                return None if all(call.is_complete for call in self.calls) else NOT_KNOWN
            return _described(value, self.api)

        first = 0 if contract.checks_settings else len(self.calls) - 1
        for slot, value in (values or self.values(contract, first)).items():
            if value is not UNKNOWN and (watching := contract.watching(slot)):
                for clause in watching.get(_kind_of(value, self.api), ()):
                    if trait := clause.broken_by(_described(value, self.api), argument):
                        yield clause, trait

    def contract_in(self, version: Version) -> Contract | None:
        for contract in contracts_in(version, self.name):
            if self.fits(contract):
                return contract
        return None


def check_call(
    machine: MindSporeMachine, name: str, call: Call, receiver: Value | None = None
) -> ContractBroken | None:
    """Before the call is evaluated, which may change its arguments. `conclude` comes after."""
    versions = witnesses(machine.platform.release, name)
    if not versions:
        return None
    calls: tuple[Call, ...] = (call,)
    if name.endswith(".__call__"):
        if (made := construction_of(receiver)) is None:
            return None
        calls = (made.call, call)
    use = _Use(name, calls, receiver, machine.api)
    contract = use.contract_in(versions[0])
    for clause, trait in use.breaches(contract) if contract else ():
        if contract and (fact := _confirmed(machine, use, contract, clause, trait, versions)):
            return fact
    return None


def conclude(machine: MindSporeMachine, broken: ContractBroken | None, result: Value) -> Value:
    """What follows a call that raises is not to be blamed for its result."""
    if broken is None:
        return result
    machine.emit(broken)
    return UNKNOWN.with_marks(result.marks) if isinstance(result, Tensor) else result


def _refusal_in(use: _Use, version: Version, clause: Clause, on_cpu: bool) -> Clause | None:
    """A clause of that release that refuses the same argument in the same way."""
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
    versions: tuple[Version, ...],
) -> ContractBroken | None:
    on_cpu = compilation.device_target(machine) == "CPU"
    if (clause.only_on_cpu and not on_cpu) or _is_altered(machine, use, clause):
        return None
    refusals = {version: _refusal_in(use, version, clause, on_cpu) for version in measured()}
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
        {s: Given(v, _described(v, use.api), sites.get(s)) for s, v in values.items()},
        versions,
        tuple(v for v, refusal in refusals.items() if not refusal and use.contract_in(v)),
        _is_constructor(use) or all(each and each.in_compiled for each in agreeing),
        _swap(use, contract, clause, values),
    )


def _is_constructor(use: _Use) -> bool:
    """Python runs its validators, whatever the mode."""
    return len(use.calls) == 1 and isinstance(use.receiver, Instance)


def _is_altered(machine: MindSporeMachine, use: _Use, clause: Clause) -> bool:
    """Whether what is called may not be what was measured."""
    name = use.name.removesuffix(".__call__")
    owner, _, member = name.rpartition(".")
    parts = [(owner, member), *((name, part) for part in ("__init__", "construct", "__call__"))]
    if any(api_names.is_patched(machine, *part) for part in parts):
        return True
    if not isinstance(use.receiver, Instance) or len(use.calls) == 1:
        return False
    is_cast = CASTS in use.receiver.slots and "dtype" in clause.sort
    return is_cast or (bool(traits_of(name).weights) and clause.sort in _REST_ON_WEIGHTS)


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
        and _kind_of(values[other], use.api) in clause.accepted
        and other in refused
        and not any(use.breaches(contract, {**values, slot: values[other], other: values[slot]}))
    ]
    return fitting[0] if len(fitting) == 1 else None
