"""Probes the MindSpore of this Python, and adds what it sees to a journal."""

from __future__ import annotations

import contextlib
import re
import warnings
from collections.abc import Callable
from pathlib import Path

import mindspore
from probing import study
from seeds import own_examples, resolve
from subjects import API, RELEASE
from supervisor import work_through

from msls.knowledge.api.tables import path_of

_COMMON = Path(__file__).parents[2] / "tests/data/common-api.txt"
_COMPUTES = re.compile(
    r"mindspore\.(nn|ops|mint|numpy|Tensor|common\.initializer|experimental\.optim|"
    r"dataset\.(vision|transforms|text|audio))\."
)
# These need other processes, write files, run compilers, or take anything at all.
_LEFT_ALONE = re.compile(
    r"distributed|communication|[Cc]ustom|Summary|Dump|Print|print_|\.(All|Neighbor|Reduce)[A-Z]\w*"
    r"(Gather|Scatter|Exchange)|probability|register|\.(read|write)_|RegOp|kernel$|\.Cell(\.|$)"
)
_SECONDS_COMMON, _SECONDS_OTHER = 6.0, 1.5


def names_to_probe() -> tuple[list[str], list[str]]:
    """The much used, and the rest."""
    listed = [f"mindspore.{name}" for name in _COMMON.read_text("utf-8").split()]
    common = [*own_examples(), *(name for name in listed if _COMPUTES.match(name))]
    lines = path_of(API.neighbours[0].version).read_text("utf-8").splitlines()
    rest = [name for line in lines if _COMPUTES.match(name := line.partition("\t")[0])]
    found = []
    for name in dict.fromkeys([*common, *sorted(rest, key=lambda name: ".nn." not in name)]):
        with contextlib.suppress(ImportError, AttributeError, ValueError):
            if "._" not in name and not _LEFT_ALONE.search(name) and callable(resolve(name)):
                found.append(name)
    return [n for n in found if n in common], [n for n in found if n not in common]


def prepare() -> None:
    warnings.simplefilter("ignore")
    mindspore.set_context(mode=mindspore.PYNATIVE_MODE, pynative_synchronize=True)
    # More would only spin.
    mindspore.set_context(runtime_num_threads=1)


def changes_state(name: str) -> bool:
    return not _COMPUTES.match(name)


def measure(folder: Path, only: list[str], common_only: bool) -> None:
    common, rest = names_to_probe()

    def work(name: str, announce: Callable[[str], bool]) -> object:
        return study(name, announce, _SECONDS_COMMON if name in common else _SECONDS_OTHER)

    prepare()
    names = only or (common if common_only else common + rest)
    work_through(names, work, folder / f"{RELEASE}.jsonl", changes_state)
