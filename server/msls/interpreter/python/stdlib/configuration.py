"""A script's own settings: argparse and configuration files.

The user can change these, so they are Unknown. A second pass assumes their defaults.
"""

from __future__ import annotations

import json
import os
import re
from functools import partial
from itertools import count
from pathlib import Path

from msls.interpreter.python import containers
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import method, model
from msls.interpreter.python.stdlib.functions import folded, make_dict
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.constants import MAX_ITEMS, from_python, key_of
from msls.values.objects import (
    OPEN,
    DictValue,
    Entries,
    External,
    Instance,
    ListValue,
    OpenFile,
    State,
    items_of,
)
from msls.values.plain import FALSE, NONE, TRUE, Const, TupleValue, as_str

_PARSER = "argparse.ArgumentParser"
_DEFAULTS = State(DictValue)
_MAX_NESTING = 6
_STOCK_LOADERS = ("yaml.FullLoader", "yaml.Loader", "yaml.CLoader", "yaml.UnsafeLoader")
_NUMBER = re.compile(r"[-+]?[\d.][\d._eE+-]*")


def _assumes_defaults(machine: Machine) -> bool:
    machine.coverage.met_defaults = True
    return machine.options.assumes_defaults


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


@model("builtins.vars")
def _vars(machine: Machine, call: Call) -> Value:
    owner = call.get(0)
    if not isinstance(owner, Instance) or not owner.is_a("types.SimpleNamespace"):
        return machine.call(UNKNOWN, call)
    members = ((Const(name), value) for name, value in owner.slots.items() if name != OPEN)
    return DictValue(Entries({key_of(key): (key, value) for key, value in members}))


@method(f"{_PARSER}.__init__")
def _init_parser(machine: Machine, parser: Instance, call: Call) -> Value:
    parents = [p for p in items_of(call.get(None, "parents")) or () if isinstance(p, Instance)]
    tables = [t for p in parents if isinstance(t := p.slots.get(_DEFAULTS), DictValue)]
    inherited = {key: pair for table in tables for key, pair in table.content.pairs.items()}
    machine.heap.write(parser, _DEFAULTS, DictValue(Entries(inherited)))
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


def _text_of(machine: Machine, call: Call) -> str | None:
    file = call.get(0, "stream", "fp")
    if not isinstance(file, OpenFile) or "\0" in file.name or not _assumes_defaults(machine):
        return None
    # A script is usually run from its own folder.
    path = Path(os.path.normpath(machine.main.source.path.parent / file.name))
    source = machine.reader.source(path)
    return source.text if source else None


@model("json.load", "json.loads")
def _load_json(machine: Machine, call: Call) -> Value:
    try:
        return _as_value(json.loads(_text_of(machine, call) or "null"))
    except (ValueError, RecursionError):
        return UNKNOWN


@model("yaml.safe_load_all", "yaml.load_all", "yaml.full_load_all")
def _load_yaml_documents(machine: Machine, call: Call) -> Value:
    if (text := _text_of(machine, call)) is None:
        return UNKNOWN
    from msls.text.yaml_documents import yaml_documents

    # Programs pass a loader of their own, or a changed SafeLoader, to have `1e-3` read as a number.
    loader = call.get(1, "Loader")
    is_stock = loader is None or (isinstance(loader, External) and loader.name in _STOCK_LOADERS)
    return _as_value(list(yaml_documents(text) or ()) or None, may_read_numbers=not is_stock)


@model("yaml.safe_load", "yaml.load", "yaml.full_load")
def _load_yaml(machine: Machine, call: Call) -> Value:
    documents = items_of(_load_yaml_documents(machine, call))
    return documents[0] if documents else UNKNOWN


def _as_value(loaded: object, may_read_numbers: bool = False) -> Value:
    """Null stands for "not given", as in argparse. What aliases share stays shared."""
    containers_made: dict[int, Value] = {}
    visits = count()

    def convert(data: object, depth: int) -> Value:
        if data is None or (may_read_numbers and isinstance(data, str) and _NUMBER.fullmatch(data)):
            return UNKNOWN
        if not isinstance(data, (dict, list)):
            return UNKNOWN if isinstance(data, tuple) else from_python(data)
        if id(data) not in containers_made:
            fits = depth <= _MAX_NESTING + 1 and len(data) <= MAX_ITEMS
            is_kept = fits and next(visits) < MAX_ITEMS
            containers_made[id(data)] = container(data, depth + 1) if is_kept else UNKNOWN
        return containers_made[id(data)]

    def container(data: dict[object, object] | list[object], depth: int) -> Value:
        if isinstance(data, list):
            return ListValue(TupleValue(tuple(convert(item, depth) for item in data)))
        pairs = ((from_python(key), convert(item, depth)) for key, item in data.items())
        known = {key_of(key): (key, item) for key, item in pairs if isinstance(key, Const)}
        return DictValue(Entries(known, open=len(known) < len(data)))

    return convert(loaded, 0)
