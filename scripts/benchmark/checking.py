"""`msls --check`."""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench import MSLS, Bench, Case, network_near, row
from corpus import GAN, MINDCV, MINDONE, TRAINING_SCRIPT, Sample

_CHECK = (*MSLS, "--check")
_IMPORT_LIBCST = (sys.executable, "-c", "import libcst")
_BARE_PARSE = (sys.executable, Path(__file__).with_name("bare_parse.py"))
_LOOP = """\
import mindspore as ms
from mindspore import nn, ops

net = nn.SequentialCell(nn.Conv2d(1, 8, 3), nn.ReLU(), nn.Flatten(), nn.Dense(8 * 28 * 28, 10))
optimizer = nn.Adam(net.trainable_params())


def forward(images, labels):
    return ops.cross_entropy(net(images), labels)


gradient = ms.value_and_grad(forward, None, optimizer.parameters)
losses, seen = [], 0
for epoch in range({epochs}):
    for step in range({steps}):
        loss, gradients = gradient(ops.randn(4, 1, 28, 28), ops.zeros(4, ms.int32))
        optimizer(gradients)
        losses.append(float(loss))
        seen += 4
        if step % 5 == 0:
            print(step, seen, losses[-1])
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


def cold(sample: Sample, target: int, bench: Bench, with_peers: bool = False) -> Iterator[str]:
    cases = {"parse": Case(_BARE_PARSE), "cold": Case(_CHECK, bench.empty_cache)}
    if with_peers:
        cases["basedpyright"] = Case([_peer("basedpyright"), "--pythonpath", bench.python])
        cases["pyflakes"] = Case([_peer("pyflakes"), "."])
    costs = bench.best(cases, bench.copy(sample))
    ours, work = costs["cold"], f"Cold check of {sample.title}"
    yield row(work, ours.cpu, "bare libcst parse", costs["parse"].cpu, "CPU s", f"≤ {target}")
    if with_peers:
        yield row(work, ours.cpu, "basedpyright", costs["basedpyright"].cpu, "CPU s", "< 0.33")
        yield row(work, ours.cpu, "pyflakes", costs["pyflakes"].cpu, "CPU s")
    yield row(work, ours.cpu, "its elapsed time", ours.elapsed, "CPU s", "near 2")
    yield _memory_row(ours.megabytes)


def _memory_row(megabytes: float) -> str:
    return row("Its largest process", megabytes, "the limit", 600, "MB", "< 1")


def warm(sample: Sample, bench: Bench) -> Iterator[str]:
    project = bench.copy(sample)
    leaf = project / TRAINING_SCRIPT if sample is GAN else network_near(300, project)
    cases = {
        "unchanged": Case(_CHECK),
        f"{leaf.name} edited": Case(_CHECK, partial(_edit, leaf)),
        "ty": Case([_peer("ty"), "check", "--python", bench.python]),
    }
    bench.cost(_CHECK, project)
    costs = bench.best(cases, project)
    ty = costs.pop("ty")
    for name, ours in costs.items():
        yield row(f"{sample.title}, {name}", ours.elapsed, "ty", ty.elapsed, "s", "< 1")


def _after_edit(bench: Bench, project: Path, file: Path, work: str, target: int) -> str:
    cases = {"ours": Case([*_CHECK, file], partial(_edit, file)), "theirs": Case(_IMPORT_LIBCST)}
    ours, theirs = bench.best(cases, project, times=3).values()
    return row(work, ours.elapsed, "import libcst", theirs.elapsed, "s", f"≤ {target}")


def training_script(bench: Bench) -> Iterator[str]:
    """As in pre-commit, which names only the files that changed."""
    project = bench.copy(GAN)
    script = project / TRAINING_SCRIPT
    bench.cost([*_CHECK, script], project)
    yield _after_edit(bench, project, script, f"{script.name} after an edit", 4)


def long_loop(bench: Bench) -> Iterator[str]:
    cases = {}
    for epochs, steps in ((2, 5), (1, 10_000), (100, 100)):
        script = bench.scratch / f"{epochs}x{steps}" / "train.py"
        script.parent.mkdir()
        script.with_name("msls.toml").touch()
        script.write_text(_LOOP.format(epochs=epochs, steps=steps))
        cases[f"{epochs} × {steps:,}"] = Case([*_CHECK, "--no-cache", script])
    (_, short), *long = bench.best(cases, bench.scratch, times=3).items()
    for rounds, cost in long:
        yield row(f"A loop of {rounds} rounds", cost.cpu, "one of 10", short.cpu, "CPU s", "near 1")


def one_file(bench: Bench) -> Iterator[str]:
    project = bench.copy(MINDCV)
    file = network_near(300, project)
    module = ".".join(file.relative_to(project).with_suffix("").parts)
    factory = re.findall(r"(?m)^def (\w+)", file.read_text("utf-8"))[-1]
    for work, target in ((f"{file.name} after an edit", 2), ("Reached by a script", 5)):
        bench.cost(_CHECK, project)
        yield _after_edit(bench, project, file, work, target)
        (project / "train.py").write_text(_SCRIPT.format(module=module, factory=factory))


def large_package(bench: Bench) -> Iterator[str]:
    per_line = {}
    for sample in (MINDCV, MINDONE):
        project = bench.copy(sample)
        cost = bench.cost(_CHECK, project)
        lines = sum(path.read_bytes().count(b"\n") for path in project.rglob("*.py"))
        per_line[sample] = cost.cpu / lines * 1e6
    ours, theirs = per_line[MINDONE], per_line[MINDCV]
    yield row("Cold check of mindone", ours, "mindcv", theirs, "CPU µs a line", "≤ 1.5")
    yield _memory_row(cost.megabytes)
