"""Methods of list, dict, tuple and str. Any other makes a list or a dict Unknown."""

from __future__ import annotations

import re
from functools import partial

from msls.interpreter.facts.python import ListAppended
from msls.interpreter.python import containers, environment
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import model
from msls.interpreter.python.stdlib.functions import folded, updated
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Mark, Value
from msls.values.constants import key_of
from msls.values.objects import CONTENT, DictValue, Entries, Instance, ListValue
from msls.values.plain import NONE, Const, Lazy, Scalar, TupleValue, as_int, as_str
from msls.values.sequences import concatenated, elements, held_dict

_STRING_METHODS = (
    "lower upper strip lstrip rstrip startswith endswith split rsplit partition isdigit find "
    "replace join removeprefix removesuffix rpartition"
)


def _change(machine: Machine, call: Call, content: TupleValue) -> Value:
    owner = call.get(0)
    if isinstance(owner, (ListValue, Instance)):
        machine.heap.write(owner, CONTENT, content)
    return NONE


def _own(call: Call) -> TupleValue:
    return elements(call.get(0) or UNKNOWN)


@model("builtins.list.append")
def _append(machine: Machine, call: Call) -> Value:
    if isinstance(target := call.get(0), ListValue):
        machine.emit(ListAppended(target, call))
    added = TupleValue((call.get(1) or UNKNOWN,))
    return _change(machine, call, concatenated(_own(call), added))


@model("builtins.list.extend")
def _extend(machine: Machine, call: Call) -> Value:
    added = elements(call.get(1) or UNKNOWN)
    return _change(machine, call, concatenated(_own(call), added))


@model("builtins.list.insert")
def _insert(machine: Machine, call: Call) -> Value:
    items, position = _own(call).items, as_int(call.get(1))
    if items is None or position is None:
        return _change(machine, call, TupleValue(None))
    added = call.get(2) or UNKNOWN
    return _change(machine, call, TupleValue((*items[:position], added, *items[position:])))


@model("builtins.list.pop")
def _pop(machine: Machine, call: Call) -> Value:
    items, position = list(_own(call).items or ()), as_int(call.get(1) or Const(-1))
    if position is None or not -len(items) <= position < len(items):
        _change(machine, call, TupleValue(None))
        return UNKNOWN.with_marks(call.marks)
    taken = items.pop(position)
    _change(machine, call, TupleValue(tuple(items)))
    return taken


@model("builtins.list.copy")
def _copy_list(_: Machine, call: Call) -> Value:
    return ListValue(_own(call), call.site)


def _search(name: str, _: Machine, call: Call) -> Value:
    return folded(lambda items, *rest: getattr(items, name)(*rest), call) or Scalar("int")


for _name in ("index", "count"):
    model(f"builtins.list.{_name}", f"builtins.tuple.{_name}")(partial(_search, _name))


@model("builtins.list.reverse")
def _reverse(machine: Machine, call: Call) -> Value:
    own = _own(call)
    return _change(machine, call, TupleValue(own.items and own.items[::-1], element=own.element))


def _entries(call: Call) -> tuple[DictValue, Entries]:
    owner = held_dict(call.get(0) or UNKNOWN)
    if not isinstance(owner, DictValue):
        owner = DictValue(Entries({}, open=True))
    return owner, owner.content


@model("builtins.dict.get")
def _get(machine: Machine, call: Call) -> Value:
    if call.get(0) is machine.process.environment:
        return _getenv(machine, call.without_first())
    entries, key = _entries(call)[1], key_of(call.get(1) or UNKNOWN)
    if key in entries.pairs:
        return entries.pairs[key][1]
    return UNKNOWN if entries.open or key is None else call.get(2) or NONE


@model("builtins.dict.pop")
def _pop_key(machine: Machine, call: Call) -> Value:
    owner, key = _entries(call)[0], call.get(1) or UNKNOWN
    has_default = call.get(2) is not None
    taken = (
        _get(machine, call)
        if has_default
        else containers.read_entry(machine, owner, key, call.site)
    )
    containers.remove_entry(machine, owner, key)
    return taken


@model("builtins.dict.setdefault")
def _setdefault(machine: Machine, call: Call) -> Value:
    value = _get(machine, call)
    containers.write_item(machine, _entries(call)[0], call.get(1) or UNKNOWN, value)
    return value


@model("builtins.dict.update")
def _update(machine: Machine, call: Call) -> Value:
    owner, entries = _entries(call)
    containers.set_entries(machine, owner, updated(entries, call.without_first()))
    return NONE


@model("builtins.dict.copy")
def _copy_dict(_: Machine, call: Call) -> Value:
    return DictValue(_entries(call)[1], call.site)


def _view(part: str, _: Machine, call: Call) -> Value:
    entries = _entries(call)[1]
    rows = (
        TupleValue(pair) if part == "items" else pair[part == "values"]
        for pair in entries.pairs.values()
    )
    return Lazy(TupleValue(None if entries.open else tuple(rows)), "iterator")


def _string_method(name: str, _: Machine, call: Call) -> Value:
    return folded(getattr(str, name), call) or UNKNOWN.with_marks(call.marks & Mark.RELEASE)


for _name in ("keys", "values", "items"):
    model(f"builtins.dict.{_name}")(partial(_view, _name))
for _name in _STRING_METHODS.split():
    model(f"builtins.str.{_name}")(partial(_string_method, _name))


@model("builtins.str.format")
def _format(_: Machine, call: Call) -> Value:
    # A field's width may ask for any amount of memory.
    is_plain = ":" not in (as_str(call.get(0)) or ":") and "." not in "".join(
        re.findall("{.*?}", as_str(call.get(0)) or "")
    )
    return (folded(str.format, call) if is_plain else None) or Scalar("str").with_marks(call.marks)


@model("os.getenv")
def _getenv(machine: Machine, call: Call) -> Value:
    name, default = call.get(0, "key") or UNKNOWN, call.get(1, "default") or NONE
    return environment.read_variable(machine, name, default, call.site)


@model("importlib.metadata.version")
def _installed_version(_: Machine, __: Call) -> Value:
    return UNKNOWN.with_marks(Mark.RELEASE)
