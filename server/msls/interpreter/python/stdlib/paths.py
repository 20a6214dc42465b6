"""Paths, by which a script finds its configuration and its checkpoints. No disk is asked."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import STDLIB, method, model
from msls.interpreter.python.stdlib.functions import folded
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.constants import from_python
from msls.values.objects import External, Instance
from msls.values.paths import PATH, PATH_TEXT, as_text
from msls.values.plain import Const, TupleValue, as_str
from msls.values.settings import NotGiven


def located(machine: Machine, name: str) -> Path | None:
    """A script is usually run from its own folder."""
    if not name or "\0" in name:
        return None
    return Path(os.path.normpath(machine.main.source.path.parent / name))


def _path(text: Value | None) -> Value:
    if as_str(text) is None or text is None:
        return UNKNOWN
    path = Instance((External(PATH),), text.origin)
    path.slots[PATH_TEXT] = text
    return path


def _fold(function: Callable[..., Any], _: Machine, call: Call) -> Value:
    return folded(function, call.mapped(as_text)) or UNKNOWN


def _absolute(machine: Machine, call: Call) -> Value:
    if isinstance(given := call.get(0), NotGiven):
        return given
    return _fold(lambda name="": str(located(machine, name or ".")), machine, call)


for _name in ("join", "dirname", "basename", "normpath", "split", "splitext"):
    model(f"os.path.{_name}")(partial(_fold, getattr(os.path, _name)))
model("os.path.abspath", "os.path.realpath")(_absolute)
model("os.fspath", f"{PATH}.as_posix")(partial(_fold, os.fspath))


@model("os.getcwd")
def _working_folder(machine: Machine, call: Call) -> Value:
    return _absolute(machine, call) if machine.options.assumes_defaults else UNKNOWN


@model(PATH, "pathlib.PurePath", f"{PATH}.joinpath", f"{PATH}.__truediv__")
def _join(machine: Machine, call: Call) -> Value:
    return _path(_fold(lambda *parts: str(PurePath(*parts)), machine, call))


@method(f"{PATH}.resolve", f"{PATH}.absolute")
def _resolve(machine: Machine, path: Instance, call: Call) -> Value:
    return _path(_absolute(machine, Call(call.site, [path])))


def _change(name: str, machine: Machine, call: Call) -> Value:
    return _path(_fold(lambda own, new: str(getattr(PurePath(own), name)(new)), machine, call))


for _name in ("with_name", "with_suffix"):
    model(f"{PATH}.{_name}")(partial(_change, _name))


@STDLIB.attribute(*(f"{PATH}.{name}" for name in ("parent", "parents", "name", "stem", "suffix")))
def _part(_: Machine, path: Instance, name: str) -> Value:
    if (text := as_str(as_text(path))) is None:
        return UNKNOWN
    part = getattr(PurePath(text), name)
    if name == "parents":
        return TupleValue(tuple(_path(Const(str(folder))) for folder in part))
    return _path(Const(str(part))) if name == "parent" else from_python(part)
