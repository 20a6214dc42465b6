"""Works through a list of APIs in forked children, which may crash, hang or eat memory. Linux."""

from __future__ import annotations

import contextlib
import json
import mmap
import os
import signal
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

# Is given an API, and a function to tell of each probe, which says whether to make it.
Work = Callable[[str, Callable[[str], bool]], object]

_MEMORY_LIMIT_BYTES = 3 << 30
_POLL_SECONDS = 0.05
# Counted in polls, so that pausing the whole run does not look like a hang.
_PATIENCE = 120
_MOST_CRASHES = 4
_APIS_A_CHILD = 40
_BOARD_BYTES = 512


def read_journal(journal: Path) -> dict[str, object]:
    lines = journal.read_text("utf-8").split("\n")[:-1] if journal.exists() else []
    return dict(map(json.loads, lines))


def _write(journal: Path, name: str, notes: object) -> None:
    with journal.open("a", encoding="utf-8") as file:
        file.write(json.dumps([name, notes]) + "\n")


def work_through(
    names: list[str],
    work: Work,
    journal: Path,
    changes_state: Callable[[str], bool],
    again: bool = False,
) -> None:
    """What the journal already has is not done again. A kind of probe that crashed is skipped."""
    done = {} if again else read_journal(journal)
    pending = [name for name in names if name not in done]
    crashes: dict[str, list[str]] = {}
    board = mmap.mmap(-1, _BOARD_BYTES)

    def post(name: str, probe: str) -> bool:
        board[:] = f"{name}\n{probe}\n{time.monotonic()}".encode().ljust(_BOARD_BYTES)
        return probe not in crashes.get(name, ())

    def serve() -> None:
        for name in pending[:_APIS_A_CHILD]:
            post(name, "")
            try:
                notes = work(name, lambda probe, name=name: post(name, probe))  # type: ignore[misc]
            except Exception:
                notes = {"error": traceback.format_exc()[-600:]}
            _write(journal, name, notes)
            if changes_state(name):
                break
        post(name, "done")

    while pending:
        post(pending[0], "")
        _in_child(serve, board)
        name, probe, _ = board[:].decode().split("\n")
        pending = pending[pending.index(name) :]
        crashes.setdefault(name, []).append(probe)
        gives_up = len(crashes[name]) > _MOST_CRASHES or crashes[name].count("") > 1
        if probe != "done" and gives_up:
            _write(journal, name, {"error": f"crashed at {crashes[name]}"})
        if probe == "done" or gives_up:
            pending.pop(0)


def _in_child(serve: Callable[[], None], board: mmap.mmap) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        child = os.fork()
        if not child:
            try:
                os.setpgid(0, 0)
                os.chdir(scratch)
                for stream in (0, 1, 2):
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                serve()
            finally:
                os._exit(0)
        seen, idle = b"", 0
        while not os.waitpid(child, os.WNOHANG)[0]:
            time.sleep(_POLL_SECONDS)
            seen, idle = board[:], idle + 1 if board[:] == seen else 0
            # An address-space limit would not do: MindSpore reserves far more than it uses.
            with contextlib.suppress(OSError):
                pages = int(Path(f"/proc/{child}/statm").read_text().split()[1])
                if idle > _PATIENCE or pages * mmap.PAGESIZE > _MEMORY_LIMIT_BYTES:
                    os.kill(child, signal.SIGKILL)
        # A probe may have started workers.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
