"""Follows the making of a Cell: by a call that the user gives, or by a script of the project."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from msls.engine.analysis import Analysis
from msls.engine.callers import free_names
from msls.engine.target import Target
from msls.interpreter import entry
from msls.interpreter.facts.cells import CellCreated
from msls.interpreter.python import modules, names
from msls.interpreter.python.frames import Frame
from msls.interpreter.python.machine import Machine
from msls.project.source import Source
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import Site, Value
from msls.values.objects import Class, External, Function, Instance, Module
from msls.values.plain import NONE, Const

_TAKE = "__take__"


class _Made(Exception):
    pass


def as_module(machine: Machine, module: Module, name: str) -> None:
    machine.process.modules[module.source.path] = module
    module.slots.update(__name__=Const(name), __file__=Const(str(module.source.path)))
    with machine.inside(Frame(module, module)):
        for statement in module.source.module.body:
            machine.execute((statement,))


def given_call(machine: Machine, target: Target, lent: dict[str, Path], site: Site) -> Call:
    """The arguments of `target.call`, as if they were written at `site`."""
    call = made_up_call(site, complete=True)
    if target.call is None:
        return call
    taken = [made_up_call(site)]
    text = _TAKE + target.call[target.call.index("(") :]
    # It has the path of the Cell's file, for findings in it to be listed.
    scope = Module(Source(target.path, text))
    scope.slots.update({"mindspore": External("mindspore")})
    scope.slots[_TAKE] = Native(lambda given: taken.append(given) or NONE)  # type: ignore[func-returns-value]
    for name in free_names(target.call):
        if (value := _value_of(machine, name, lent.get(name))) is not None:
            scope.slots[name] = value
    with machine.inside(Frame(scope, scope)):
        machine.execute(scope.source.module.body)
    given = taken[-1]
    more = given.more_positional, given.more_keywords
    return Call(call.site, given.positional, given.keywords, None, *more)


def _value_of(machine: Machine, name: str, lender: Path | None) -> Value | None:
    if lender is None:
        own = machine.main
        return names.slot(machine, own, name) or names.star_imported(machine, own, name, set())
    module = modules.load_module(machine, lender)
    if isinstance(module, Module) and name not in module.slots:
        # It is set under the `__main__` guard.
        module = Module(module.source)
        as_module(machine, module, "__main__")
    return modules.module_member(machine, module, name) if isinstance(module, Module) else None


def made_by_script(analysis: Analysis, target: Target, stops: bool) -> tuple[Instance, Site] | None:
    """The first such Cell, and the call that makes it. If `stops`, the script ends there."""
    machine = analysis.machine
    made: list[tuple[Instance, Site]] = []
    factories: list[Frame] = []

    def is_target(definition: Value | None) -> bool:
        return isinstance(definition, (Class, Function)) and (
            (definition.module.source.path, definition.name) == (target.path, target.name)
        )

    def created(fact: CellCreated) -> None:
        if not made and is_target(fact.cell.mro[0]):
            made.append((fact.cell, fact.call.site))
            if stops:
                raise _Made
        frame = next((each for each in machine.frames if is_target(each.function)), None)
        if frame and not factories:
            factories.append(frame)

    analysis.follow_every_call()
    analysis.watch(CellCreated, created)
    with suppress(_Made):
        entry.run_script(machine)
    for frame in factories:
        cells = [each.value for each in frame.returns if isinstance(each.value, Instance)]
        made += [(cell, frame.call_site) for cell in cells if frame.call_site]
    return made[0] if made else None
