"""`os.environ` and `sys.argv`. The pass with defaults takes it that the user sets nothing."""

from __future__ import annotations

from msls.interpreter.python import settings
from msls.interpreter.python.machine import Machine
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import key_of
from msls.values.objects import ListValue
from msls.values.plain import Const, TupleValue, is_none, scalar_kind
from msls.values.settings import Variable, VariableText


def read_variable(machine: Machine, name: Value, default: Value | None, site: Site) -> Value:
    """With no `default` it must be set, as for `os.environ[name]`."""
    if pair := machine.process.environment.content.pairs.get(key_of(name)):
        return pair[1]
    has_default = default is not None and not is_none(default)
    if default is not None and has_default and settings.assumes_defaults(machine):
        return default
    is_text = default is None or scalar_kind(default) == "str"
    return VariableText(site) if is_text else Variable(site, has_default)


def command_line(machine: Machine) -> Value:
    if not machine.options.assumes_defaults:
        return UNKNOWN
    # A script that requires an option is not run without it.
    required = (f"{flag}=?" for flag in machine.coverage.required_flags)
    words = (str(machine.main.source.path), *(machine.options.arguments or required))
    return ListValue(TupleValue(tuple(map(Const, words))))
