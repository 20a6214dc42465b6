"""`msls --check`."""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench import MSLS, Bench, Case, network_near, row

_CHECK = (*MSLS, "--check")
_BARE_PARSE = """
import libcst, pathlib
for path in pathlib.Path().rglob("*.py"):
    libcst.parse_module(path.read_bytes())
"""
_SCRIPT = """\
from mindspore import ops
from {module} import {factory}

{factory}()(ops.ones((1, 3, 224, 224)))
"""


def _edit(path: Path) -> None:
    path.write_bytes(path.read_bytes() + b"# edited\n")


def _peer(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on the PATH")


def whole_package(bench: Bench) -> Iterator[str]:
    project = bench.copy("mindcv")
    cases = {
        "parse": Case([sys.executable, "-c", _BARE_PARSE]),
        "cold": Case(_CHECK, bench.empty_cache),
        "warm": Case(_CHECK),
        "edited": Case(_CHECK, partial(_edit, network_near(300, project))),
        "ty": Case([_peer("ty"), "check", "--python", bench.python]),
        "pyflakes": Case([_peer("pyflakes"), "."]),
        "pyright": Case([_peer("basedpyright"), "--pythonpath", bench.python]),
    }
    costs = bench.best(cases, project)
    cold, work = costs["cold"], "Cold check of mindcv"
    yield row(work, cold.cpu, "bare libcst parse", costs["parse"].cpu, "CPU s", "≤ 4")
    yield row(work, cold.cpu, "basedpyright", costs["pyright"].cpu, "CPU s", "< 0.33")
    yield row(work, cold.cpu, "pyflakes", costs["pyflakes"].cpu, "CPU s")
    yield row(work, cold.cpu, "its elapsed time", cold.elapsed, "CPU s", "near 2")
    for name, work in (("warm", "The same, unchanged"), ("edited", "The same, one file edited")):
        yield row(work, costs[name].elapsed, "ty", costs["ty"].elapsed, "s", "< 1")


def one_file(bench: Bench) -> Iterator[str]:
    project = bench.copy("mindcv")
    file = network_near(300, project)
    cases = {
        "import": Case([sys.executable, "-c", "import libcst"]),
        "check": Case([*_CHECK, file], partial(_edit, file)),
    }
    module = ".".join(file.relative_to(project).with_suffix("").parts)
    factory = re.findall(r"(?m)^def (\w+)", file.read_text("utf-8"))[-1]
    for work, target in ((f"{file.name} after an edit", "≤ 2"), ("Reached by a script", "≤ 5")):
        bench.cost(_CHECK, project)
        ours, theirs = map(bench.best(cases, project, times=3).__getitem__, ("check", "import"))
        yield row(work, ours.elapsed, "import libcst", theirs.elapsed, "s", target)
        (project / "train.py").write_text(_SCRIPT.format(module=module, factory=factory))


def large_package(bench: Bench) -> Iterator[str]:
    per_line = {}
    for package in ("mindcv", "mindone"):
        project = bench.copy(package)
        cost = bench.cost(_CHECK, project)
        lines = sum(path.read_bytes().count(b"\n") for path in project.rglob("*.py"))
        per_line[package] = cost.cpu / lines * 1e6
    ours, theirs = per_line["mindone"], per_line["mindcv"]
    yield row("Cold check of mindone", ours, "mindcv", theirs, "CPU µs a line", "≤ 1.5")
    yield row("Its largest process", cost.megabytes, "the limit", 600, "MB", "< 1")
