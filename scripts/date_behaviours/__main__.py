"""Print what each probe does on the MindSpore that runs this script, in graph mode and PyNative.

    PYTHON_WITH_MINDSPORE scripts/date_behaviours [PART_OF_NAME...]

It needs Linux and g++. A probe dates its `Behaviour` only if it shows the recorded effects on
2.0 and 2.7 too.
"""

from __future__ import annotations

import inspect
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import mindspore
import probes

_SECONDS = 120
_EFFECTS = {0: "FINE", 1: "WRONG", 2: "RAISES"}


def effect_of(probe: Callable[[], bool], mode: int) -> str:
    child = os.fork()
    if not child:
        status = 2
        try:
            signal.alarm(_SECONDS)
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            mindspore.set_context(mode=mode)
            status = 0 if probe() else 1
        finally:
            os._exit(status)
    return _EFFECTS.get(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), "CRASHES")


def main() -> None:
    kernel = Path(__file__).resolve().with_name("twice.cc")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        subprocess.run(["g++", "-shared", "-fPIC", kernel, "-o", "twice.so"], check=True)
        for name, probe in vars(probes).items():
            is_probe = inspect.isfunction(probe) and not inspect.signature(probe).parameters
            if is_probe and any(part in name for part in sys.argv[1:] or [""]):
                modes = (mindspore.GRAPH_MODE, mindspore.PYNATIVE_MODE)
                print(name, *(effect_of(probe, mode) for mode in modes), flush=True)


if __name__ == "__main__":
    main()
