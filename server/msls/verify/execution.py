"""Runs the jobs of one check in a session, on the right device and within its time."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msls.project.workspace import Project
from msls.rules.finding import Span
from msls.text.language import Text
from msls.verify.host.session import Session
from msls.verify.outcome import Outcome, UnavailableError
from msls.verify.planning.bundle import bundle_for
from msls.verify.results.failures import first_sentences, lacks_device
from msls.verify.results.judge import Judge
from msls.verify.results.record import Record
from msls.verify.results.shortfalls import Shortfalls

DEFAULT_TIMEOUT = 300.0
_PICKS_A_CARD = re.compile(r"\bdevice_id\s*=|\bset_device\([^\n]*,|DEVICE_ID[\"']\]\s*=")
_PICKS_A_DEVICE = re.compile(r"\bdevice_target\s*=|\bset_device\(")

_RUNNING = Text("running {name} on {device}", "正在 {device} 上运行 {name}")
_TOO_OLD = Text(
    "MindSpore 2.0 or later is needed, not {release}",
    "需要 MindSpore 2.0 或更高版本，而不是 {release}",
)
_NO_DEVICE = Text(
    "{device} was asked for, but cannot be used ({why}); {advice}",
    "指定了 {device}，但无法使用（{why}）；{advice}",
)
_SELECTED = Text(
    "the code selects {device}, which cannot be used ({why}); {advice}",
    "代码选择了 {device}，但无法使用（{why}）；{advice}",
)
_CARD = Text("card {card} of {device}", "{device} 的 {card} 号卡")
_NOT_STARTED = Text("the run could not be set up: {why}", "无法准备运行环境：{why}")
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
        scripts: Sequence[Path] = (),
    ) -> None:
        self._cancel = cancel
        self._progress = progress
        self._session = session
        self.outcome = outcome
        self._path = outcome.target.path
        self.project = project
        self._settings = self.project.settings
        self._limit = self._settings.timeout or DEFAULT_TIMEOUT
        outcome.mindspore = session.mindspore
        if session.mindspore.startswith(("0.", "1.")):
            raise UnavailableError(_TOO_OLD.format(release=session.mindspore))
        is_script, is_remote = outcome.target.name is None, session.place.host is not None
        arguments = outcome.target.arguments
        self.bundle = bundle_for(self.project, self._path, is_script, is_remote, arguments, scripts)
        self._shortfalls = Shortfalls(session.machine, is_remote, self.bundle.binaries)
        # Whether MindSpore's default is the CPU, and neither the user nor the code asks for it.
        self._is_cpu_by_default = False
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
        """Each job has the whole time limit. Raises UnavailableError."""
        avoided = self._session.avoids_overlay
        records = self._records(jobs, self.bundle.files, self._limit)
        for record in records:
            has_failed = record.unfinished or record.errors
            device = record.device or record.job["device"]
            # Only now is it known which card the code takes.
            if has_failed and (trouble := self._trouble_with(device, record.card)):
                raise self._unusable(device, record.card, trouble)
            if self._is_cpu_by_default and (note := self._shortfalls.of_default_cpu()):
                self.outcome.note(note)
        return records if avoided == self._session.avoids_overlay else self.run(*jobs)

    def _records(
        self, jobs: Sequence[dict[str, Any]], files: dict[str, Any], limit: float
    ) -> list[Record]:
        """Jobs on the CPU run side by side. On a card each wants all of its memory."""
        together = all(job["device"] == "CPU" for job in jobs)
        if self._session.avoids_overlay and not together and files["way"] is None:
            files = {**files, "way": "landlock"}
        request = {"jobs": jobs, "together": together, "files": files, "timeout": limit}
        results = self._session.run(request, self._cancel)
        records = [
            Record(job, result, list(self.bundle.code)) for job, result in zip(jobs, results)
        ]
        for record in records:
            record.excuse = partial(self._shortfalls.of_error, record)
            note = self.bundle.protection.note_on(record.isolation)
            if note and record.job["kind"] != "probe":
                self.outcome.note(note)
            if not record.has_started:
                why = record.log.strip().rpartition("\n")[2] or record.signal or "?"
                raise UnavailableError(_NOT_STARTED.format(why=why), record.log)
        return records

    def _trouble_with(self, device: str, card: int | None) -> Record | None:
        """The probe, if it could not compute there."""
        if device == "CPU" or (device, card) in self._session.working_devices:
            return None
        files = {**self.bundle.files, "sent": {}, "folders": []}
        files.update(has_other_writers=False, copied=(0, 0))
        job = self.job("probe", device, "pynative", device_id=card)
        (probe,) = self._records([job], files, DEFAULT_TIMEOUT)
        if probe.data("probe") is None and probe.isolation["way"] == "overlay":
            is_absent = any(map(lacks_device, probe.errors))
            if not is_absent and files["way"] is None:
                (probe,) = self._records([job], {**files, "protected": []}, DEFAULT_TIMEOUT)
                self._session.avoids_overlay = probe.data("probe") is not None
        if probe.data("probe") is None:
            return probe
        self._session.working_devices.add((device, card))
        return None

    def _unusable(self, device: str, card: int | None, probe: Record) -> UnavailableError:
        log = probe.log + "".join(error["traceback"] for error in probe.errors)
        name = device if card is None else _CARD.format(card=card, device=device)
        wording = _NO_DEVICE if self._settings.device_target else _SELECTED
        advice = self._shortfalls.advice_on(log)
        return UnavailableError(wording.format(device=name, why=_why(probe), advice=advice), log)

    def choose_device(self, selected: str | None) -> str:
        asked, card = self._settings.device_target or selected, self._settings.device_id
        device = asked or self._session.default_device
        texts = [source.text for source in self.bundle.code.values()]
        self._is_cpu_by_default = (
            device == "CPU" and not asked and not any(map(_PICKS_A_DEVICE.search, texts))
        )
        # The default card may be another's, and the code's own is known only once it has run.
        is_card_known = card is not None or not any(map(_PICKS_A_CARD.search, texts))
        if is_card_known and (trouble := self._trouble_with(device, card)):
            if asked:
                raise self._unusable(device, card, trouble)
            self.outcome.note(_FELL_BACK.format(device=device, why=_why(trouble)))
            device = "CPU"
        name = self.outcome.target.name or self._path.name
        self._progress(_RUNNING.format(name=name, device=device))
        return device

    def judge(self, anchor: Span, modes: set[str] | None = None) -> Judge:
        return Judge(self.project, self.outcome, anchor, modes, self._limit)


def _why(probe: Record) -> str:
    errors = probe.errors
    return first_sentences(errors[0]["message"]) if errors else probe.signal or "?"
