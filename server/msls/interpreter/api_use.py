"""Holds the names that code uses against the release, and against the project's own patches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msls.interpreter import names
from msls.interpreter.api_facts import ApiNamed, MemberMissing, NameMissing
from msls.knowledge.api import CELL, is_mindspore, lacks_attribute
from msls.syntax import tree
from msls.values.base import Site, Value
from msls.values.objects import External

if TYPE_CHECKING:
    from msls.interpreter.machine import Machine


def read_member(machine: Machine, module: str, name: str, site: Site) -> Value:
    value = names.external_member(machine, module, name)
    if not is_mindspore(module):
        return value
    if is_missing(machine, module, name):
        machine.notice(NameMissing(site, module, name))
    if isinstance(value, External) and value.origin is None:
        value.origin = site
        if machine.notices_names:
            machine.notice(ApiNamed(site, value.name))
    return value


def is_missing(machine: Machine, module: str, name: str) -> bool:
    return machine.api.lacks(module, name) and not is_patched(machine, module, name)


def is_patched(machine: Machine, owner: str, name: str) -> bool:
    """Whether this run, or a file that is linked to its own, may have set `owner.name`."""
    path = f"{owner}.{name}"
    return path in machine.process.slots or not machine.patched.isdisjoint((path, f"{owner}.*"))


def check_module(machine: Machine, dotted: str, node: tree.Node) -> None:
    if missing := machine.api.missing_part(dotted):
        machine.notice(NameMissing(machine.site(node), *missing, is_submodule=True))


def check_attribute(
    machine: Machine, receiver: Value, owners: list[str], name: str, site: Site
) -> None:
    """`owners` are the classes of MindSpore that `receiver` may belong to, the nearest first."""
    if all(lacks_attribute(table, owners[0], name) for table in machine.api.witnesses):
        if not any(is_patched(machine, owner, name) for owner in owners):
            machine.notice(MemberMissing(site, receiver, owners[0], name))
    elif machine.notices_names:
        machine.notice(ApiNamed(site, f"{CELL if CELL in owners else owners[-1]}.{name}"))


def import_works(machine: Machine, statement: tree.Stmt) -> bool | None:
    """Code is checked as if NumPy and its release of MindSpore were installed."""
    api = machine.api
    if isinstance(statement, tree.Import):
        modules, members = [alias.name for alias in statement.aliases], []
    elif isinstance(statement, tree.ImportFrom):
        modules, members = [statement.module], [alias.name for alias in statement.aliases]
    else:
        is_flag = isinstance(statement, tree.Assign) and isinstance(statement.value, tree.Constant)
        return True if is_flag else None
    if not all(is_mindspore(name) or name.partition(".")[0] == "numpy" for name in modules):
        return None
    module = api.module(modules[0])
    if any(map(api.missing_part, modules)) or any(
        name != "*" and is_missing(machine, module, name) for name in members
    ):
        return False
    paths = [*modules, *(f"{module}.{name}" for name in members if name != "*")]
    return True if all(map(api.surely_has, paths)) else None
