"""What a class inherits from MindSpore's, and how a Cell treats its attributes."""

from __future__ import annotations

from collections.abc import Sequence, Set
from functools import lru_cache

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import AssignedBeforeInit, CellCreated, ConstructCalledDirectly
from msls.interpreter.facts.gradients import WeightUse
from msls.interpreter.facts.misuse import AttributeNotSet
from msls.interpreter.facts.python import AttributeAssigned
from msls.interpreter.models import adoption, api_names, extensions
from msls.interpreter.models.barriers import behind_barrier
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import all_models
from msls.interpreter.python import lost_writes
from msls.interpreter.python.attributes import class_attribute
from msls.interpreter.state.cells import (
    AUTO_PREFIX,
    CHILD_NAMES,
    TRAINING,
    cells_within,
    child_cells,
    is_parameter,
    named_children,
    needs_cell_init,
)
from msls.interpreter.state.extensions import EXTENSION
from msls.interpreter.state.parameters import ParameterTuple, held_by
from msls.knowledge.api import Api
from msls.knowledge.api.symbols import CELL, PARAMETER, PRIMITIVE, TENSOR
from msls.knowledge.renames import CELL_METHODS, NEEDLESS_METHODS
from msls.knowledge.traits import traits_of
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import CONTENT, EMPTY_BASES, Class, External, Instance, Mro, items_of
from msls.values.plain import Array, Scalar, is_none
from msls.values.tensors import Role, Tensor

_TABLES = ("_cells", "__dict__")
_CLASSES_OF = {
    Role.DATA: {TENSOR},
    Role.PARAMETER: {TENSOR, PARAMETER},
    Role.NUMPY: {"numpy.ndarray"},
}
_ARRAY_CLASSES = frozenset().union(*_CLASSES_OF.values())


def bases_of(machine: MindSporeMachine, name: str) -> Sequence[str] | None:
    symbol = machine.api.symbol(name)
    return None if symbol is None else symbol.bases


def inherited(machine: MindSporeMachine, base: str, name: str) -> Value | None:
    patches = machine.process.patches.slots
    return (patches.get(f"{base}.{name}") if patches else None) or _method(machine.api, base, name)


@lru_cache(maxsize=8192)
def _method(api: Api, base: str, name: str) -> External | None:
    symbol = api.symbol(base) if name == "construct" else None
    is_there = (
        f"{base}.{name}" in all_models().functions
        or (name == "__init__" and base not in EMPTY_BASES)
        or (symbol is not None and symbol.kind == "cell" and base != CELL)
    )
    return External(f"{base}.{name}") if is_there else None


def derives_from_known(_: MindSporeMachine, instance: Instance) -> bool:
    return instance.is_a(CELL) or instance.is_a(PRIMITIVE)


def is_concrete(machine: MindSporeMachine, name: str) -> bool:
    symbol = machine.api.symbol(name)
    return name in _ARRAY_CLASSES or name == CELL or (symbol is not None and symbol.kind == "cell")


def is_worth_assuming(machine: MindSporeMachine, name: str) -> bool:
    return bool(traits_of(name).weights) and machine.api.symbol(name) is not None


def classes_of(_: MindSporeMachine, array: Array) -> Set[str] | None:
    return _CLASSES_OF.get(array.role) if isinstance(array, Tensor) else None


def note_created(machine: MindSporeMachine, instance: Instance, call: Call) -> None:
    if instance.is_a(CELL):
        machine.emit(CellCreated(instance, call))


def check_inherited(
    machine: MindSporeMachine, instance: Instance, method: External, site: Site
) -> None:
    owner, _, name = method.name.rpartition(".")
    if owner == CELL and name != "__init__":
        _of_built_in_cell(machine, instance, name, site)


def attribute_from_base(
    machine: MindSporeMachine, instance: Instance, bases: Mro, name: str, site: Site
) -> Value | None:
    if extension := EXTENSION.of(instance):
        return extensions.member(machine, extension, name, site)
    readers = all_models().attributes
    for base in bases if name in machine.external_attributes else ():
        if isinstance(base, External) and (reader := readers.get(f"{base.name}.{name}")):
            return reader(machine, instance, name)
    if name in _TABLES and instance.is_a(CELL) and lost_writes.may_be_written(machine, site):
        lost_writes.forget_alike(machine, instance, instance if name == "_cells" else UNKNOWN)
    if instance.is_a(CELL) and not name.startswith("__"):
        is_own = CONTENT in instance.slots and machine.api.described(f"{CELL}.{name}") is None
        if is_own and (child := _named_child(instance, name)):
            return child
        found = _of_built_in_cell(machine, instance, name, site)
        if found is UNKNOWN and not machine.frame.is_raising:
            machine.emit(AttributeNotSet(site, instance, name))
        if site.is_called and name in ("train", "eval") and found is UNKNOWN:
            # PyTorch's methods say which phase is meant, whatever becomes of the call.
            for cell in cells_within(instance):
                machine.heap.write(cell, TRAINING, UNKNOWN)
        return found if site.is_called else UNKNOWN
    return None


def _named_child(container: Instance, name: str) -> Value | None:
    """A container that was made from a dict has its children as attributes."""
    is_listed = items_of(container.slots[CONTENT]) is not None
    if is_listed and CHILD_NAMES not in container.slots:
        return None
    is_method = name in CELL_METHODS or name in NEEDLESS_METHODS
    return dict(named_children(container)).get(name, None if is_method else UNKNOWN)


def _of_built_in_cell(machine: MindSporeMachine, cell: Instance, name: str, site: Site) -> Value:
    """A method that has no model, if it is one."""
    foreign = [base for base in cell.mro if not isinstance(base, Class)]
    owners = [b.name for b in foreign if isinstance(b, External) and machine.api.symbol(b.name)]
    if len(owners) < len(foreign) or class_attribute(machine, cell.mro, "__getattr__"):
        return UNKNOWN
    api_names.check_attribute(machine, cell, owners, name, site)
    if owners != [CELL] or machine.api.described(f"{CELL}.{name}") is None:
        return UNKNOWN

    def run(call: Call) -> Value:
        machine.emit(BuiltinCalled(f"{CELL}.{name}", call, cell))
        return machine.call(UNKNOWN, call)

    return Native(run)


def note_read(
    machine: MindSporeMachine, instance: Instance, name: str, value: Value, site: Site
) -> None:
    uses = machine.gradients.weight_uses
    if isinstance(value, Tensor) and is_parameter(value):
        held_by(instance, value)
        if uses is not None:
            uses.append(WeightUse(site, value))
    if name == "construct" and instance.is_a(CELL):
        machine.emit(ConstructCalledDirectly(instance, site))


def _is_registered(value: Value) -> bool:
    """Whether `Cell.__setattr__` records such a value."""
    is_part = isinstance(value, Instance) and (value.is_a(CELL) or value.is_a(PRIMITIVE))
    return is_part or is_parameter(value)


def intercept_write(
    machine: MindSporeMachine, fact: AttributeAssigned, instance: Instance
) -> Value | None:
    context, value, had_parameter = machine.context, fact.value, is_parameter(fact.old)
    if AUTO_PREFIX not in instance.slots and needs_cell_init(instance) and _is_registered(value):
        machine.emit(AssignedBeforeInit(fact.target, instance))
    if (
        context.may_be_compiled
        or had_parameter
        or fact.name in instance.slots
        or fact.name == "requires_grad"
    ):
        machine.emit(fact)
    if context.compilation and not had_parameter and value.marks & context.gradient:
        value = behind_barrier(machine, value, fact)
    updates_in_place = had_parameter and not is_parameter(value) and instance.is_a(CELL)
    is_taken_in = isinstance(value, (Tensor, Scalar)) or context.may_be_compiled
    if updates_in_place and is_taken_in:
        return None
    if isinstance(value, (Instance, Tensor, ParameterTuple)) and instance.is_a(CELL):
        adoption.note_attribute(machine, instance, fact.name, value)
        if is_none(instance.slots.get(fact.name)):
            # It is registered only now, so it comes after the others.
            machine.heap.write(instance, fact.name, None)
    return value


def escape_instance(machine: MindSporeMachine, instance: Instance) -> Sequence[Value] | None:
    """A Cell keeps its attributes: such code loads its weights or sets its phase, seldom more."""
    if not instance.is_a(CELL):
        return None
    machine.heap.write(instance, TRAINING, UNKNOWN)
    return child_cells(instance)
