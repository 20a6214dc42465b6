"""Turns the runner's records into steps and findings."""

from __future__ import annotations

from msls.engine.selection import disabled_codes
from msls.engine.suppression import without_suppressed
from msls.project.workspace import Project
from msls.rules.finding import Finding, Severity, Span
from msls.text.language import Text
from msls.verify.outcome import Fault, Outcome, Status, Step
from msls.verify.results import failures
from msls.verify.results.locating import Locator
from msls.verify.results.record import Record

MODE_NAMES = {
    "pynative": Text("PyNative mode", "PyNative 模式"),
    "graph": Text("graph mode", "图模式"),
}

# These only prepare others, or are passed by a comparison of what they recorded.
_NOT_SHOWN_AS_PASSED = ("setup", "build", "layers", "inputs", "bprop", "export")
_SKIPPED = {
    "nothing to differentiate": Text("there is nothing to differentiate", "没有可求导的内容"),
    "no bprop": Text("no hand-written backward function", "没有手写的反向函数"),
}
_UNUSED_MODE = Text(
    "in {mode}, which the project is not known to use: {text}",
    "在{mode}下（未发现项目使用该模式）：{text}",
)
_OVERRIDDEN = Text(
    "The code's own `{name}={value}` was overridden.", "代码中的 `{name}={value}` 已被覆盖。"
)
_EXITED = Text("The script ended by `sys.exit(0)`.", "脚本通过 `sys.exit(0)` 结束。")


class Judge:
    """`anchor` takes the findings that name no line. `modes` are those that the project uses."""

    def __init__(
        self, project: Project, outcome: Outcome, anchor: Span, modes: set[str] | None, limit: float
    ) -> None:
        self._project = project
        self._outcome = outcome
        self._anchor = anchor
        self._modes = modes
        self._limit = limit

    def steps_of(self, record: Record, twin: Record | None = None) -> None:
        """`twin` is the same job in PyNative mode."""
        is_export = record.job["kind"] == "export"
        outcome = self._outcome
        outcome.device = record.device or outcome.device
        counts = is_export or self._modes is None or record.mode in self._modes
        mode = None if is_export else record.mode
        locator = Locator(self._project.files, record, twin)
        for name, end in record.ends.items():
            if "error" in end:
                failure = failures.of_error(name, end["error"], record, locator, self._anchor)
                self._fail(Step(name, mode, failure.status, failure.detail, counts), failure.fault)
                if failures.lacks_device(end["error"]):
                    outcome.device = None
            elif "skipped" in end:
                shown = None if name == "bprop" else mode
                outcome.steps.append(
                    Step(name, shown, Status.SKIPPED, _SKIPPED.get(end["skipped"]))
                )
            elif name not in _NOT_SHOWN_AS_PASSED:
                outcome.steps.append(Step(name, mode, Status.PASSED))
            if end.get("data", {}).get("exited"):
                outcome.note(_EXITED)
        if (name := record.unfinished) is not None:
            failure = failures.of_ending(name, record, locator, self._anchor, self._limit)
            self._fail(Step(name, mode, failure.status, failure.detail, counts), failure.fault)
        for name, value in record.overridden.items():
            held = record.device if name == "device_target" else record.job.get(name)
            held = {"graph": 0, "pynative": 1}.get(str(held), held)
            # A Cell is run in both modes on purpose.
            if str(held) != value and (name != "mode" or self._modes is None):
                outcome.note(_OVERRIDDEN.format(name=name, value=value))
        self.keep_log(record)

    def keep_log(self, record: Record) -> None:
        errors = [error["traceback"] for error in record.errors]
        parts = [part.strip("\n") for part in (record.log, *errors, record.stack) if part.strip()]
        if parts:
            title = " ".join(filter(None, (record.job["kind"], record.mode, record.device)))
            self._outcome.log += record.unmirrored("\n".join([f"==== {title} ====", *parts, ""]))

    def _fail(self, step: Step, fault: Fault | None) -> None:
        outcome = self._outcome
        outcome.steps.append(step)
        if fault is None:
            outcome.reason = outcome.reason or (step.detail if step.counts else None)
            return
        finding = fault.finding
        for known in outcome.faults:
            if known.finding[:2] == finding[:2]:
                if not step.counts or known.finding.severity is Severity.ERROR:
                    return
                outcome.faults.remove(known)
                break
        if not step.counts and step.mode:
            if any(f.step == step.name and f.finding.code == finding.code for f in outcome.faults):
                return
            text = _UNUSED_MODE.format(mode=MODE_NAMES[step.mode], text=finding.message)
            fault = fault._replace(
                finding=finding._replace(severity=Severity.INFORMATION, message=text)
            )
            if self._is_silenced(fault.finding):
                return
        outcome.faults.append(fault)

    def _is_silenced(self, finding: Finding) -> bool:
        source = self._project.files.source(finding.span.path)
        ignored = disabled_codes(("ALL",), self._project.settings.ignore)
        return finding.code in ignored or bool(source and not without_suppressed(source, [finding]))

    def compared(
        self, step: Step, code: str, differences: list[tuple[Span | None, Text | None]]
    ) -> None:
        """Adds `step`, failed if there is a difference that is not silenced."""
        severity = Severity.WARNING if step.counts else Severity.INFORMATION
        for span, text in differences:
            finding = text and Finding(span or self._anchor, code, severity, text)
            if finding and not self._is_silenced(finding):
                if all(known[:3] != finding[:3] for known in self._outcome.findings):
                    self._outcome.faults.append(Fault(finding, step.name))
                step = step._replace(status=Status.FAILED, detail=text)
        self._outcome.steps.append(step)
