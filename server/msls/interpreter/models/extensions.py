"""`ops.CustomOpBuilder`: what `load` gives has the functions that its C++ binds."""

from __future__ import annotations

from msls.interpreter.facts.custom_operators import ExtensionCalled, ExtensionRead
from msls.interpreter.models.compilation import global_mode
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method
from msls.interpreter.python.stdlib.paths import located
from msls.interpreter.state.extensions import BUILDER, EXTENSION, Builder, Extension
from msls.knowledge.effects import Mode
from msls.project.discovery import OPERATOR_SUFFIXES
from msls.project.source import Source
from msls.syntax.ascend.pybind import read_module
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import External, Instance, items_of
from msls.values.plain import NONE, as_str, is_none

_BUILDER = "mindspore.ops.CustomOpBuilder"


@method(f"{_BUILDER}.__init__")
def _init(machine: MindSporeMachine, builder: Instance, call: Call) -> Value:
    machine.heap.write(builder, BUILDER, Builder(call))
    return NONE


@method(f"{_BUILDER}.load")
def _load(machine: MindSporeMachine, builder: Instance, call: Call) -> Value:
    made = BUILDER.of(builder) if machine.api.symbol(_BUILDER) else None
    # A subclass may build anything, and `op_def` puts functions from YAML before those of C++.
    is_plain = isinstance(builder.mro[0], External) and not builder.attributes
    if made is None or not is_plain or not is_none(made.call.get(None, "op_def") or NONE):
        return UNKNOWN
    sources = _sources(machine, made.call.get(1, "sources"))
    found = read_module(source.text for source in sources)
    functions = {n: (sources[found.file], b) for n, b in found.bindings.items()} if found else {}
    module = Instance((External("types.ModuleType"),), call.site)
    module.slots[EXTENSION] = Extension(
        made.call, functions, bool(found and found.is_complete), set()
    )
    return module


def _sources(machine: MindSporeMachine, given: Value | None) -> list[Source]:
    """Those that can be read."""
    names = filter(None, map(as_str, items_of(given) or [given]))
    paths = (located(machine, name) for name in names if name.endswith(OPERATOR_SUFFIXES))
    return [source for path in paths if path and (source := machine.reader.source(path))]


def member(machine: MindSporeMachine, extension: Extension, name: str, site: Site) -> Value:
    if name.startswith("__") or name in ("so_module", "func_module"):
        return UNKNOWN
    is_new = global_mode(machine) is Mode.GRAPH and name not in extension.looked_up
    machine.emit(ExtensionRead(extension, name, site, is_new))
    if not is_new:
        extension.looked_up.add(name)
    if name not in extension.functions:
        return UNKNOWN

    def run(call: Call) -> Value:
        machine.emit(ExtensionCalled(*extension.functions[name], call))
        return machine.call(UNKNOWN, call)

    return Native(run)
