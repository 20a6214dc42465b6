"""A script's own settings: argparse and configuration files.

The user can change these, so they are Unknown. A second pass assumes their defaults.
"""

from __future__ import annotations

import json
import os
from functools import partial
from pathlib import Path

from msls.interpreter import containers
from msls.interpreter.machine import Machine
from msls.interpreter.models import method, model
from msls.interpreter.models.python_builtins import folded, make_dict
from msls.interpreter.records import OpenFile
from msls.text.simple_yaml import parse_simple_yaml
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS, from_python, key_of
from msls.values.objects import OPEN, DictValue, Entries, External, Instance, items_of
from msls.values.plain import FALSE, NONE, TRUE, Const, TupleValue, as_str

_PARSER = "argparse.ArgumentParser"
_DEFAULTS = "<defaults>"
_MAX_NESTING = 6


def _assumes_defaults(machine: Machine) -> bool:
    machine.has_defaults = True
    return machine.assumes_defaults


def _namespace(entries: Entries, nested: bool = False, depth: int = 0) -> Instance:
    """It counts as escaped already, so that logging or printing it does not make it Unknown."""
    namespace = Instance((External("types.SimpleNamespace"),), None)
    for key, value in entries.pairs.values():
        if nested and isinstance(value, DictValue) and depth < _MAX_NESTING:
            value = _namespace(value.content, nested, depth + 1)
        namespace.slots[as_str(key) or OPEN] = value
    namespace.slots[OPEN] = UNKNOWN
    return namespace


def _make_namespace(nested: bool, machine: Machine, call: Call) -> Value:
    entries = make_dict(machine, call)
    if not isinstance(entries, DictValue) or not _assumes_defaults(machine):
        return machine.call(UNKNOWN, call)
    return _namespace(entries.content, nested)


model("types.SimpleNamespace", "argparse.Namespace")(partial(_make_namespace, False))
model("easydict.EasyDict", "addict.Dict")(partial(_make_namespace, True))


@method(f"{_PARSER}.__init__")
def _init_parser(machine: Machine, parser: Instance, _: Call) -> Value:
    machine.heap.write(parser, _DEFAULTS, DictValue(Entries({})))
    return NONE


@method(f"{_PARSER}.add_argument_group", f"{_PARSER}.add_mutually_exclusive_group")
def _group(_: Machine, parser: Instance, __: Call) -> Value:
    return parser


@method(f"{_PARSER}.add_argument")
def _add_argument(machine: Machine, parser: Instance, call: Call) -> Value:
    flags = [as_str(value) or "" for value in call.positional]
    flag = next((flag for flag in flags if flag.startswith("--")), flags[0] if flags else "")
    name = call.get(None, "dest") or Const(flag.lstrip("-").replace("-", "_"))
    switch = {"store_true": FALSE, "store_false": TRUE}.get(as_str(call.get(None, "action")) or "")
    default = call.get(None, "default") or switch or UNKNOWN
    convert = call.get(None, "type")
    if convert is not None and as_str(default) is not None:
        default = machine.call(convert, Call(call.site, [default]))
    # None stands for "not given", and the script or its user supplies the real value.
    if isinstance(default, Const) and default.value is None:
        default = UNKNOWN
    containers.write_item(machine, parser.slots.get(_DEFAULTS, UNKNOWN), name, default)
    return UNKNOWN


@method(f"{_PARSER}.set_defaults")
def _set_defaults(machine: Machine, parser: Instance, call: Call) -> Value:
    for name, value in call.keywords.items():
        containers.write_item(machine, parser.slots.get(_DEFAULTS, UNKNOWN), Const(name), value)
    return NONE


@method(f"{_PARSER}.parse_args")
def _parse_args(machine: Machine, parser: Instance, call: Call) -> Value:
    defaults = parser.slots.get(_DEFAULTS)
    if (
        not isinstance(defaults, DictValue)
        or items_of(call.get(0, "args"))
        or not _assumes_defaults(machine)
    ):
        return UNKNOWN
    return _namespace(defaults.content)


@method(f"{_PARSER}.parse_known_args")
def _parse_known_args(machine: Machine, parser: Instance, call: Call) -> Value:
    return TupleValue((_parse_args(machine, parser, call), UNKNOWN))


@model("builtins.open")
def _open(_: Machine, call: Call) -> Value:
    name = as_str(call.get(0, "file"))
    return OpenFile(name) if name and name.endswith((".yaml", ".yml", ".json")) else UNKNOWN


for _name in ("join", "dirname", "normpath"):
    model(f"os.path.{_name}")(
        partial(
            lambda function, _, call: folded(function, call) or UNKNOWN, getattr(os.path, _name)
        )
    )


@model("os.path.abspath", "os.path.realpath")
def _same_path(_: Machine, call: Call) -> Value:
    return call.get(0, "path") or UNKNOWN


@model("yaml.safe_load", "yaml.load", "yaml.full_load", "json.load", "json.loads")
def _load(machine: Machine, call: Call) -> Value:
    file = call.get(0, "stream", "fp")
    if not isinstance(file, OpenFile) or "\0" in file.name or not _assumes_defaults(machine):
        return UNKNOWN
    # A script is usually run from its own folder.
    source = machine.reader.source(
        Path(os.path.normpath(machine.main.source.path.parent / file.name))
    )
    try:
        parse = json.loads if file.name.endswith(".json") else parse_simple_yaml
        return _as_value(parse(source.text)) if source else UNKNOWN
    except (ValueError, RecursionError):
        return UNKNOWN


def _as_value(data: object, depth: int = 0) -> Value:
    if not isinstance(data, dict):
        return UNKNOWN if data is None or isinstance(data, list) else from_python(data)
    if depth > _MAX_NESTING or len(data) > MAX_ITEMS:
        return UNKNOWN
    pairs = ((Const(key), _as_value(item, depth + 1)) for key, item in data.items())
    return DictValue(Entries({key_of(key): (key, item) for key, item in pairs}, open=True))
