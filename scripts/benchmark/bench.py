"""Timing commands, and the rows of the report."""

from __future__ import annotations

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from corpus import Sample

ROOT = Path(__file__).resolve().parents[2]
MSLS = (sys.executable, "-m", "msls", "--mindspore-version", "2.10")
# msls reads a file again while its timestamp is this fresh.
_SETTLING_SECONDS = 2.1


class Cost(NamedTuple):
    """`cpu` includes the workers. `megabytes` is the peak of the largest process."""

    elapsed: float
    cpu: float
    megabytes: float


class Case(NamedTuple):
    command: Sequence[str | Path]
    prepare: Callable[[], object] | None = None


def row(work: str, ours: float, against: str, theirs: float, unit: str, target: str = "") -> str:
    cells = (work, f"{ours:.3g} {unit}", f"{against}: {theirs:.3g}", f"{ours / theirs:.2f}", target)
    return f"| {' | '.join(cells)} |"


class Bench(NamedTuple):
    corpus: Path
    python: Path
    scratch: Path
    repeats: int

    @property
    def variables(self) -> dict[str, str]:
        # An installed msls has its bytecode.
        return {
            "PYTHONPATH": str(ROOT / "server"),
            "MSLS_CACHE_DIR": str(self.scratch / "cache"),
            "PYTHONDONTWRITEBYTECODE": "",
        }

    def copy(self, sample: Sample) -> Path:
        """A project that holds only this sample."""
        source, project = self.corpus / sample.folder, self.scratch / sample.folder
        names = [path.relative_to(source) for path in source.glob(sample.pattern) if path.is_file()]
        if not names:
            sys.exit(f"{source} does not hold {sample.title}; --help says how to get it")
        for name in names:
            if name.parts[0] != ".git":
                (project / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / name, project / name)
        time.sleep(_SETTLING_SECONDS)
        return project

    def empty_cache(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)

    def cost(self, command: Sequence[str | Path], folder: Path) -> Cost:
        variables = {**os.environ, **self.variables}
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=folder, env=variables, stdout=output, stderr=output
            )
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            said = output.read().decode(errors="replace")
        if process.returncode not in (0, 1) or "Traceback (most" in said:
            sys.exit(f"{command} failed:\n{said[-2000:]}")
        return Cost(elapsed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def best(self, cases: Mapping[str, Case], folder: Path, times: int = 1) -> dict[str, Cost]:
        """They take turns, so that a busy machine slows all."""
        costs: dict[str, list[Cost]] = {name: [] for name in cases}
        for _ in range(self.repeats * times):
            for name, (command, prepare) in cases.items():
                if prepare:
                    prepare()
                costs[name].append(self.cost(command, folder))
        return {name: Cost(*map(min, zip(*each))) for name, each in costs.items()}

    def editor(self, root: Path, **settings: object) -> Any:
        """A real server over stdio, driven by the tests' client."""
        sys.path.insert(0, str(ROOT / "tests"))
        client = importlib.import_module("lsp.client")
        return client.Editor(root, settings=settings, env=self.variables)


def network_near(lines: int, folder: Path) -> Path:
    """The file that defines a Cell and whose length is nearest to this."""
    texts = {path: path.read_bytes() for path in sorted(folder.rglob("*.py"))}
    networks = (path for path, text in texts.items() if b"def construct(" in text)
    return min(networks, key=lambda path: abs(texts[path].count(b"\n") - lines))
