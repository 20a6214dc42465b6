"""Runs the jobs of one check in a session, on the right device and within its time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

from msls.project.workspace import Project
from msls.rules.finding import Span
from msls.text.language import Text
from msls.verify.host.session import Session
from msls.verify.outcome import Outcome, UnavailableError
from msls.verify.planning.bundle import bundle_for
from msls.verify.results.failures import first_sentences
from msls.verify.results.judge import Judge
from msls.verify.results.record import Record

DEFAULT_TIMEOUT = 300.0
_RUNNING = Text("running {name} on {device}", "正在 {device} 上运行 {name}")
_TOO_OLD = Text(
    "MindSpore 2.0 or later is needed, not {release}",
    "需要 MindSpore 2.0 或更高版本，而不是 {release}",
)
_NO_DEVICE = Text(
    "{device} was asked for, but cannot be used: {why}", "指定了 {device}，但无法使用：{why}"
)
_SELECTED = Text(
    "the code selects {device}, which cannot be used: {why} Use --host, or --device-target CPU",
    "代码选择了 {device}，但无法使用：{why} 请使用 --host 或 --device-target CPU",
)
_FELL_BACK = Text(
    "Ran on the CPU, as {device} cannot be used: {why}",
    "{device} 无法使用，已改在 CPU 上运行：{why}",
)


class Execution:
    def __init__(
        self,
        project: Project,
        session: Session,
        outcome: Outcome,
        cancel: threading.Event,
        progress: Callable[[Text], None],
    ) -> None:
        self._cancel = cancel
        self._progress = progress
        self._session = session
        self.outcome = outcome
        self._path = outcome.target.path
        self.project = project
        self._settings = self.project.settings
        self._limit = self._left = self._settings.timeout or DEFAULT_TIMEOUT
        outcome.mindspore = session.mindspore
        if session.mindspore.startswith(("0.", "1.")):
            raise UnavailableError(_TOO_OLD.format(release=session.mindspore))
        is_script, is_remote = outcome.target.name is None, session.place.host is not None
        self.bundle = bundle_for(self.project, self._path, is_script, is_remote)
        outcome.digests = {path: source.digest for path, source in self.bundle.code.items()}
        outcome.notes += self.bundle.notes

    def job(self, kind: str, device: str, mode: str | None, **more: Any) -> dict[str, Any]:
        return {
            "kind": kind,
            "path": self._path.as_posix(),
            "root": self.project.root.as_posix(),
            "device": device,
            "holds_device": self._settings.device_target is not None,
            "device_id": self._settings.device_id,
            "mode": mode,
            **more,
        }

    def run(self, *jobs: dict[str, Any]) -> list[Record]:
        """Jobs on the CPU run side by side. On a card each wants all of its memory."""
        is_probe = jobs[0]["kind"] == "probe"
        files = self.bundle.files
        request = {
            "jobs": jobs,
            "together": all(job["device"] == "CPU" for job in jobs),
            "files": {**files, "sent": {}, "executable": [], "local": []} if is_probe else files,
            "timeout": DEFAULT_TIMEOUT if is_probe else max(self._left, 1),
        }
        started = time.monotonic()
        results = self._session.run(request, self._cancel)
        self._left -= 0 if is_probe else time.monotonic() - started
        return [Record(job, result, list(self.bundle.code)) for job, result in zip(jobs, results)]

    def choose_device(self, selected: str | None) -> str:
        asked = self._settings.device_target or selected
        device = asked or self._session.default_device
        if device != "CPU" and device not in self._session.working_devices:
            (probe,) = self.run(self.job("probe", device, "pynative"))
            if probe.data("probe") is None:
                errors = [end["error"] for end in probe.ends.values() if "error" in end]
                why = first_sentences(errors[0]["message"]) if errors else probe.signal or "?"
                if asked:
                    wording = _NO_DEVICE if self._settings.device_target else _SELECTED
                    log = probe.log + "".join(error["traceback"] for error in errors)
                    raise UnavailableError(wording.format(device=device, why=why), log)
                self.outcome.note(_FELL_BACK.format(device=device, why=why))
                device = "CPU"
            self._session.working_devices.add(device)
        name = self.outcome.target.name or self._path.name
        self._progress(_RUNNING.format(name=name, device=device))
        return device

    def judge(self, anchor: Span, modes: set[str] | None = None) -> Judge:
        return Judge(self.project, self.outcome, anchor, modes, self._limit)
