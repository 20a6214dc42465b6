"""Checks one script or one Cell, from the request to the outcome."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from msls.engine.checker import Checker
from msls.engine.target import InputSpec, Target
from msls.rules.finding import Span
from msls.text.language import Text, UserError
from msls.verify.bundle import bundle_for
from msls.verify.confirming import reproduced
from msls.verify.failures import first_sentences
from msls.verify.judging import Judge
from msls.verify.outcome import CancelledError, Outcome, Status, Step, UnavailableError
from msls.verify.place import place_of
from msls.verify.plan import Plan, plan_cell
from msls.verify.record import Record
from msls.verify.session import Session, Sessions

DEFAULT_TIMEOUT = 300.0
_MAX_CHECKED_FILES = 8

_STARTING = Text("starting MindSpore", "正在启动 MindSpore")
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
_INPUTS_NEED_A_CELL = Text("--input needs a Cell: FILE::NAME", "--input 需要指定 Cell：FILE::NAME")
_NO_ARGUMENTS = Text(
    "the arguments of `{name}` are not known; give them as in `{file}::{name}(8, 4)`",
    "不知道 `{name}` 的构造参数；请按 `{file}::{name}(8, 4)` 的形式给出",
)
_NO_INPUTS = Text(
    "the inputs of `{name}` are not known; give each with --input, as in 2,3,224,224 or "
    "N,128:int32",
    "不知道 `{name}` 的输入；请用 --input 逐个给出，如 2,3,224,224 或 N,128:int32",
)
_FIRST_LAYER = Text(
    "its first layer `{layer}`; the sizes that it leaves open are assumed, and --input sets them",
    "其第一个层 `{layer}`；该层未限定的尺寸为假定值，可用 --input 指定",
)
_NO_PARAMETERS = Text("`construct`, which takes none", " `construct`（没有参数）")
_ONLY_CPU = Text("the run was on the CPU alone", "仅在 CPU 上运行")
_ONLY_DEFINES = Text(
    "The file only defines things, so no Cell ran. Check one with `{file}::NAME`.",
    "该文件只有定义，没有运行任何 Cell。可用 `{file}::NAME` 检查某个 Cell。",
)


class Verifier:
    """`cancel` may be set from any thread. `progress` is told what is being done."""

    def __init__(
        self,
        checker: Checker,
        sessions: Sessions,
        cancel: threading.Event | None = None,
        progress: Callable[[Text], None] = lambda _: None,
    ) -> None:
        self.checker = checker
        self.sessions = sessions
        self.cancel = cancel or threading.Event()
        self.progress = progress

    def run(self, target: Target, inputs: Sequence[InputSpec] = ()) -> Outcome:
        """Raises UserError for a bad request, and CancelledError."""
        if inputs and target.name is None:
            raise UserError(_INPUTS_NEED_A_CELL)
        project = self.checker.workspace.project_of(target.path)
        project.files.read(target.path)
        outcome = Outcome(target, host=project.settings.host)
        try:
            place = place_of(project.settings, project.root)
            plan = target.name and plan_cell(self.checker, target, target.name, inputs)
            if self.cancel.is_set():
                raise CancelledError
            self.progress(_STARTING)
            with self.sessions.at(place, self.cancel) as session:
                run = _Run(self, session, outcome)
                if plan:
                    run.cell(plan)
                else:
                    run.script()
        except UnavailableError as error:
            outcome.reason, outcome.needs = error.reason, error.needs
            outcome.log += error.log
        if outcome.faults:
            spans = (s for fault in outcome.faults for s in (fault.finding.span, *fault.trail))
            paths = list(dict.fromkeys((target.path, *(span.path for span in spans))))
            static = self.checker.check(paths[:_MAX_CHECKED_FILES]).values()
            findings = (finding for each in static for finding in each)
            outcome.confirmed = reproduced(project.files, findings, outcome.faults)
        return outcome


class _Run:
    def __init__(self, verifier: Verifier, session: Session, outcome: Outcome) -> None:
        self._verifier = verifier
        self._session = session
        self._outcome = outcome
        self._path = outcome.target.path
        self._project = verifier.checker.workspace.project_of(self._path)
        self._settings = self._project.settings
        self._limit = self._left = self._settings.timeout or DEFAULT_TIMEOUT
        outcome.mindspore = session.mindspore
        if session.mindspore.startswith(("0.", "1.")):
            raise UnavailableError(_TOO_OLD.format(release=session.mindspore))
        is_script, is_remote = outcome.target.name is None, session.place.host is not None
        self._bundle = bundle_for(self._project, self._path, is_script, is_remote)
        outcome.digests = {path: source.digest for path, source in self._bundle.code.items()}
        outcome.notes += self._bundle.notes

    def _job(self, kind: str, device: str, mode: str | None, **more: Any) -> dict[str, Any]:
        return {
            "kind": kind,
            "path": self._path.as_posix(),
            "root": self._project.root.as_posix(),
            "device": device,
            "holds_device": self._settings.device_target is not None,
            "device_id": self._settings.device_id,
            "mode": mode,
            **more,
        }

    def _execute(self, *jobs: dict[str, Any]) -> list[Record]:
        """Jobs on the CPU run side by side. On a card each wants all of its memory."""
        is_probe = jobs[0]["kind"] == "probe"
        files = self._bundle.files
        request = {
            "jobs": jobs,
            "together": all(job["device"] == "CPU" for job in jobs),
            "files": {**files, "sent": {}, "executable": [], "local": []} if is_probe else files,
            "timeout": DEFAULT_TIMEOUT if is_probe else max(self._left, 1),
        }
        started = time.monotonic()
        results = self._session.run(request, self._verifier.cancel)
        self._left -= 0 if is_probe else time.monotonic() - started
        return [Record(job, result) for job, result in zip(jobs, results)]

    def _device(self, selected: str | None) -> str:
        asked = self._settings.device_target or selected
        device = asked or self._session.default_device
        if device != "CPU" and device not in self._session.working_devices:
            (probe,) = self._execute(self._job("probe", device, "pynative"))
            if probe.data("probe") is None:
                errors = [end["error"] for end in probe.ends.values() if "error" in end]
                why = first_sentences(errors[0]["message"]) if errors else probe.signal or "?"
                if asked:
                    wording = _NO_DEVICE if self._settings.device_target else _SELECTED
                    log = probe.log + "".join(error["traceback"] for error in errors)
                    raise UnavailableError(wording.format(device=device, why=why), log)
                self._outcome.note(_FELL_BACK.format(device=device, why=why))
                device = "CPU"
            self._session.working_devices.add(device)
        name = self._outcome.target.name or self._path.name
        self._verifier.progress(_RUNNING.format(name=name, device=device))
        return device

    def script(self) -> None:
        mode = None if self._settings.mode == "auto" else self._settings.mode
        (record,) = self._execute(self._job("script", self._device(None), mode))
        anchor = Span(self._path, 0, 0)
        Judge(self._project, self._outcome, anchor, None, self._limit).steps_of(record)
        if record.unfinished is None and record.ends.get("script", {}).get("data", {}).get(
            "is_idle"
        ):
            self._outcome.note(_ONLY_DEFINES.format(file=self._path.name))

    def cell(self, plan: Plan) -> None:
        device = self._device(plan.device if plan.device in ("Ascend", "GPU", "CPU") else None)
        judge = Judge(self._project, self._outcome, plan.definition, plan.modes, self._limit)
        try:
            self._cell(plan, device, judge)
        finally:
            self._outcome.notes[:0] = plan.notes

    def _cell(self, plan: Plan, device: str, judge: Judge) -> None:
        def job(kind: str, mode: str, on: str = device, **more: Any) -> dict[str, Any]:
            fields = {
                "name": plan.name,
                "call": plan.call,
                "inputs": plan.inputs,
                "is_declared": plan.is_declared,
                "training": plan.training,
                "traces_layers": device != "CPU" and mode == "pynative",
                "forward_only": on != device,
            }
            held = {"holds_device": True} if on != device else {}
            return self._job(kind, on, mode, **{**fields, **held, **more})

        if plan.inputs is None:
            (record,) = self._execute(job("inputs", "pynative"))
            if not self._take_inputs(plan, record):
                Judge(self._project, self._outcome, plan.definition, None, self._limit).steps_of(
                    record
                )
                return
        modes = sorted(("pynative", "graph"), key=lambda mode: mode not in plan.modes)
        jobs = [job("cell", mode) for mode in modes]
        if plan.is_exported:
            jobs.append(job("export", modes[0], inputs=plan.exported or plan.inputs))
        records = self._execute(*jobs)
        self._require_arguments(plan, records[0])
        by_mode = dict(zip(modes, records))
        for record in by_mode.values():
            judge.steps_of(record)
        judge.compare_modes(by_mode["graph"], by_mode["pynative"])
        if self._outcome.device == "CPU":
            self._outcome.steps.append(Step("devices", None, Status.SKIPPED, _ONLY_CPU))
        else:
            compared = ["pynative", *(["graph"] if "graph" in plan.modes else [])]
            references = self._execute(*(job("cell", mode, "CPU") for mode in compared))
            judge.compare_devices([(by_mode[m], r) for m, r in zip(compared, references)])
        if plan.is_exported and records[0].data("forward"):
            judge.steps_of(records[-1], is_export=True)

    def _take_inputs(self, plan: Plan, record: Record) -> bool:
        """False if the Cell failed before its inputs could be read."""
        self._require_arguments(plan, record)
        if "skipped" in record.ends.get("inputs", {}):
            raise UnavailableError(_NO_INPUTS.format(name=plan.name), needs="inputs")
        found = record.data("inputs")
        if found:
            layer = found["layer"]
            origin = _FIRST_LAYER.format(layer=layer) if layer else _NO_PARAMETERS
            plan.take_inputs(found["inputs"], origin)
        return found is not None

    def _require_arguments(self, plan: Plan, record: Record) -> None:
        error = record.ends.get("build", {}).get("error")
        if error is None:
            return
        is_from_the_call = not any(record.original(path) for path, _ in error["frames"])
        if plan.is_bare and is_from_the_call and re.search(r"missing .*required", error["message"]):
            plan.notes.clear()
            reason = _NO_ARGUMENTS.format(name=plan.name, file=self._path.name)
            raise UnavailableError(reason, needs="arguments")
