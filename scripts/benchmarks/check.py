"""The cost of `msls --check` on a package, as ratios of CPU time measured in one run.

    pip install --no-deps --no-compile --target /tmp/corpus mindcv==0.3.0
    python scripts/benchmarks/check.py /tmp/corpus/mindcv

The package is copied first. Each figure is the best of `--repeats`, workers included.
"""

from __future__ import annotations

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SERVER = Path(__file__).resolve().parents[2] / "server"
CHECK = ("-m", "msls", "--check", "--mindspore-version", "2.10", "--format", "json")
BARE_PARSE = """
import libcst, pathlib
for path in pathlib.Path().rglob("*.py"):
    try:
        libcst.parse_module(path.read_bytes())
    except (libcst.ParserSyntaxError, SyntaxError, ValueError):
        pass
"""
# msls reads a file again while its timestamp is this fresh.
SETTLING_SECONDS = 2.1


def cpu_seconds(arguments: tuple[str, ...], scratch: Path) -> float:
    variables = {"PYTHONPATH": str(SERVER), "MSLS_CACHE_DIR": str(scratch / "cache")}
    # An installed msls has its bytecode.
    environment = {**os.environ, **variables, "PYTHONDONTWRITEBYTECODE": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, *arguments], cwd=scratch / "project", env=environment, capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in (0, 1) or done.stderr:
        raise SystemExit(done.stderr.decode())
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def typical_network(project: Path) -> Path:
    """The file of median size among those that define a Cell."""
    networks = [path for path in project.rglob("*.py") if b"def construct(" in path.read_bytes()]
    if not networks:
        raise SystemExit("the package defines no Cell")
    return sorted(networks, key=lambda path: (path.stat().st_size, path))[len(networks) // 2]


def measure(scratch: Path, repeats: int) -> dict[str, float]:
    network = typical_network(scratch / "project")

    def empty_cache() -> None:
        shutil.rmtree(scratch / "cache", ignore_errors=True)

    def edit() -> None:
        network.write_bytes(network.read_bytes() + b"\n# edited\n")

    cases: dict[str, tuple[Callable[[], None] | None, tuple[str, ...]]] = {
        "bare libcst parse": (None, ("-c", BARE_PARSE)),
        "empty Python": (None, ("-c", "")),
        f"{network.name} alone, cold": (empty_cache, (*CHECK, str(network))),
        "all, cold": (empty_cache, CHECK),
        "all, warm": (None, CHECK),
        f"{network.name} alone, warm": (None, (*CHECK, str(network))),
        f"{network.name} alone, after an edit": (edit, (*CHECK, str(network))),
        "all, after that edit": (edit, CHECK),
    }
    best = dict.fromkeys(cases, float("inf"))
    for _ in range(repeats):
        time.sleep(SETTLING_SECONDS)
        for name, (prepare, arguments) in cases.items():
            if prepare:
                prepare()
            best[name] = min(best[name], cpu_seconds(arguments, scratch))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("package", type=Path, help="the folder of a package that uses MindSpore")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if not options.package.is_dir():
        parser.error(f"{options.package} is not a folder")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(options.package, Path(scratch, "project", options.package.resolve().name))
        seconds = measure(Path(scratch), max(options.repeats, 1))
    print("| Check | CPU s | × bare parse | × cold check |\n|---|---|---|---|")
    for name, each in seconds.items():
        ratios = each / seconds["bare libcst parse"], each / seconds["all, cold"]
        print(f"| {name} | {each:.2f} | {ratios[0]:.2f} | {ratios[1]:.3f} |")


if __name__ == "__main__":
    main()
