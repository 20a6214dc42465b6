"""Reading and writing attributes."""

from __future__ import annotations

from msls.interpreter.facts.python import AttributeAssigned, AttributeRead
from msls.interpreter.python import containers, lost_writes, misuse, modules, names, settings
from msls.interpreter.python.machine import Machine
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.objects import (
    CONTENT,
    EMPTY_BASES,
    OPEN,
    UNKNOWN_ENTRIES,
    Bound,
    Class,
    Descriptor,
    DictValue,
    External,
    Function,
    Instance,
    ListValue,
    Module,
    Mro,
    Super,
    is_fully_known,
)
from msls.values.plain import Array, Const, TupleValue, scalar_kind
from msls.values.sequences import held_dict
from msls.values.settings import DECLARED, ITEMS_ARE_ATTRIBUTES, Attributes, OpenFile

_CONTAINERS: dict[type[Value], type] = {
    ListValue: list,
    TupleValue: tuple,
    DictValue: dict,
    Attributes: dict,
}


def class_attribute(machine: Machine, mro: Mro, name: str) -> Value | None:
    """An attribute as the first class that is known to have it holds it, unbound."""
    may_be_external = name in machine.external_methods or machine.process.patches.slots
    for base in mro:
        if type(base) is Class:
            if name in base.slots:
                return names.slot(machine, base, name)
        elif type(base) is External:
            if may_be_external and (found := machine.inherited(base.name, name)) is not None:
                return found
        elif name in machine.inherited_methods:
            return UNKNOWN
    return None


def method_of(machine: Machine, instance: Instance, name: str) -> Value | None:
    """Python looks a special method up in the class alone; another may have been replaced."""
    if name in instance.slots and not name.startswith("__"):
        return instance.slots[name]
    found = class_attribute(machine, instance.mro, name)
    return None if found is None else bound(found, instance)


def bound(attribute: Value, instance: Instance) -> Value:
    if isinstance(attribute, Descriptor) and attribute.kind != "property":
        is_static = attribute.kind == "staticmethod"
        return attribute.function if is_static else Bound(attribute.function, instance.mro[0])
    if isinstance(attribute, Function) or (isinstance(attribute, Native) and attribute.wraps):
        return Bound(attribute, instance)
    if isinstance(attribute, External) and instance.is_a(attribute.name.rpartition(".")[0]):
        return Bound(attribute, instance)
    return attribute


def read_attribute(machine: Machine, owner: Value, name: str, site: Site) -> Value:
    if type(owner) is External:
        return machine.read_member(owner.name, name, site)
    if isinstance(owner, (Instance, Class)) and machine.context.may_be_compiled:
        machine.emit(AttributeRead(site, owner, name))
    if type(owner) is Instance:
        value = owner.slots.get(name) or _from_classes(machine, owner, owner.mro, name, site)
        if machine.lost_writes and lost_writes.may_have_replaced(machine, owner, name, value):
            return UNKNOWN.with_marks(value.marks)
        machine.note_read(owner, name, value, site)
        return value
    if isinstance(owner, (Unknown, Array)):
        return machine.foreign_attribute(owner, name, site)
    if isinstance(owner, Module):
        return modules.module_member(machine, owner, name)
    if isinstance(owner, Class):
        mro = (owner, *owner.mro)
        value = _of_class(machine, owner, mro, name)
        if value is UNKNOWN and name[:2] != "__" and class_attribute(machine, mro, name) is None:
            settings.note_missing(machine, owner, name, site)
        return value
    if isinstance(owner, Super):
        return _of_super(machine, owner, name, site)
    if isinstance(owner, Function):
        return Const(owner.name) if name == "__name__" else owner.slots.get(name, UNKNOWN)
    if isinstance(owner, OpenFile) and name == "read":
        return Native(lambda _: owner)
    if isinstance(owner, Descriptor) and name in ("setter", "deleter"):
        return Native(lambda _: owner)
    return _of_plain_data(machine, owner, name, site)


def _from_classes(machine: Machine, instance: Instance, mro: Mro, name: str, site: Site) -> Value:
    found = class_attribute(machine, mro, name)
    if isinstance(found, Descriptor) and found.kind == "property":
        return machine.call(found.function, Call(site, [instance]))
    if isinstance(found, External):
        machine.check_inherited(instance, found, site)
    if found is not None:
        is_data = not isinstance(found, (Function, Native, Descriptor, External, Class))
        # An attribute of the instance that was not seen may hide the class's.
        return UNKNOWN if is_data and OPEN in instance.slots else bound(found, instance)
    if name == "__class__":
        return instance.mro[0]
    if (inherited := machine.attribute_from_base(instance, mro, name, site)) is not None:
        return inherited
    if setting := _of_holder(machine, instance, name, site):
        return setting
    # An unknown method may change its receiver.
    return Bound(UNKNOWN, instance) if site.is_called else UNKNOWN


def _is_dict(instance: Instance) -> bool:
    """One of a subclass of dict whose items are known."""
    return instance.is_a("builtins.dict") and held_dict(instance) is not instance


def _of_holder(machine: Machine, instance: Instance, name: str, site: Site) -> Value | None:
    """An attribute that no class has, of what may hold settings."""
    if not machine.options.assumes_defaults and (machine.context.alone or name == "__dict__"):
        if name == "__dict__" and lost_writes.may_be_written(machine, site):
            containers.escape(machine, [instance])
        return None
    is_dict = _is_dict(instance)
    is_plain = is_dict or is_fully_known(instance.mro) or len(instance.mro) == 1
    if name == "__dict__":
        is_own = isinstance(instance.mro[0], Class) or DECLARED in instance.slots
        return Attributes(instance) if is_plain and is_own else None
    if name == "__setattr__" and is_fully_known(instance.mro):
        return Bound(External("builtins.setattr"), instance)
    if name.startswith("__") or (is_dict and hasattr(dict, name)):
        return None
    if fallback := method_of(machine, instance, "__getattr__"):
        return machine.call(fallback, Call(site, [Const(name)])) if is_dict else None
    if is_plain:
        settings.note_missing(machine, instance, name, site)
    return None


def _of_class(machine: Machine, owner: Value, mro: Mro, name: str) -> Value:
    if name == "__name__" and isinstance(owner, Class):
        return Const(owner.name)
    found = class_attribute(machine, mro, name)
    if isinstance(found, Descriptor) and found.kind != "property":
        return found.function if found.kind == "staticmethod" else Bound(found.function, owner)
    # A metaclass, such as Enum's, may have replaced plain data.
    is_data = isinstance(found, (Const, TupleValue))
    foreign = any(
        not isinstance(base, Class)
        and not (
            isinstance(base, External)
            and (base.name in EMPTY_BASES or machine.bases_of(base.name) is not None)
        )
        for base in mro
    )
    return UNKNOWN if found is None or (is_data and foreign) else found


def _of_super(machine: Machine, proxy: Super, name: str, site: Site) -> Value:
    receiver = proxy.receiver
    if not isinstance(receiver, (Instance, Class)):
        return UNKNOWN
    mro = receiver.mro if isinstance(receiver, Instance) else (receiver, *receiver.mro)
    rest = mro[mro.index(proxy.after) + 1 :] if proxy.after in mro else (UNKNOWN,)
    if isinstance(receiver, Class):
        return _of_class(machine, receiver, rest, name)
    if name == "__init__":
        found = class_attribute(machine, rest, name)
        if isinstance(found, Unknown):
            return Bound(found, receiver)
        if found is None:
            return Native(lambda _: Const(None))
    return _from_classes(machine, receiver, rest, name, site)


def _of_plain_data(machine: Machine, owner: Value, name: str, site: Site) -> Value:
    if name == "item" and scalar_kind(owner) in ("int", "float"):
        # An element of a small NumPy array is a plain number here.
        return Native(lambda _: owner)
    kind = str if scalar_kind(owner) == "str" else _CONTAINERS.get(type(owner))
    if kind is not None and hasattr(kind, name):
        return Bound(External(f"builtins.{kind.__name__}.{name}"), owner)
    if isinstance(owner, DictValue):
        settings.note_attribute_of_dict(machine, owner, name, site)
        return Bound(UNKNOWN, owner) if site.is_called else UNKNOWN
    result = machine.foreign_attribute(owner, name, site)
    if not machine.frame.is_raising:
        misuse.check_attribute(machine, owner, name, site)
    return result


def write_attribute(machine: Machine, owner: Value, name: str, value: Value, site: Site) -> None:
    if isinstance(owner, Instance):
        if machine.lost_writes:
            lost_writes.note_assigned(machine, owner, name)
        _write_to_instance(machine, owner, name, value, site)
    elif isinstance(owner, Class) and name == "__bases__":
        # Not through the heap: a base that one branch adds stays possible after the others.
        owner.mro = (*owner.mro, UNKNOWN)
    elif isinstance(owner, (Module, Class, Function)):
        machine.heap.write(owner, name, value)
    elif isinstance(owner, External):
        machine.heap.write(machine.process.patches, f"{owner.name}.{name}", value)
    else:
        if isinstance(owner, Unknown):
            lost_writes.note(machine, name, value)
        machine.write_foreign_attribute(owner, name, value, site)


def _write_to_instance(
    machine: Machine, owner: Instance, name: str, value: Value, site: Site
) -> None:
    inherited = class_attribute(machine, owner.mro, name)
    if isinstance(inherited, Descriptor):
        # The setter is not followed, so whatever it keeps is unknown from here on.
        for hidden in (name, f"_{name}"):
            machine.heap.write(owner, hidden, UNKNOWN)
        return
    if machine.options.assumes_defaults and _write_to_holder(machine, owner, name, value, site):
        return
    if name == "__dict__":
        containers.escape(machine, [owner])
    old = owner.slots.get(name)
    may_be_inherited = name in machine.external_attributes and not (
        DECLARED in owner.slots or is_fully_known(owner.mro)
    )
    if old is None and (inherited is not None or may_be_inherited):
        old = _from_classes(machine, owner, owner.mro, name, site)
        old = inherited if isinstance(old, (Unknown, Bound)) else old
    kept = machine.intercept_write(AttributeAssigned(site, owner, name, old, value), owner)
    if kept is not None:
        customised = class_attribute(machine, owner.mro, "__setattr__") is not None
        machine.heap.write(owner, name, UNKNOWN if customised else kept)


def _write_to_holder(
    machine: Machine, owner: Instance, name: str, value: Value, site: Site
) -> bool:
    """False if this is an ordinary assignment."""
    if name == "__dict__":
        source = held_dict(value)
        entries = source.content if isinstance(source, DictValue) else UNKNOWN_ENTRIES
        containers.set_entries(machine, Attributes(owner), entries)
        if value is owner:
            machine.heap.write(owner, ITEMS_ARE_ATTRIBUTES, Const(None))
            machine.heap.write(owner, CONTENT, None)
        return True
    setter = method_of(machine, owner, "__setattr__") if _is_dict(owner) else None
    if setter is None or getattr(machine.frame.function, "name", None) == "__setattr__":
        return False
    machine.call(setter, Call(site, [Const(name), value]))
    return True
