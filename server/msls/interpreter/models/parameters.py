"""Listing the Parameters of a Cell, and reading and writing their names and `requires_grad`."""

from __future__ import annotations

from collections.abc import Callable

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method, model
from msls.interpreter.state.parameters import (
    NAMING,
    REQUIRES_GRAD,
    Naming,
    Parameter,
    Parameters,
    identity_of,
    name_of,
    parameters_of,
)
from msls.interpreter.state.training import CellParameters
from msls.knowledge.api import CELL
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Value
from msls.values.constants import MAX_ITEMS, truth_of
from msls.values.objects import (
    UNKNOWN_ENTRIES,
    DictValue,
    Entries,
    Instance,
    ListValue,
    State,
    clock,
)
from msls.values.plain import NONE, TRUE, Const, Lazy, Scalar, TupleValue, as_str
from msls.values.tensors import Role, Tensor

_NOT_KNOWN = Parameters((), is_complete=False)
_EDITED = State(Const)


def any_weight() -> Tensor:
    return Tensor(None, None, role=Role.PARAMETER).with_marks(Mark.WEIGHT)


def _listed(machine: MindSporeMachine, cell: Instance, recurse: Value | None) -> Parameters:
    deep, function = truth_of(recurse or TRUE), machine.frame.function
    # A library's constructor walks them to initialise them, which would only spend the budget.
    is_initialising = machine.context.alone and function and function.owner
    if deep is None or is_initialising or machine.budget.steps < 0:
        return _NOT_KNOWN
    machine.training.looks += 1
    found = parameters_of(cell, deep)
    for each in found.items:
        if identity := identity_of(each.tensor):
            machine.training.names[identity] = identity.slots[NAMING], each.name
    return found if len(found.items) <= MAX_ITEMS else _NOT_KNOWN


def _each(found: Parameters, made: Callable[[Parameter], Value]) -> tuple[Value, ...] | None:
    return tuple(map(made, found.items)) if found.is_complete else None


def _text(text: str | None) -> Value:
    return Scalar("str") if text is None else Const(text)


def _by_training(
    machine: MindSporeMachine, cell: Instance, call: Call, wanted: bool
) -> tuple[Value, ...] | None:
    found = _listed(machine, cell, call.get(0, "recurse"))
    is_known = all(each.requires_grad is not None for each in found.items)
    if not found.is_complete or not is_known or machine.training.froze_unseen:
        return None
    return tuple(each.tensor for each in found.items if each.requires_grad is wanted)


@method(f"{CELL}.trainable_params")
def _trainable_params(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    content = CellParameters(_by_training(machine, cell, call, True), call.site, any_weight())
    content.cell = cell
    return ListValue(content, call.site)


@method(f"{CELL}.untrainable_params")
def _untrainable_params(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    items = _by_training(machine, cell, call, False)
    return ListValue(TupleValue(items, call.site, any_weight().with_marks(0)), call.site)


@method(f"{CELL}.get_parameters")
def _get_parameters(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    items = _each(_listed(machine, cell, call.get(0, "expand")), lambda each: each.tensor)
    return Lazy(TupleValue(items, call.site, any_weight()), "generator")


@method(f"{CELL}.parameters_and_names")
def _parameters_and_names(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    found = _NOT_KNOWN if call.values else _listed(machine, cell, None)
    items = _each(found, lambda each: TupleValue((_text(each.path), each.tensor)))
    any_pair = TupleValue((Scalar("str"), any_weight()))
    return Lazy(TupleValue(items, call.site, any_pair), "generator")


@method(f"{CELL}.parameters_dict")
def _parameters_dict(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    found = _listed(machine, cell, call.get(0, "recurse"))
    if not found.is_complete or any(each.name is None for each in found.items):
        return DictValue(UNKNOWN_ENTRIES, call.site)
    return DictValue(
        Entries({(p.name,): (Const(p.name), p.tensor) for p in found.items}), call.site
    )


@method(f"{CELL}.update_parameters_name")
def _update_parameters_name(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    prefix = as_str(call.get(0, "prefix") or Const("")) if len(call.values) < 2 else None
    for each in parameters_of(cell).items:
        name = None if prefix is None or each.path is None else prefix + each.path
        write(machine, each.tensor, "name", _text(name))
    return NONE


def read(machine: MindSporeMachine, tensor: Tensor, name: str) -> Value:
    """`name` or `requires_grad`."""
    identity, training = identity_of(tensor), machine.training
    if identity is None:
        return UNKNOWN
    training.looks += 1
    if name == "requires_grad":
        return UNKNOWN if training.froze_unseen else identity.slots[REQUIRES_GRAD]
    return _text(known_name(machine, tensor))


def known_name(machine: MindSporeMachine, value: Value) -> str | None:
    identity, training = identity_of(value), machine.training
    if identity is None or training.renamed_unseen:
        return None
    naming = identity.slots[NAMING]
    if training.names.get(identity, (None,))[0] is not naming:
        training.names[identity] = naming, name_of(identity)
    return training.names[identity][1]


def write(machine: MindSporeMachine, owner: Value, name: str, value: Value) -> None:
    """To a Parameter, or to what may be one."""
    identity, training = identity_of(owner), machine.training
    if name in ("requires_grad", "name") and identity:
        if name == "name":
            machine.heap.write(identity, NAMING, Naming(as_str(value), next(clock)))
        else:
            machine.heap.write(identity, REQUIRES_GRAD, value)
        if identity.owner:
            # Its Cell is no longer like a new one, which a remembered call would take it for.
            machine.heap.store(identity.owner, _EDITED, Const(name, value.origin))
    elif machine.is_heard:
        training.froze_unseen |= name == "requires_grad"
        training.renamed_unseen |= name == "name"
        training.set_phase_unseen |= name == "training"


@model("builtins.id")
def _id(machine: MindSporeMachine, call: Call) -> Value:
    """Groups are often told apart by it."""
    identity = identity_of(call.get(0))
    machine.training.looks += identity is not None
    return Const(identity.number) if identity else Scalar("int")
