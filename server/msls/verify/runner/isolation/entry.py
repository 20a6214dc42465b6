"""Gives a worker the strongest isolation that its host allows, before any code of the user runs."""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from typing import Any, NoReturn

from .. import mirror, processes
from . import copying, guard, kernel, native_writers, overlay, programs
from .paths import is_within, regions_of
from .view import View

_REPORTED_PATHS = 20


class Isolation:
    """`files` is the request's bundle. What came of it is written to the file `isolation`."""

    def __init__(self, home: str, base: str, files: dict[str, Any]) -> None:
        self._home = home
        self._base = base
        self._files = files
        self._view: View | None = None
        self._way = "mirror"
        # The originals that the run reaches through stubs.
        self._linked: list[str] = []
        self._is_ready_for_programs = False

    def enter(self) -> None:
        """Needs a process of one thread."""
        files = self._files
        if os.name != "posix":
            mirror.copy_whole(self._base, files["protected"] * files["is_local"])
        elif files["protected"]:
            self._enter_view()
        os.makedirs(self._base, exist_ok=True)
        mirror.place(self._base, files, self._view if files["is_local"] else None)
        self._report()

    def _enter_view(self) -> None:
        files, scratch = self._files, os.path.dirname(os.path.dirname(self._home))
        regions = regions_of(files["protected"], files["searched"])
        if not regions:
            return
        # Another host may have the project at the same path, as with a shared home folder.
        base = self._base if files["is_local"] else os.path.join(self._home, "shadow")
        view = self._view = View(base, scratch, regions)
        if files["way"] in (None, "overlay"):
            why = self._cover(view)
            if not why:
                self._way, self._is_ready_for_programs = "overlay", True
                return
            if files["way"]:
                self._refuse(impossible=why)
        if not files["is_local"]:
            self._is_ready_for_programs = True
            return
        view.own(view.locate(base + files["folder"], "/"))
        view.own(view.locate(base + files["protected"][0], "/"))
        if not files["has_other_writers"] or self._copy_all(view):
            self._linked = copying.copy_some(view, copying.Budget(*files["copied"]))
        if files["has_other_writers"] and self._linked:
            if files["way"] != "mirror" and processes.IS_LINUX:
                with suppress(OSError):
                    kernel.forbid_writing(regions, scratch)
                    self._way = "landlock"
            self._require_consent()
        self._is_ready_for_programs = files["has_other_writers"]

    def _cover(self, view: View) -> str:
        if not processes.IS_LINUX:
            return "not Linux"
        why = overlay.refusal(os.path.join(self._home, "trial"), view.scratch, view.regions)
        if why:
            return why
        before = os.readlink("/proc/self/ns/mnt")
        try:
            overlay.cover(view)
        except OSError as error:
            # The child that tried had one thread, and a site hook may have started more here.
            if os.readlink("/proc/self/ns/mnt") != before:
                self._refuse(impossible=str(error))
            return str(error)
        return ""

    def _copy_all(self, view: View) -> list[str]:
        entries, size = self._files["copied_for_other_writers"]
        size = min(size, shutil.disk_usage(self._home).free // 4)
        self._linked = copying.copy_all(view, copying.Budget(entries, size))
        return self._linked

    def _require_consent(self) -> None:
        if self._way == "mirror" and not self._files["allows_unprotected"]:
            self._refuse(needs_consent=True)

    def watch(self) -> None:
        """Once MindSpore is imported."""
        view = self._view
        if view is None:
            return
        if self._files["is_local"]:
            os.chdir(view.locate(self._base + self._files["folder"], "/"))
        if "PYTHONPATH" in os.environ and is_within(self._base, view.base):
            os.environ["PYTHONPATH"] = programs.led_inside(view, os.environ["PYTHONPATH"])
        guard.watch(view, lambda: self._before_a_program(view))
        native_writers.prepare_environment(view)

    def _before_a_program(self, view: View) -> None:
        """One that was not foreseen."""
        if not self._is_ready_for_programs:
            self._is_ready_for_programs = True
            if self._copy_all(view):
                self._require_consent()
            self._report(has_other_writers=True)

    def _refuse(self, **why: Any) -> NoReturn:
        self._report(**why)
        os._exit(0)

    def _report(self, **more: Any) -> None:
        report = {"way": self._way, "linked": sorted(self._linked)[:_REPORTED_PATHS], **more}
        with open(os.path.join(self._home, "isolation"), "w", encoding="ascii") as file:
            json.dump(report, file)
