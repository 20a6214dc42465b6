"""Runs the user's file whole, as a script."""

from __future__ import annotations

from typing import Any

from . import magics
from .journal import Journal
from .loading import enter, new_module
from .slicing import only_defines

# At once, as the check of a Cell in a notebook may run a magic too.
_SHELL = magics.install()


def check_script(job: dict[str, Any], journal: Journal) -> None:
    journal.step("script", lambda: _run(job))


def _run(job: dict[str, Any]) -> dict[str, Any]:
    path, module, package = enter(job, as_script=True)
    try:
        exec(
            compile(module, path, "exec", dont_inherit=True), new_module("__main__", path, package)
        )
    except SystemExit as stop:
        if stop.code not in (None, 0):
            raise
        return {"exited": True}
    return {"is_idle": only_defines(module)}
