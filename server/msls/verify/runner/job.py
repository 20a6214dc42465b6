"""Runs one job, in a worker that is isolated already."""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
from contextlib import suppress
from typing import Any, NoReturn

from . import context, script
from .cell import first_layer, steps
from .journal import Journal
from .libraries import ms, np


def main(job: dict[str, Any], home: str) -> NoReturn:
    stack = os.open(os.path.join(home, "stack"), os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stack)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR2, stack)
    sys.dont_write_bytecode = True
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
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
