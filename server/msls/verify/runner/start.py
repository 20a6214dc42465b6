"""The start of a worker. It is isolated before MindSpore can start a thread or write a file."""

from __future__ import annotations

import importlib
import json
import os
import sys
import tempfile
from typing import Any

from . import processes
from .isolation.entry import Isolation


def main(home: str) -> None:
    processes.die_with_parent()
    job, files = _read(home, "job"), _read(os.path.dirname(home), "files")
    _confine(home)
    isolation = Isolation(home, job["mirror"], files)
    isolation.enter()
    os.chdir(job["mirror"])
    runner = importlib.import_module(".job", __package__)
    isolation.watch()
    # The job's time counts from here.
    with open(os.path.join(home, "ready"), "wb"):
        pass
    runner.main(job, home)


def _read(folder: str, name: str) -> Any:
    with open(os.path.join(folder, name), encoding="ascii") as file:
        return json.load(file)


def _confine(home: str) -> None:
    tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp(prefix="t", dir=home)
    # A window that waits to be closed would look like a hang.
    os.environ["MPLBACKEND"] = "Agg"
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
