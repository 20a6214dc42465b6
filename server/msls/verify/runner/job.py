"""The start of a worker: enters the mirror, and runs one job there."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
import tempfile
from contextlib import suppress
from typing import Any, NoReturn

from . import context, first_layer, processes, script, steps, write_guard
from .journal import Journal
from .libraries import ms, np


def main(home: str) -> NoReturn:
    processes.die_with_parent()
    with open(os.path.join(home, "job"), encoding="ascii") as file:
        job = json.load(file)
    stack = os.open(os.path.join(home, "stack"), os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stack)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR2, stack)
    _confine(job, home)
    if job.get("without_jit"):
        os.environ["MS_JIT"] = "0"
    journal = Journal(os.path.join(home, "events"))
    if journal.step("setup", lambda: context.configure(job, journal)):
        _KINDS[job["kind"]](job, journal)
    journal.write("done")
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    os._exit(0)


def _confine(job: dict[str, Any], home: str) -> None:
    sys.dont_write_bytecode = True
    tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp(prefix="t", dir=home)
    # A window that waits to be closed would look like a hang.
    os.environ["MPLBACKEND"] = "Agg"
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.chdir(job["mirror"])
    if job["linked"]:
        write_guard.guard(job["mirror"], frozenset(job["linked"]))


def _probe(_: dict[str, Any], journal: Journal) -> None:
    """A device that can be selected may still have no card behind it."""

    def compute() -> None:
        ones = ms.Tensor(np.ones(2, np.float32))
        (ones + ones).asnumpy()

    journal.step("probe", compute)


_KINDS = {
    "probe": _probe,
    "script": script.check_script,
    "inputs": first_layer.find_inputs,
    "cell": steps.check_cell,
    "export": steps.check_export,
}
