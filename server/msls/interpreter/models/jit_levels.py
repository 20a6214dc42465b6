"""Where code chooses jit level O2, at which Ascend's graph engine (GE) runs the whole graph."""

from __future__ import annotations

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.cells import JIT_CONFIG
from msls.interpreter.state.layers import settings_of
from msls.interpreter.state.process import JIT_LEVEL
from msls.knowledge.ascend import JIT_OPTIONS_SINCE
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import DictValue, Instance
from msls.values.plain import as_str, is_none


def level_in(config: Value | None) -> Value | None:
    """Of a dict or a `JitConfig`. None if it surely sets none."""
    if config is None or is_none(config):
        return None
    if isinstance(config, DictValue) and not config.content.open:
        return config.content.pairs.get(("jit_level",), (None, None))[1]
    settings = settings_of(config) if isinstance(config, Instance) else None
    level = settings.get("jit_level") if settings else UNKNOWN
    return None if as_str(level) == "" else level


def o2_of_cell(machine: MindSporeMachine, cell: Value | None) -> Site | None:
    own = level_in(cell.slots.get(JIT_CONFIG)) if isinstance(cell, Instance) else None
    return _where_o2(own or JIT_LEVEL.of(machine.process.settings))


def o2_of_jit(machine: MindSporeMachine, options: Call) -> Site | None:
    if machine.platform.release.version >= JIT_OPTIONS_SINCE:
        return options.site if as_str(options.get(None, "backend")) == "GE" else None
    own = level_in(options.get(None, "jit_config"))
    return _where_o2(own or JIT_LEVEL.of(machine.process.settings))


def _where_o2(level: Value | None) -> Site | None:
    return level.origin if level and as_str(level) == "O2" else None
