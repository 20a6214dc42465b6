"""How Python's semantics treat what holds a script's settings. `stdlib/` makes such holders."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from msls.interpreter.facts.settings import KeyMissing, KeyReadAsAttribute, KeyRefused, TextAsNumber
from msls.interpreter.python.machine import Machine
from msls.project.imports import outline_of
from msls.project.source import Source
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import OPEN, Class, DictValue, Function, Instance, Mro, Object, Slot
from msls.values.plain import Const, as_str, scalar_kind
from msls.values.settings import (
    DECLARED,
    FIELDS,
    Setting,
    declaration,
    declared_at,
    is_number_as_text,
    is_record,
    is_written,
)

_OF_ANY_NAMESPACE = ("_get_args", "_get_kwargs")
_MAX_SCANNED_FILES = 300
_USUAL_FOLDERS = ("", "config", "configs", "src", "src/config", "src/configs")
# What may give a holder the name, or asks first whether it is there.
_PROVIDES = (
    r"(?<!\bself)\.{0}\s*=(?!=)|^[\w\s,.]*(?<!\bself)\.{0}\s*,[\w\s,.]* = "
    r"|attr\([^()]*{1}|{1}\s*(\]\s*=(?!=)|(not )?in\b)"
    r"|\b(get|setdefault)\(\s*{1}|\bupdate\([^()]*\b{0}\b"
)
_ASSIGNS_TO_ITSELF = r"\bself\.{0}\b[^\n=]*=(?!=)"


def assumes_defaults(machine: Machine) -> bool:
    """To be asked where a value has a default, so that a second pass is made with them."""
    machine.coverage.met_defaults = True
    return machine.options.assumes_defaults


def settled(machine: Machine, name: str, value: Value) -> Value:
    """Record a default. A trial may put another value in its place."""
    if value.origin is None:
        return value
    setting = Setting(name, value.origin, value)
    machine.coverage.settings.setdefault(setting.place, setting)
    return machine.options.overrides.get(setting.place, value)


def note_entry(machine: Machine, owner: Value, key: Value, value: Value) -> None:
    """An instance that takes its attributes' names from settings holds settings."""
    if isinstance(owner, Instance) and DECLARED not in owner.slots:
        is_plain = not machine.derives_from_known(owner)
        if is_plain and (declared := declaration(key, value)):
            machine.heap.write(owner, DECLARED, Const(None, declared))


def forget(machine: Machine, owner: Instance) -> None:
    """Any of its attributes may have been set."""
    slots: list[Slot] = [*owner.attributes, OPEN, DECLARED]
    for slot in slots:
        machine.heap.write(owner, slot, UNKNOWN)


def has_only_known_keys(machine: Machine, holder: Value) -> bool:
    is_closed = not (isinstance(holder, DictValue) and holder.content.open)
    return is_closed and declared_at(holder) is not None and not machine.coverage.lost_keys


def note_missing(machine: Machine, holder: Value, name: str, site: Site) -> None:
    if isinstance(holder, Instance) and name in _OF_ANY_NAMESPACE:
        return
    is_setting = has_only_known_keys(machine, holder)
    declared = declared_at(holder) if is_setting else _written_out(machine, holder, site)
    if declared is None or not machine.is_heard or _is_provided(machine, holder, name):
        return
    if machine.frame.is_undecided and _is_set_by_another_script(machine, name, site):
        return
    other = partial(_other_file_with, machine, holder, declared.source)
    machine.emit(
        KeyMissing(site, name, declared, holder, _known(holder), other, partial(_is_read, machine))
    )


def _written_out(machine: Machine, holder: Value, read: Site) -> Site | None:
    """Where a dict or a class of settings stands in the code, if this read is of one."""
    if machine.context.alone or declared_at(holder):
        return None
    if isinstance(holder, DictValue):
        is_literal = holder.origin is not None and isinstance(holder.origin.node, tree.DictDisplay)
        index = read.node.index if isinstance(read.node, tree.Subscript) else None
        is_named = isinstance(index, tree.Constant) and bool(holder.content.pairs)
        return holder.origin if is_literal and is_named and not holder.content.open else None
    if not isinstance(holder, (Instance, Class)) or OPEN in holder.slots:
        return None
    mro = _classes_of(holder)
    if FIELDS in holder.slots:
        return mro[0].origin
    nodes = [base.node for base in mro if isinstance(base, Class)]
    is_plain = not any(node.decorators or any(b.keyword for b in node.bases) for node in nodes)
    return mro[0].origin if is_plain and is_record(mro) and _known(holder) else None


def _classes_of(holder: Instance | Class) -> Mro:
    return holder.mro if isinstance(holder, Instance) else (holder, *holder.mro)


def note_attribute_of_dict(machine: Machine, holder: DictValue, name: str, site: Site) -> None:
    if (name,) in holder.content.pairs and (declared := declared_at(holder)):
        machine.emit(KeyReadAsAttribute(site, name, declared))


def note_refused(machine: Machine, function: Function, call: Call) -> None:
    """Of a call whose arguments do not fit."""
    parameters = function.node.parameters
    if any(each.kind is tree.ParameterKind.DOUBLE_STAR for each in parameters):
        return
    names = [each.name for each in parameters]
    owner = function.owner.name if function.owner and function.name == "__init__" else function.name
    for name, value in call.keywords.items():
        if name not in names and (key := declaration(Const(name), value)):
            unset = tuple(n for n in names[len(call.positional) :] if n not in call.keywords)
            machine.emit(KeyRefused(call.site, name, key, owner, unset))


def yaml_files_near(machine: Machine) -> list[Path]:
    """Those that the script may be run with."""
    folders = (machine.main.source.path.parent / name for name in _USUAL_FOLDERS)
    return [folder / name for folder in folders for name in machine.reader.yaml_files(folder)]


def _other_file_with(machine: Machine, holder: Value, own: Source, name: str) -> str | None:
    # A command line, too, is often filled from a file that an option names.
    is_command_line = isinstance(holder, Instance) and holder.is_a("types.SimpleNamespace")
    if not (own.is_data or is_command_line):
        return None
    key = re.compile(rf"^[ \t]*{re.escape(name)}[ \t]*:", re.MULTILINE)
    beside = map(own.path.with_name, machine.reader.yaml_files(own.path.parent))
    for path in [*yaml_files_near(machine), *beside][:_MAX_SCANNED_FILES]:
        source = machine.reader.source(path)
        if source is not None and source is not own and key.search(source.text):
            return path.name
    return None


def meets_number(machine: Machine, symbol: str, left: Value, right: Value, site: Site) -> bool:
    """Whether one operand is a number, and the other only looks like one."""
    for text, other in ((left, right), (right, left)):
        kind = scalar_kind(other) or ""
        if kind in ("int", "float") and is_number_as_text(text):
            # `"=" * 8` repeats, and `"%d" % 8` formats.
            is_valid = (symbol, kind) == ("*", "int") or (symbol, text) == ("%", left)
            if not is_valid or (symbol == "*" and is_written(text.origin)):
                machine.emit(TextAsNumber(site, text, kind))
                return True
    return False


def _known(holder: Value) -> Mapping[str, Value]:
    if isinstance(holder, (Instance, Class)):
        owners = (*reversed(_classes_of(holder)), holder)
        members = (p for o in owners if isinstance(o, Object) for p in o.attributes.items())
        return {name: value for name, value in members if not name.startswith("__")}
    pairs = holder.content.pairs.values() if isinstance(holder, DictValue) else ()
    return {name: value for key, value in pairs if (name := as_str(key))}


def _is_provided(machine: Machine, holder: Value, name: str) -> bool:
    """By code that was not followed, or by a module that has not been needed so far."""
    word = re.escape(name)
    for base in holder.mro if isinstance(holder, Instance) else ():
        if isinstance(base, Class):
            text = Site(base.module.source, base.node).text
            if re.search(_ASSIGNS_TO_ITSELF.format(word), text):
                return True
    return _occurs(machine, name, _PROVIDES.format(word, f"[\"']{word}[\"']"))


def _is_set_by_another_script(machine: Machine, name: str, read: Site) -> bool:
    """Scripts share modules, and a branch of one may be only for the script that sets the name."""
    script = machine.main.source
    if read.source is script:
        return False
    folder, write = script.path.parent, re.compile(rf"(?<!\bself)\.{re.escape(name)}\s*=(?!=)")
    for file in machine.reader.scripts(folder)[:_MAX_SCANNED_FILES]:
        if source := machine.reader.source(folder / file):
            machine.coverage.scanned.add(source)
            if write.search(source.text):
                return True
    return False


def _is_read(machine: Machine, name: str) -> bool:
    word = re.escape(name)
    return _occurs(machine, name, rf"(?<!\bself)\.{word}\b|\[[\"']{word}[\"']\]")


def _occurs(machine: Machine, word: str, pattern: str) -> bool:
    lines = (
        line[:500]
        for source in _imported(machine)
        if word in source.text
        for line in source.text.splitlines()
        if word in line
    )
    return any(map(re.compile(pattern).search, lines))


def _imports_of(source: Source) -> list[str]:
    return outline_of(source.text).imports


def _imported(machine: Machine) -> Iterator[Source]:
    """The script, and the project's files that it reaches."""
    sources = [machine.main.source]
    for source in sources:
        machine.coverage.scanned.add(source)
        yield source
        for dotted in source.derived(_imports_of):
            path = machine.reader.resolve(source.path.parent, dotted)
            if path and path.suffix == ".py" and len(sources) < _MAX_SCANNED_FILES:
                found = machine.reader.source(path)
                sources += [found] if found and found not in sources else []
