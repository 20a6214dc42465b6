"""Reading and writing attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msls.interpreter import api_use, containers, modules, names
from msls.interpreter.barriers import behind_barrier
from msls.interpreter.facts import (
    AttributeAssigned,
    AttributeMissing,
    BuiltinCalled,
    ConstructCalledDirectly,
    WeightUse,
)
from msls.interpreter.graph_facts import AssignedBeforeInit, AttributeRead
from msls.interpreter.records import AUTO_PREFIX, Extremes, GradientResult, OpenFile
from msls.interpreter.tensor_attributes import METADATA, read_tensor_attribute
from msls.knowledge.api import CELL, PRIMITIVE
from msls.knowledge.effects import Mode
from msls.knowledge.libraries import EMPTY_BASES
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Mark, Site, Unknown, Value
from msls.values.objects import (
    OPEN,
    Bound,
    Class,
    Descriptor,
    DictValue,
    External,
    Function,
    Instance,
    ListValue,
    Module,
    Super,
)
from msls.values.plain import (
    Const,
    DType,
    Role,
    Scalar,
    Tensor,
    TupleValue,
    scalar_kind,
)

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine


def is_fully_known(lineage: tuple[Value, ...]) -> bool:
    """Whether every base class is the project's own, or adds nothing."""
    return all(
        OPEN not in base.slots
        if isinstance(base, Class)
        else isinstance(base, External) and base.name in EMPTY_BASES
        for base in lineage
    )


def class_attribute(machine: Machine, lineage: tuple[Value, ...], name: str) -> Value | None:
    """An attribute as the first class that is known to have it holds it, unbound."""
    for base in lineage:
        if isinstance(base, Class):
            if (found := names.slot(machine, base, name)) is not None:
                return found
        elif isinstance(base, External):
            member = f"{base.name}.{name}"
            if patched := machine.process.slots.get(member):
                return patched
            if member in machine.models.functions or _surely_has(machine, base.name, name):
                return External(member)
        elif name in ("__init__", "__call__", "construct"):
            return UNKNOWN
    return None


def _surely_has(machine: Machine, base: str, name: str) -> bool:
    if name == "__init__":
        return base not in EMPTY_BASES
    symbol = machine.api.symbol(base) if name == "construct" else None
    return symbol is not None and symbol.kind == "cell" and base != CELL


def method_of(machine: Machine, instance: Instance, name: str) -> Value | None:
    found = class_attribute(machine, instance.lineage, name)
    return None if found is None else bound(found, instance)


def bound(attribute: Value, instance: Instance) -> Value:
    if isinstance(attribute, Descriptor) and attribute.kind != "property":
        is_static = attribute.kind == "staticmethod"
        return attribute.function if is_static else Bound(attribute.function, instance.lineage[0])
    if isinstance(attribute, Function) or (isinstance(attribute, Native) and attribute.wraps):
        return Bound(attribute, instance)
    if isinstance(attribute, External) and instance.is_a(attribute.name.rpartition(".")[0]):
        return Bound(attribute, instance)
    return attribute


def read_attribute(machine: Machine, owner: Value, name: str, site: Site) -> Value:
    if machine.context.mode is not Mode.PYNATIVE and isinstance(owner, (Instance, Class)):
        machine.notice(AttributeRead(site, owner, name))
    if isinstance(owner, Instance):
        return _of_instance(machine, owner, owner.lineage, name, site)
    if isinstance(owner, Unknown):
        return UNKNOWN.with_marks(owner.marks & Mark.RELEASE) if name in METADATA else owner
    if isinstance(owner, External):
        return api_use.read_member(machine, owner.name, name, site)
    if isinstance(owner, Tensor):
        return read_tensor_attribute(machine, owner, name, site)
    if isinstance(owner, Module):
        return modules.module_member(machine, owner, name)
    if isinstance(owner, Class):
        return _of_class(machine, owner, (owner, *owner.lineage), name)
    if isinstance(owner, Super):
        return _of_super(machine, owner, name, site)
    if isinstance(owner, Function):
        return Const(owner.name) if name == "__name__" else owner.slots.get(name, UNKNOWN)
    if isinstance(owner, OpenFile) and name == "read":
        return Native(lambda _: owner)
    if isinstance(owner, Descriptor) and name in ("setter", "deleter"):
        return Native(lambda _: owner)
    return _of_plain_data(machine, owner, name, site)


def _of_instance(
    machine: Machine, instance: Instance, lineage: tuple[Value, ...], name: str, site: Site
) -> Value:
    value = instance.slots.get(name) if lineage is instance.lineage else None
    if value is None:
        value = _from_classes(machine, instance, lineage, name, site)
    if machine.weight_uses is not None and is_parameter(value) and isinstance(value, Tensor):
        machine.weight_uses.append(WeightUse(site, value))
    if name == "construct" and lineage is instance.lineage and instance.is_a(CELL):
        machine.notice(ConstructCalledDirectly(instance, site))
    return value


def _from_classes(
    machine: Machine, instance: Instance, lineage: tuple[Value, ...], name: str, site: Site
) -> Value:
    found = class_attribute(machine, lineage, name)
    if isinstance(found, Descriptor) and found.kind == "property":
        return machine.call(found.function, Call(site, [instance]))
    if isinstance(found, External) and found.name == f"{CELL}.{name}":
        _of_built_in_cell(machine, instance, name, site)
    if found is not None:
        is_data = not isinstance(found, (Function, Native, Descriptor, External, Class))
        # An attribute of the instance that was not seen may hide the class's.
        return UNKNOWN if is_data and OPEN in instance.slots else bound(found, instance)
    if name == "__class__":
        return instance.lineage[0]
    for base in lineage:
        reader = isinstance(base, External) and machine.models.attributes.get(f"{base.name}.{name}")
        if reader:
            return reader(machine, instance, name)
    if instance.is_a(CELL) and not name.startswith("__"):
        return _of_built_in_cell(machine, instance, name, site) if site.is_called else UNKNOWN
    # An unknown method may change its receiver.
    return Bound(UNKNOWN, instance) if site.is_called else UNKNOWN


def _of_built_in_cell(machine: Machine, cell: Instance, name: str, site: Site) -> Value:
    """A method that has no model, if it is one."""
    foreign = [base for base in cell.lineage if not isinstance(base, Class)]
    owners = [b.name for b in foreign if isinstance(b, External) and machine.api.symbol(b.name)]
    if len(owners) < len(foreign) or class_attribute(machine, cell.lineage, "__getattr__"):
        return UNKNOWN
    api_use.check_attribute(machine, cell, owners, name, site)
    if owners != [CELL] or machine.api.described(f"{CELL}.{name}") is None:
        return UNKNOWN

    def run(call: Call) -> Value:
        machine.notice(BuiltinCalled(f"{CELL}.{name}", call, cell))
        return machine.call(UNKNOWN, call)

    return Native(run)


def _of_class(machine: Machine, owner: Value, lineage: tuple[Value, ...], name: str) -> Value:
    if name == "__name__" and isinstance(owner, Class):
        return Const(owner.name)
    found = class_attribute(machine, lineage, name)
    if isinstance(found, Descriptor) and found.kind != "property":
        return found.function if found.kind == "staticmethod" else Bound(found.function, owner)
    # A metaclass, such as Enum's, may have replaced plain data.
    is_data = isinstance(found, (Const, TupleValue))
    foreign = any(
        not isinstance(base, Class)
        and not (
            isinstance(base, External)
            and (base.name in EMPTY_BASES or base.name.startswith("mindspore."))
        )
        for base in lineage
    )
    return UNKNOWN if found is None or (is_data and foreign) else found


def _of_super(machine: Machine, proxy: Super, name: str, site: Site) -> Value:
    receiver = proxy.receiver
    if not isinstance(receiver, (Instance, Class)):
        return UNKNOWN
    lineage = receiver.lineage if isinstance(receiver, Instance) else (receiver, *receiver.lineage)
    rest = lineage[lineage.index(proxy.after) + 1 :] if proxy.after in lineage else (UNKNOWN,)
    if isinstance(receiver, Class):
        return _of_class(machine, receiver, rest, name)
    if name == "__init__":
        found = class_attribute(machine, rest, name)
        if isinstance(found, Unknown):
            return Bound(found, receiver)
        if found is None:
            return Native(lambda _: Const(None))
    return _of_instance(machine, receiver, rest, name, site)


def _of_plain_data(machine: Machine, owner: Value, name: str, site: Site) -> Value:
    if name == "item" and scalar_kind(owner) in ("int", "float"):
        # An element of a small NumPy array is a plain number here.
        return Native(lambda _: owner)
    kinds: dict[type[Value], type] = {ListValue: list, TupleValue: tuple, DictValue: dict}
    kind = str if scalar_kind(owner) == "str" else kinds.get(type(owner))
    if kind is not None and hasattr(kind, name):
        return Bound(External(f"builtins.{kind.__name__}.{name}"), owner)
    is_mistaken = isinstance(owner, (ListValue, DType)) and name in ("shape", "ndim", "dtype")
    if is_mistaken or (isinstance(owner, (GradientResult, Extremes)) and not hasattr(tuple, name)):
        machine.notice(AttributeMissing(site, owner, name))
    return (
        Bound(UNKNOWN, owner) if isinstance(owner, DictValue) else UNKNOWN.with_marks(owner.marks)
    )


def is_parameter(value: Value | None) -> bool:
    return isinstance(value, Tensor) and value.role is Role.PARAMETER


def needs_cell_init(instance: Instance) -> bool:
    """Whether this is a Cell on which `Cell.__init__` has surely not run."""
    slots = instance.slots
    return AUTO_PREFIX not in slots and OPEN not in slots and is_plain_cell(instance.lineage)


def is_plain_cell(lineage: tuple[Value, ...]) -> bool:
    """Whether `nn.Cell` is the only base class that is not the project's own."""
    others = tuple(b for b in lineage if not (isinstance(b, External) and b.name == CELL))
    return len(others) < len(lineage) and is_fully_known(others)


def _is_registered(value: Value) -> bool:
    """Whether `Cell.__setattr__` records such a value."""
    is_part = isinstance(value, Instance) and (value.is_a(CELL) or value.is_a(PRIMITIVE))
    return is_part or is_parameter(value)


def write_attribute(machine: Machine, owner: Value, name: str, value: Value, site: Site) -> None:
    if isinstance(owner, Instance):
        _write_to_instance(machine, owner, name, value, site)
    elif isinstance(owner, (Module, Class, Function)):
        machine.heap.write(owner, name, value)
    elif isinstance(owner, External):
        machine.heap.write(machine.process, f"{owner.name}.{name}", value)
    elif is_parameter(owner):
        machine.notice(AttributeAssigned(site, owner, name, None, value))
    else:
        containers.escape(machine, [value])
    if isinstance(owner, Tensor) and name in ("shape", "dtype", "data"):
        owner.forget_layout()


def _write_to_instance(
    machine: Machine, owner: Instance, name: str, value: Value, site: Site
) -> None:
    inherited = class_attribute(machine, owner.lineage, name)
    if isinstance(inherited, Descriptor):
        # The setter is not followed, so whatever it keeps is unknown from here on.
        for hidden in (name, f"_{name}"):
            machine.heap.write(owner, hidden, UNKNOWN)
        return
    old = owner.slots.get(name)
    if old is None:
        old = _from_classes(machine, owner, owner.lineage, name, site)
        old = inherited if isinstance(old, (Unknown, Bound)) else old
    if needs_cell_init(owner) and _is_registered(value):
        machine.notice(AssignedBeforeInit(site, owner))
    if machine.context.mode is not Mode.PYNATIVE or is_parameter(old) or name in owner.slots:
        fact = AttributeAssigned(site, owner, name, old, value)
        machine.notice(fact)
        if (
            machine.context.compilation
            and not is_parameter(old)
            and value.marks & machine.context.gradient
        ):
            value = behind_barrier(machine, value, fact)
    updates_in_place = is_parameter(old) and not is_parameter(value) and owner.is_a(CELL)
    if updates_in_place and isinstance(value, (Tensor, Scalar)):
        return
    if updates_in_place and machine.context.mode is not Mode.PYNATIVE:
        return
    customised = class_attribute(machine, owner.lineage, "__setattr__") is not None
    machine.heap.write(owner, name, UNKNOWN if customised else value)
