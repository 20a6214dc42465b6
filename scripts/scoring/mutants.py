"""A folder of programs and their mutants, as score_mutants.py reads it."""

from __future__ import annotations

import argparse
import json
import random
from pathlib import Path

from outcomes import import_mindspore, outcome_of
from slips import mutants_of
from truth import OK, Truth, write_truth

_SECONDS = 20


def mutator_options(description: str | None, mutants: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=1, help="a new seed is a new test")
    parser.add_argument("--mutants", type=int, default=mutants, help="so many of each program")
    return parser


class MutantFolder:
    """A program that raises as it stands goes to `as_written/`: its fault is real."""

    def __init__(self, folder: Path, seed: int, mutants: int) -> None:
        self._folder, self._seed, self._mutants = folder, seed, mutants
        self._as_written = folder / "as_written"
        self._as_written.mkdir(parents=True, exist_ok=True)
        self._truths: dict[Path, Truth] = {folder: {}, self._as_written: {}}
        self._release = import_mindspore()

    def add(self, name: str, source: str, only_lines_run: bool = False) -> None:
        lines_file = self._folder / f"{name}.lines" if only_lines_run else None
        original = f"{name}__ok.py"
        if self._record(original, source, lines_file) == OK:
            lines = set(json.loads(lines_file.read_bytes())) if lines_file else None
            chance = random.Random(f"{self._seed} {name}")
            mutants = mutants_of(source, chance, self._mutants, lines)
            for number, (kind, mutant) in enumerate(mutants):
                self._record(f"{name}__{number}_{kind}.py", mutant)
        else:
            (self._folder / original).rename(self._as_written / f"{name}.py")
            self._truths[self._as_written][f"{name}.py"] = self._truths[self._folder].pop(original)
        for folder, truth in self._truths.items():
            write_truth(folder, truth)

    def _record(self, name: str, source: str, lines_file: Path | None = None) -> str:
        (self._folder / name).write_text(source, "utf-8")
        outcome = outcome_of(self._folder / name, _SECONDS, lines_file)
        self._truths[self._folder][name] = {self._release: outcome}
        return outcome
