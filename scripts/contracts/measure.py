"""Probes the MindSpore of this Python, and adds what it sees to a journal."""

from __future__ import annotations

import contextlib
import inspect
import json
import random
import re
from pathlib import Path
from typing import Any

from packing import contracts_of
from probing import study
from rechecking import confirmed_in_compiled, sample
from seeds import own_examples, resolve
from sequences import refusals_of, templates
from subjects import API, RELEASE, prepare
from supervisor import read_journal, work_through
from trial import Announce

from msls.knowledge.contracts.tables import Contract, contracts_in
from msls.knowledge.release import version_of

_COMMON = Path(__file__).parents[2] / "tests/data/common-api.txt"
_COMPUTES = re.compile(
    r"mindspore\.(nn|ops|mint|numpy|Tensor|common\.initializer|experimental\.optim|"
    r"dataset\.(vision|transforms|text|audio))\."
)
_OTHERS = re.compile(
    r"mindspore\.(amp\.[a-z]\w+|dataset\.\w+Sampler|"
    r"\w+(Tensor|Accuracy|Distance|Score|Matrix|Metric|Similarity|Monitor|Manager|Scheduler)|"
    r"Accuracy|Dice|F1|Fbeta|Loss|MAE|MSE|Perplexity|Precision|Recall|ROC|auc|get_metric_fn|"
    r"EarlyStopping|ReduceLROnPlateau|JitConfig|Symbol|from_numpy|mutable|manual_seed|"
    r"[dp]y?type_to_\w+|grad|value_and_grad|vmap|set_(recursion_limit|deterministic))$"
)
# These need other processes, write files, run compilers, or take anything at all.
_LEFT_ALONE = re.compile(
    r"distributed|communication|[Cc]ustom|Summary|Dump|Print|print_|\.(All|Neighbor|Reduce)[A-Z]\w*"
    r"(Gather|Scatter|Exchange)|probability|register|\.(read|write)_|RegOp|kernel$|\.Cell(\.|$)"
)
_COMPILES = re.compile(r"mindspore\.(nn|ops|mint|numpy|Tensor)\.")
# Of CPU time for one API. What is not confirmed by then is not claimed.
_SECONDS_COMMON, _SECONDS_OTHER, _SECONDS_COMPILED = 4.0, 1.5, 1.0
# Making one is slow, and it has many settings.
_FOR_A_LAYER = 2
_BREACHES_A_SEED = 12


def _obscurity(name: str) -> tuple[bool, bool]:
    """Layers come first, and Primitives last."""
    return ".nn." not in name, name.rpartition(".")[2][:1].isupper()


def names_to_probe() -> tuple[list[str], list[str]]:
    """The much used, and the rest."""
    listed = [f"mindspore.{name}" for name in _COMMON.read_text("utf-8").split()]
    common = [*own_examples(), *(name for name in listed if _COMPUTES.match(name))]
    names = sorted(API.neighbours[0].lines)
    rest = [name for name in names if _COMPUTES.match(name) or _OTHERS.match(name)]
    found = []
    for name in dict.fromkeys([*common, *sorted(rest, key=_obscurity)]):
        with contextlib.suppress(ImportError, AttributeError, ValueError):
            is_wanted = name in own_examples() or not _LEFT_ALONE.search(name)
            if "._" not in name and is_wanted and callable(resolve(name)):
                found.append(name)
    return [n for n in found if n in common], [n for n in found if n not in common]


def changes_state(name: str) -> bool:
    return not _COMPUTES.match(name) and not name.rpartition(".")[2][0].isupper()


def _nearest_journal(folder: Path) -> dict[str, str]:
    """Its lines, by their first word. A child parses only those that it needs."""
    others = [path for path in folder.glob("*.jsonl") if re.fullmatch(r"\d+\.\d+", path.stem)]
    others = [path for path in others if path.stem != RELEASE]
    minor = version_of(RELEASE)[1]
    others.sort(key=lambda path: abs(version_of(path.stem)[1] - minor - 0.1))
    lines = others[0].read_text("utf-8").split("\n")[:-1] if others else []
    return {line.partition(" ")[0]: line for line in lines}


def measure(folder: Path, only: list[str], common_only: bool, seconds: float | None) -> None:
    common, rest = names_to_probe()

    neighbour = _nearest_journal(folder)

    def work(name: str, announce: Announce) -> object:
        budget = _SECONDS_COMMON if name in common else _SECONDS_OTHER
        budget *= _FOR_A_LAYER if re.match(r"mindspore\.nn\.[A-Z]", name) else 1
        earlier = json.loads(neighbour.get(f'["{name}",', "[0, []]"))[1]
        return study(name, announce, seconds or budget, earlier if type(earlier) is list else [])

    prepare()
    names = only or (common if common_only else common + rest)
    work_through(names, work, folder / f"{RELEASE}.jsonl", changes_state, again=bool(only))


def measure_compiled(folder: Path, only: list[str]) -> None:
    """Which of the clauses that PyNative gave also hold under `jit`, for the much-used APIs."""
    studies = read_journal(folder / f"{RELEASE}.jsonl")

    def work(name: str, announce: Announce) -> object:
        drawn = list(contracts_of(name, studies[name]))
        is_class = inspect.isclass(resolve(name))
        calls = [contract for key, contract in drawn if key != name or not is_class]
        return calls and confirmed_in_compiled(name, calls, announce, _SECONDS_COMPILED)

    prepare()
    names = [n for n in only or names_to_probe()[0] if n in studies and _COMPILES.match(n)]
    work_through(names, work, folder / f"{RELEASE}-compiled.jsonl", changes_state)


def measure_sequences(folder: Path) -> None:
    prepare()
    journal = folder / f"{RELEASE}-sequences.jsonl"
    work_through(list(templates()), lambda key, _: refusals_of(key), journal, lambda _: False)


def recheck(folder: Path, only: list[str], count: int, seed: int) -> int:
    """Breaks the shipped contracts of so many APIs, and prints what MindSpore lets pass."""
    version = version_of(RELEASE)

    def shipped(name: str) -> list[Contract]:
        return [*contracts_in(version, name), *contracts_in(version, f"{name}.__call__")]

    def work(name: str, announce: Announce) -> object:
        return sample(name, shipped(name), announce, _BREACHES_A_SEED)

    prepare()
    common, rest = ([name for name in names if shipped(name)] for names in names_to_probe())
    chance = random.Random(seed)
    chosen = [n for each in (common, rest) for n in chance.sample(each, min(count // 2, len(each)))]
    journal = folder / f"{RELEASE}-recheck-{seed}.log"
    work_through(only or chosen, work, journal, changes_state)
    results: dict[str, Any] = read_journal(journal)
    wrong = [f"{name} {key}" for name, its in results.items() for key in its.get("passed", ())]
    tried = sum(its.get("tried", 0) for its in results.values())
    print(*wrong, f"{len(wrong)} of {tried} breaches ran, in {len(results)} APIs", sep="\n")
    return int(bool(wrong))
