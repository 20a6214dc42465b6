"""Measures the MindSpore of this Python, or holds it against the shipped table."""

from __future__ import annotations

import contextlib
import random
import re
from pathlib import Path

from seeds import resolve
from subjects import API, RELEASE, prepare
from supervisor import read_journal, work_through
from table import flaws_in
from trials import study

from msls.knowledge.operator_support import flaws_of, lines
from msls.knowledge.release import version_of

_COMPUTES = re.compile(r"mindspore\.(Tensor|ops|nn|mint(\.nn(\.functional)?)?)\.[a-zA-Z]\w*$")
# These need other processes, write files, run compilers, or update weights and compute nothing.
_LEFT_ALONE = re.compile(
    r"[Cc]ustom|Summary|Dump|[Pp]rint|\.(All|Neighbor|Reduce)[A-Z]\w*(Gather|Scatter|Exchange)"
    r"|register|RegOp|kernel$|Cell\w*$|Apply[A-Z]|Grad|grad|[jv][jv]p|vmap|Map$|jet|derivative"
)


def _names() -> list[str]:
    found = []
    for name in sorted(API.neighbours[0].lines):
        with contextlib.suppress(ImportError, AttributeError, ValueError):
            if _COMPUTES.match(name) and not _LEFT_ALONE.search(name) and callable(resolve(name)):
                found.append(name)
    return found


def _work_through(names: list[str], journal: Path) -> None:
    prepare()
    work_through(names, study, journal, lambda _: False)


def measure(folder: Path, suspects_only: bool) -> None:
    names = _names()
    if suspects_only:
        journals = map(read_journal, folder.glob("*.jsonl"))
        suspects = {
            name for each in journals for name, notes in each.items() if flaws_in(name, notes)
        }
        names = [name for name in names if name in suspects]
    _work_through(names, folder / f"{RELEASE}.jsonl")


def recheck(folder: Path, count: int, seed: int) -> int:
    version = version_of(RELEASE)
    shipped = {name: flaws for name in lines() if (flaws := flaws_of(name).get(version))}
    names = random.Random(seed).sample(sorted(shipped), min(count, len(shipped)))
    journal = folder / f"{RELEASE}-recheck-{seed}.log"
    _work_through(names, journal)
    found = {name: flaws_in(name, notes) for name, notes in read_journal(journal).items()}
    wrong = [f"{n}: {shipped[n]}, but now {found[n]}" for n in names if shipped[n] != found[n]]
    print(*wrong, f"{len(wrong)} of {len(names)} entries differ", sep="\n")
    return int(bool(wrong))
