"""Imports. A module is evaluated when one of its names is first used."""

from __future__ import annotations

import re
from pathlib import Path

from msls.interpreter.facts.context import Context
from msls.interpreter.python import names
from msls.interpreter.python.containers import forget_content
from msls.interpreter.python.frames import Frame
from msls.interpreter.python.machine import Machine
from msls.project.imports import submodule_name
from msls.project.source import Source
from msls.syntax import tree
from msls.values.base import UNKNOWN, Value
from msls.values.constants import truth_of
from msls.values.objects import DictValue, External, Instance, ListValue, Module, Pending, State
from msls.values.plain import Const
from msls.values.settings import declared_at

_STEPS_FOR_AN_IMPORT = 3000
_MAX_NESTED_FRAMES = 150
_GLOBAL_STATEMENT = re.compile(r"^[ \t]+global[ \t]+([\w, \t]+)", re.MULTILINE)
# The class of a module's `__dict__`, and where that keeps its module.
MEMBERS = "types.ModuleType.__dict__"
MODULE = State(Module)


def execute_import(machine: Machine, node: tree.Import) -> bool:
    folder = machine.frame.module.source.path.parent
    for alias in node.aliases:
        _import_now_if_it_configures(machine, folder, alias.name)
        machine.check_import(alias.name, alias)
        dotted = alias.name if alias.rename else alias.name.partition(".")[0]
        names.bind(machine, alias.rename or dotted, module_named(machine, folder, dotted))
    return True


def execute_import_from(machine: Machine, node: tree.ImportFrom) -> bool:
    importer = machine.frame.module
    folder = importer.source.path.parent
    _import_now_if_it_configures(machine, folder, node.module)
    machine.check_import(node.module, node)
    source = module_named(machine, folder, node.module)
    for alias in node.aliases:
        if alias.name == "*":
            importer.star_imports.append(source)
            continue
        _import_now_if_it_configures(machine, folder, submodule_name(node.module, alias.name))
        names.bind(machine, alias.rename or alias.name, _member(machine, source, alias))
    return True


def module_named(machine: Machine, folder: Path, dotted: str) -> Value:
    """A package may import thousands of modules, of which a run resolves only those it uses."""
    resolve, first = machine.reader.resolve, dotted.partition(".")[0]
    if first and resolve(folder, first) is None:
        # The script's folder is on the path, even if an `__init__.py` makes it look like a package.
        beside_script = machine.main.source.path.parent
        if beside_script not in folder.parents or resolve(beside_script, first) is None:
            return machine.external_module(dotted)
        folder = beside_script

    def load() -> Value:
        if path := resolve(folder, dotted):
            return load_module(machine, path)
        return UNKNOWN if dotted.startswith(".") else External(dotted)

    return Pending(load)


def _member(machine: Machine, source: Value, alias: tree.Alias) -> Value:
    name = alias.name
    if isinstance(source, External):
        return machine.read_member(source.name, name, machine.site(alias))
    if not isinstance(source, Pending):
        return UNKNOWN

    def compute() -> Value:
        module = source.force()
        if not isinstance(module, Module):
            return External(f"{module.name}.{name}") if isinstance(module, External) else UNKNOWN
        # `from . import name` in a package's own `__init__` means the submodule.
        if module.slots.get(name) is pending:
            return _submodule(machine, module, name) or UNKNOWN
        return module_member(machine, module, name)

    pending = Pending(compute)
    return pending


def module_member(machine: Machine, module: Module, name: str) -> Value:
    if name == "__dict__":
        members = Instance((External(MEMBERS),), None)
        members.slots[MODULE] = module
        return members
    found = names.slot(machine, module, name) or names.star_imported(machine, module, name, set())
    return found or _submodule(machine, module, name) or UNKNOWN


def _submodule(machine: Machine, module: Module, name: str) -> Value | None:
    path = module.source.path
    if path.suffix == ".py" and path.name != "__init__.py":
        return None
    found = machine.reader.resolve(path.parent if path.suffix == ".py" else path, f".{name}")
    return None if found is None else load_module(machine, found)


def _import_now_if_it_configures(machine: Machine, folder: Path, dotted: str) -> None:
    name = dotted.rpartition(".")[2]
    if name and name not in machine.reader.names_that_configure:
        return
    path = machine.reader.resolve(folder, dotted)
    if path is not None and machine.reader.configures(path):
        load_module(machine, path)


def load_module(machine: Machine, path: Path) -> Value:
    if path in machine.process.modules:
        return machine.process.modules[path]
    source = machine.reader.source(path) if path.suffix == ".py" else Source(path, "")
    if source is None or len(machine.frames) > _MAX_NESTED_FRAMES:
        return UNKNOWN
    module = machine.process.modules[path] = Module(source)
    machine.coverage.parsed.setdefault(source, set())
    module.slots["__name__"] = Const(path.stem)
    module.slots["__file__"] = Const(str(path))
    # Its own budget and context, so that a module is the same whoever uses it first.
    steps_left, machine.budget.steps = machine.budget.steps, _STEPS_FOR_AN_IMPORT
    shared = (machine.process.settings, machine.process.patches)
    configured = [dict(each.slots) for each in shared]
    with (
        machine.inside(Frame(module, module)),
        machine.under(Context(assumed=machine.options.assumes_defaults)),
    ):
        machine.execute(source.module.body)
    machine.budget.steps = steps_left
    for each, slots in zip(shared, configured):
        if each.slots != slots and not machine.reader.configures(path):
            # It is loaded later than Python would load it, and must not override what ran since.
            each.slots = slots
            each.note_change()
    forget_what_callers_may_change(machine, module)
    return module


def forget_what_callers_may_change(machine: Machine, module: Module) -> None:
    """Globals that functions rebind, and empty containers, which are there to be filled."""
    text = module.source.text
    for match in _GLOBAL_STATEMENT.finditer(text) if "global " in text else ():
        for name in match[1].split(","):
            # A script parses its options once, even if a function does it.
            if declared_at(module.slots.get(name.strip(), UNKNOWN)) is None:
                machine.heap.write(module, name.strip(), UNKNOWN)
    for value in list(module.slots.values()):
        if isinstance(value, (ListValue, DictValue)) and truth_of(value) is False:
            forget_content(machine, value)
