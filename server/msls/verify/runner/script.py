"""Runs the user's file whole, as a script or a notebook, in full or as a rehearsal."""

from __future__ import annotations

import ast
import asyncio
import builtins
import inspect
import os
import sys
from contextlib import suppress
from typing import Any

from . import magics
from .cell.slicing import only_defines
from .journal import Journal
from .loading import enter, new_module
from .mirror import mirrored
from .rehearsal.cutting import Rehearsal

# At once, as the check of a Cell in a notebook may run a magic too.
_SHELL = magics.install()


def check_script(job: dict[str, Any], journal: Journal) -> None:
    script = _Script(job, journal)
    journal.step("script", script.run)
    script.write_account(is_over=True)


class _Script:
    def __init__(self, job: dict[str, Any], journal: Journal) -> None:
        self._job = job
        self._journal = journal
        self._pid = os.getpid()
        self._rehearsal: Rehearsal | None = None
        self._is_cut_to_blame = False

    def run(self) -> dict[str, Any]:
        job = self._job
        path, module, package = enter(job, as_script=True)
        is_idle = only_defines(module)
        sys.argv[1:] = [_in_mirror(job, argument) for argument in job["arguments"]]
        if job["steps"]:
            folders = [mirrored(job["mirror"], job["root"]), os.path.dirname(path)]
            self._rehearsal = Rehearsal(folders, job["steps"], job["jumps"], self.write_account)
            module = self._rehearsal.program.rewritten(path)
        names = new_module("__main__", path, package)
        try:
            if job["is_notebook"]:
                _run_notebook(module, path, names)
            else:
                exec(compile(module, path, "exec", dont_inherit=True), names)
        except BaseException as error:
            if isinstance(error, SystemExit) and error.code in (None, 0):
                return {"exited": True}
            with suppress(RecursionError):
                self._is_cut_to_blame = bool(
                    self._rehearsal and self._rehearsal.blame.explains(error)
                )
            raise
        return {"is_idle": is_idle}

    def write_account(self, is_over: bool = False) -> None:
        """Also after each cut, in case the process dies."""
        account: dict[str, Any] = {"skipped": _SHELL.skipped}
        rehearsal = self._rehearsal
        if rehearsal is not None:
            account.update(
                cuts=list(rehearsal.cuts.values()),
                waived=rehearsal.waived,
                has_jumped=rehearsal.has_jumped,
                is_cut_to_blame=self._is_cut_to_blame,
                never_ran=rehearsal.program.never_ran() if is_over else None,
            )
        if os.getpid() == self._pid:
            self._journal.write("end", step="account", data=account)


def _in_mirror(job: dict[str, Any], argument: str) -> str:
    """An absolute path into the project, alone or after `--option=`, leads to the mirror."""
    option, equals, value = argument.partition("=") if argument[:1] == "-" else ("", "", argument)
    if not (value + "/").startswith(job["root"] + "/"):
        return argument
    return option + equals + mirrored(job["mirror"], value)


def _run_notebook(module: ast.Module, path: str, names: dict[str, Any]) -> None:
    """Statement by statement, as any cell may await, or import from `__future__`."""
    vars(builtins).setdefault("display", lambda *shown, **_: print(*shown))
    names["get_ipython"] = lambda: _SHELL
    flags = getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
    loop = None
    for statement in module.body:
        code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        result = eval(code, names)
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            for alias in statement.names:
                flags |= getattr(sys.modules["__future__"], alias.name).compiler_flag
        if code.co_flags & inspect.CO_COROUTINE:
            loop = loop or asyncio.new_event_loop()
            loop.run_until_complete(result)
