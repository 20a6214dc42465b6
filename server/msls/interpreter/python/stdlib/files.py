"""YAML and JSON files. The user can change them, so only a second pass reads them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from msls.interpreter.python import settings
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import model
from msls.interpreter.python.stdlib.paths import located
from msls.project.source import CONFIGURATION_SUFFIXES, Source
from msls.text.data import Datum, as_yaml_number, json_document
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import MAX_ITEMS, from_python, key_of
from msls.values.objects import DictValue, Entries, External, ListValue, items_of
from msls.values.paths import PATH, as_text
from msls.values.plain import Const, TupleValue, as_str
from msls.values.settings import Key, NotGiven, OpenFile, Written

_MAX_NESTING = 8
_NO_CONFIGURATIONS = (".", "environment", "docker-compose", "mkdocs", "logging")
_TASKS = ("train", "eval", "test", "infer", "predict", "export")
_STOCK_LOADERS = frozenset(
    f"yaml.{built}{kind}Loader" for built in ("", "C") for kind in ("", "Full", "Safe", "Unsafe")
)
# A script makes an option of each key, merges them back, and copies them to an object.
_STEPS_FOR_A_KEY = 30


@model("builtins.open", "io.open", "codecs.open", f"{PATH}.open", f"{PATH}.read_text")
def _open(_: Machine, call: Call) -> Value:
    file = call.get(0, "file") or UNKNOWN
    if isinstance(file, NotGiven):
        return OpenFile(None)
    name = as_str(as_text(file))
    return OpenFile(name) if name and name.endswith(CONFIGURATION_SUFFIXES) else UNKNOWN


def _source_of(machine: Machine, call: Call, is_yaml: bool = False) -> Source | None:
    file = call.get(0, "stream", "fp", "s")
    if not isinstance(file, OpenFile) or not settings.assumes_defaults(machine):
        return None
    path = located(machine, file.name or "")
    source = machine.reader.source(path) if path else None
    if source is None and is_yaml and (guess := _likely_file(machine, path)):
        # The user may well name another, which has other keys.
        machine.coverage.lost_keys = True
        return machine.reader.source(guess)
    return source


def _likely_file(machine: Machine, named: Path | None) -> Path | None:
    """For a script whose default names no file that exists: one that it is likely run with."""
    script = machine.main.source.path
    near = settings.yaml_files_near(machine)
    files = [file for file in near if not file.name.startswith(_NO_CONFIGURATIONS)]
    others = [word for word in _TASKS if word not in script.stem]
    choices = (
        [file for file in files if named and file.name == named.name],
        [file for file in files if script.stem in file.stem],
        [file for file in files if "default" in file.stem],
        [file for file in files if not any(word in file.stem for word in others)],
    )
    return next((choice[0] for choice in choices if choice), None)


def _json_of(source: Source) -> Datum | None:
    return json_document(source.text)


@model("json.load", "json.loads")
def _load_json(machine: Machine, call: Call) -> Value:
    source, hook = _source_of(machine, call), call.get(None, "object_hook")
    document = source.derived(_json_of) if source else None
    if source is None or document is None or call.keywords.keys() - {"object_hook", "fp", "s"}:
        return UNKNOWN

    def finish(made: Value) -> Value:
        return made if hook is None else machine.call(hook, Call(call.site, [made]))

    return _values(machine, source, [document], finish)[0]


@model("yaml.safe_load_all", "yaml.load_all", "yaml.full_load_all")
def _load_yaml_documents(machine: Machine, call: Call) -> Value:
    if (source := _source_of(machine, call, is_yaml=True)) is None:
        return UNKNOWN
    from msls.text.yaml_documents import yaml_documents

    if not (documents := yaml_documents(source.text)):
        return UNKNOWN
    # Programs pass a loader of their own, or change a stock one, to have `1e-3` read as a number.
    loader = call.get(1, "Loader")
    is_stock = loader is None or (isinstance(loader, External) and loader.name in _STOCK_LOADERS)
    is_changed = any(
        "add_implicit_resolver" in module.source.text for module in machine.process.modules.values()
    )
    machine.coverage.scanned.update(module.source for module in machine.process.modules.values())
    values = _values(machine, source, documents, may_read_numbers=is_changed or not is_stock)
    return ListValue(TupleValue(tuple(values)))


@model("yaml.safe_load", "yaml.load", "yaml.full_load", "yaml.unsafe_load")
def _load_yaml(machine: Machine, call: Call) -> Value:
    documents = items_of(_load_yaml_documents(machine, call))
    return documents[0] if documents else UNKNOWN


def _values(
    machine: Machine,
    source: Source,
    documents: Sequence[Datum],
    finish: Callable[[Value], Value] = lambda mapping: mapping,
    may_read_numbers: bool = False,
) -> list[Value]:
    """Null stands for "not given", as in argparse. What aliases share stays shared."""
    made: dict[int, Value] = {}
    visits = count()

    def convert(datum: Datum, key: Key | None, depth: int) -> Value:
        data, site = datum.data, Site(source, Written(datum.start, datum.end, key))
        if data is None or (may_read_numbers and isinstance(data, str) and as_yaml_number(data)):
            return UNKNOWN
        if not isinstance(data, (dict, list, tuple)):
            name = site.at(key).text.strip("\"'") if key else ""
            return settings.settled(machine, name, from_python(data, site))
        if id(data) not in made:
            is_kept = depth < _MAX_NESTING and len(data) <= MAX_ITEMS and next(visits) < MAX_ITEMS
            if not is_kept:
                made[id(data)] = UNKNOWN
            elif isinstance(data, dict):
                made[id(data)] = mapping(list(data.values()), site, depth + 1)
            else:
                items = TupleValue(tuple(convert(item, key, depth + 1) for item in data), site)
                made[id(data)] = items if isinstance(data, tuple) else ListValue(items, site)
        return made[id(data)]

    def mapping(pairs: list[tuple[Datum, Datum]], site: Site, depth: int) -> Value:
        machine.budget.steps += _STEPS_FOR_A_KEY * len(pairs)
        known = {}
        for name, item in pairs:
            node = Key(name.start, name.end)
            if isinstance(key := from_python(name.data, site.at(node)), Const):
                known[key_of(key)] = (key, convert(item, node, depth))
        return finish(DictValue(Entries(known, open=len(known) < len(pairs)), site))

    return [convert(document, None, 0) for document in documents]
