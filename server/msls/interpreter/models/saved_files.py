"""The checkpoint or graph at a path: saved in this run, on disk, or by another script."""

from __future__ import annotations

import re
from pathlib import Path

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.stdlib.paths import located
from msls.interpreter.state.checkpoints import File, Weight, Weights
from msls.values.base import UNKNOWN, Value
from msls.values.objects import State
from msls.values.paths import as_text
from msls.values.plain import as_str

# The slot that says that something was saved under a name that is not known.
_ANY = "*"
_LAST_LOADED = State(Weights)
# `ModelCheckpoint` numbers its files by epoch and step. One slot stands for all of them.
_NUMBERED = re.compile(r"-\d+_\d+\.ckpt$")
ANY_NUMBER = "-*.ckpt"
_SAVERS = {".ckpt": "save_checkpoint", ".safetensors": "save_checkpoint", ".mindir": "export"}
_MAX_OTHER_SCRIPTS = 4


def path_of(machine: MindSporeMachine, name: Value | None, suffix: str = "") -> Path | None:
    text = as_str(as_text(name or UNKNOWN))
    return located(machine, text if text.endswith(suffix) else text + suffix) if text else None


def save(machine: MindSporeMachine, path: Path | None, file: File | None) -> None:
    saved = machine.saved_files
    if path is None:
        for slot in [*saved.slots, _ANY]:
            machine.heap.write(saved, slot, UNKNOWN)
    # Saving the same again must leave the same value, or the rounds of a loop would not agree.
    elif file is None or not file.is_like(saved.slots.get(str(path))):
        machine.heap.write(saved, str(path), file or UNKNOWN)


def saved_here(machine: MindSporeMachine, path: Path) -> Value | None:
    saved = machine.saved_files
    for slot in (str(path), _ANY):
        machine.memo.reads[saved, slot] = saved.slots.get(slot, UNKNOWN)
    return saved.slots.get(str(path)) or saved.slots.get(_ANY)


def note_loaded(machine: MindSporeMachine, file: Weights) -> None:
    if not file.is_like(machine.saved_files.slots.get(_LAST_LOADED)):
        machine.heap.write(machine.saved_files, _LAST_LOADED, file)


def last_loaded(machine: MindSporeMachine) -> Weights | None:
    return _LAST_LOADED.of(machine.saved_files)


def file_at(machine: MindSporeMachine, path: Path) -> Value:
    if path.suffix not in _SAVERS:
        return UNKNOWN
    if found := saved_here(machine, path):
        return found
    if on_disk := machine.reader.checkpoint(path):
        stored = on_disk.entries.items()
        entries = {name: None if s.shape is None else Weight(*s) for name, s in stored}
        return Weights(path.name, None, entries, is_complete=True)
    if machine.context.alone:
        return UNKNOWN
    series = path.with_name(_NUMBERED.sub(ANY_NUMBER, path.name))
    if series == path:
        return _saved_elsewhere(machine, path, _SAVERS[path.suffix])
    found = saved_here(machine, series) or _saved_elsewhere(machine, series, "ModelCheckpoint")
    return found.copied(name=path.name, is_sure=False) if isinstance(found, File) else UNKNOWN


def _saved_elsewhere(machine: MindSporeMachine, path: Path, saver: str) -> Value:
    """By a script beside this one, if all that write it agree."""
    main = machine.main.source
    if machine.files_saved_by is None:
        return UNKNOWN
    folder = main.path.parent
    others = (machine.reader.source(folder / name) for name in machine.reader.scripts(folder))
    sources = [source for source in others if source and source.path != main.path]
    machine.coverage.scanned.update(sources)
    scripts = [each for each in sources if f"{saver}(" in each.text or path.name in each.text]
    if len(scripts) > _MAX_OTHER_SCRIPTS:
        return UNKNOWN
    written = (machine.files_saved_by(script).get(str(path)) for script in scripts)
    first, *rest = [file for file in written if file] or [UNKNOWN]
    if not isinstance(first, File) or not all(map(first.is_like, rest)):
        return UNKNOWN
    return first.copied(is_sure=False)
