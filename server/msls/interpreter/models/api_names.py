"""Holds the names that code uses against the release, and against the project's own patches."""

from __future__ import annotations

import math
from functools import lru_cache

from msls.interpreter.facts.api import ApiNamed, MemberMissing, NameMissing
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.environment import command_line
from msls.knowledge.api import CELL, Api, is_mindspore, lacks_attribute
from msls.knowledge.api.corrections import SAME_AS
from msls.knowledge.dtypes import DTYPE_NAMES
from msls.syntax import tree
from msls.values.base import UNKNOWN, Mark, Site, Value
from msls.values.objects import External
from msls.values.plain import Const, DType

_CONSTANTS: dict[str, Value] = {
    **{f"mindspore{module}.{name}": Const(number)
       for module in ("", ".context")
       for name, number in (
           ("GRAPH_MODE", 0), ("PYNATIVE_MODE", 1), ("STRICT", 0), ("COMPATIBLE", 1), ("LAX", 2)
       )},
    **{name: DType(dtype, name.startswith("numpy")) for name, dtype in DTYPE_NAMES.items()},
    "mindspore.__version__": UNKNOWN.with_marks(Mark.RELEASE),
    "mindspore.version.__version__": UNKNOWN.with_marks(Mark.RELEASE),
    **dict.fromkeys(("math.pi", "numpy.pi"), Const(math.pi)),
    **dict.fromkeys(("math.inf", "numpy.inf"), Const(math.inf)),
    "numpy.newaxis": Const(None),
    "typing.TYPE_CHECKING": Const(False),
}  # fmt: skip


def external_module(machine: MindSporeMachine, dotted: str) -> External:
    return External(machine.api.module(dotted))


def _member(machine: MindSporeMachine, owner: str, name: str) -> Value:
    canonical, patches = machine.api.member(owner, name), machine.process.patches.slots
    if canonical == "os.environ":
        return machine.process.environment
    if canonical == "sys.argv":
        return command_line(machine)
    patched = patches.get(f"{owner}.{name}") if patches else None
    if patched is None and canonical in machine.patched and not machine.api.lacks(owner, name):
        return UNKNOWN
    return patched or _CONSTANTS.get(canonical) or External(SAME_AS.get(canonical, canonical))


def star_member(machine: MindSporeMachine, module: str, name: str) -> Value | None:
    return _member(machine, module, name) if machine.api.has_member(module, name) else None


@lru_cache(maxsize=4096)
def _plain_member(api: Api, owner: str, name: str) -> str | None:
    """The canonical name of a member of MindSpore that is there, and is no constant."""
    canonical = api.member(owner, name)
    is_plain = is_mindspore(owner) and canonical not in _CONSTANTS and not api.lacks(owner, name)
    return SAME_AS.get(canonical, canonical) if is_plain else None


def read_member(machine: MindSporeMachine, owner: str, name: str, site: Site) -> Value:
    if name == "__name__" and owner.startswith("mindspore.nn.") and machine.bases_of(owner):
        return Const(owner.rpartition(".")[2])
    if name == "__class__" and machine.bases_of(owner):
        return External("builtins.type")
    if name == "__name__" and owner == "builtins.type":
        return Const("type")
    if not (machine.process.patches.slots or machine.patched):
        canonical = _plain_member(machine.api, owner, name)
        if canonical is not None:
            if ApiNamed in machine.watched:
                machine.emit(ApiNamed(site, canonical))
            return External(canonical, site)
    value = _member(machine, owner, name)
    if not is_mindspore(owner):
        return value
    if is_missing(machine, owner, name):
        machine.emit(NameMissing(site, owner, name))
    if isinstance(value, External) and value.origin is None:
        value.origin = site
        if ApiNamed in machine.watched:
            machine.emit(ApiNamed(site, value.name))
    return value


def is_missing(machine: MindSporeMachine, module: str, name: str) -> bool:
    return machine.api.lacks(module, name) and not is_patched(machine, module, name)


def is_patched(machine: MindSporeMachine, owner: str, name: str) -> bool:
    """Whether this run, or a file that is linked to its own, may have set `owner.name`."""
    path = f"{owner}.{name}"
    return path in machine.process.patches.slots or not machine.patched.isdisjoint(
        (path, f"{owner}.*")
    )


def check_module(machine: MindSporeMachine, dotted: str, node: tree.Node) -> None:
    if missing := machine.api.missing_part(dotted):
        machine.emit(NameMissing(machine.site(node), *missing, is_submodule=True))


def check_attribute(
    machine: MindSporeMachine, receiver: Value, owners: list[str], name: str, site: Site
) -> None:
    """`owners` are the classes of MindSpore that `receiver` may belong to, the nearest first."""
    if all(lacks_attribute(table, owners[0], name) for table in machine.api.witnesses):
        if not any(is_patched(machine, owner, name) for owner in owners):
            machine.emit(MemberMissing(site, receiver, owners[0], name))
    elif ApiNamed in machine.watched:
        machine.emit(ApiNamed(site, f"{CELL if CELL in owners else owners[-1]}.{name}"))


def import_works(machine: MindSporeMachine, statement: tree.Stmt) -> bool | None:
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
