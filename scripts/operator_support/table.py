"""Draws the flaws of each API from the journals, and writes the table."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from supervisor import read_journal

from msls.knowledge import operator_support as flaw
from msls.knowledge.release import version_of

Note = Mapping[str, str]

_NO_KERNEL = re.compile(
    r"kernel \S+ unregistered|Unsupported op \[(?!fake_bprop)\w+\] on CPU|on device CPU"
    r"|Create kernelmod for op|not supported on this device|Not implement exception"
    r"|only supports Ascend|support Ascend only|only supported on Ascend|no branch to go"
)
_NO_BPROP = re.compile(r"bprop not defined|\[fake_bprop\]")
# The compiler refuses the call itself, whatever its values and the device.
_NOT_COMPILED = re.compile(
    r"unexpected keyword argument|parameters number of the function|Multiply values for specific"
    r"|Miss argument input|Failed to compile in GRAPH_MODE|should be registered in graph"
    r"|doesn't implement|RuntimeError: not impl|not supported in Graph|module '.*' has no attribute"
)


def _form(note: Note) -> str:
    return flaw.call_form(filter(None, note["form"].split(",")), ())


def _everywhere(notes: Sequence[Note], way: str, refusal: re.Pattern[str]) -> bool:
    outcomes = [note[way] for note in notes if way in note]
    return bool(outcomes) and all(map(refusal.search, outcomes))


def _by_form(
    name: str, notes: Sequence[Note], way: str, refusal: re.Pattern[str], is_method: bool
) -> Iterator[str]:
    """Calls that all give keywords may have left an overload untried."""
    has_plain = not is_method or any("=" not in note["form"] for note in notes)
    if has_plain and _everywhere(notes, way, refusal):
        yield name
    elif is_method:
        for form in dict.fromkeys(map(_form, notes)):
            if _everywhere([note for note in notes if _form(note) == form], way, refusal):
                yield f"{name}({form})"


def flaws_in(name: str, notes: object) -> frozenset[str] | None:
    """None if no call of it was run."""
    if not isinstance(notes, list):
        return None
    valid = [
        n for n in notes if not n.get("pynative", "?") or _NO_KERNEL.search(n.get("pynative", ""))
    ]
    if not valid:
        return None
    is_method = name.startswith("mindspore.Tensor.")
    running = [note for note in valid if not note["pynative"]]
    found = {
        *_by_form(flaw.PYNATIVE, valid, "pynative", _NO_KERNEL, is_method),
        *_by_form(flaw.COMPILED, valid, "compiled", _NO_KERNEL, is_method),
        *_by_form(flaw.NOT_COMPILED, running, "compiled", _NOT_COMPILED, is_method),
    }
    if any(note["pynative"] and note.get("compiled") == "" for note in valid):
        found.add(flaw.RUNS_COMPILED)
    for refusal, eager, compiled in (
        (_NO_BPROP, flaw.GRADIENT, flaw.COMPILED_GRADIENT),
        (_NO_KERNEL, flaw.BACKWARD, flaw.COMPILED_BACKWARD),
    ):
        if _everywhere(running, "gradient", refusal):
            found.add(eager)
            found.update([compiled] * _everywhere(running, "compiled gradient", refusal))
    return frozenset(found)


def pack(folder: Path) -> None:
    entries: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for journal in sorted(folder.glob("*.jsonl"), key=lambda path: version_of(path.stem)):
        for name, notes in read_journal(journal).items():
            if (found := flaws_in(name, notes)) is not None:
                entries[name][" ".join(sorted(found))].append(journal.stem)
    written = [
        f"{name}\t{json.dumps({k: ' '.join(v) for k, v in its.items()}, separators=(',', ':'))}\n"
        for name, its in sorted(entries.items())
        if any(its)
    ]
    flaw.TABLE.write_text("".join(written), "utf-8")
    print(f"{len(written)} of {len(entries)} APIs that were run have a flaw")
