"""Turns the runner's records into steps and findings."""

from __future__ import annotations

from typing import Any

from msls.engine.selection import disabled_codes
from msls.engine.suppression import without_suppressed
from msls.project.workspace import Project
from msls.rules.finding import Finding, Severity, Span
from msls.rules.run import bprop_differs, devices_differ, export_differs, modes_differ
from msls.text.language import Text
from msls.verify import failures
from msls.verify.comparing import ACROSS_DEVICES, SAME_DEVICE, difference, same_weights
from msls.verify.locating import Locator
from msls.verify.outcome import Fault, Outcome, Status, Step
from msls.verify.record import Record

MODE_NAMES = {
    "pynative": Text("PyNative mode", "PyNative 模式"),
    "graph": Text("graph mode", "图模式"),
}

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
_LINKED = Text(
    "Some data was too large to copy, and was linked: Python cannot change it, but native code "
    "and other programs can.",
    "部分数据过大，未复制而是建立了链接：Python 无法改动它们，但原生代码和其他程序可以。",
)
_EXITED = Text("The script ended by `sys.exit(0)`.", "脚本通过 `sys.exit(0)` 结束。")
_SHAPES_ONLY = Text(
    "shapes and dtypes only, as the Cell draws random numbers",
    "该 Cell 使用了随机数，仅比较形状和 dtype",
)
_MODES = Text(
    "graph mode differs from PyNative mode on call {call}: {how}",
    "第 {call} 次调用时，图模式与 PyNative 模式的结果不同：{how}",
)
_STALE = Text(
    "{text}. The first call agreed, so state that Python updates is stale in the graph; keep it in "
    "a Parameter",
    "{text}。第一次调用的结果一致，说明 Python 更新的状态在图中没有更新；请改用 Parameter 保存",
)
_SIZES = Text(
    "with a dynamic axis, graph mode differs from PyNative mode: {how}",
    "存在动态轴时，图模式与 PyNative 模式的结果不同：{how}",
)
_FROZEN = Text(
    "PyNative mode draws new random numbers on each call, but graph mode repeats the first",
    "PyNative 模式每次调用都生成新的随机数，而图模式一直重复第一次的值",
)
_GRADIENT = Text(
    "the backward function of `{name}` gives {given:.5g} for an element of input {input}, but "
    "finite differences give {estimate:.5g}",
    "`{name}` 的反向函数对第 {input} 个输入的某个元素给出 {given:.5g}，而有限差分得到 "
    "{estimate:.5g}",
)
_GRADIENT_SHAPE = Text(
    "the backward function of `{name}` gives shape {got} for input {input}, which is {shape}",
    "`{name}` 的反向函数对第 {input} 个输入给出形状 {got}，而该输入的形状是 {shape}",
)
_NO_ESTIMATE = Text(
    "the forward pass is not finite, does not repeat, or cannot be differentiated alone",
    "前向结果不是有限值、不可重复，或无法单独求导",
)
_DEVICES = Text(
    "`{layer}` is the first layer that differs between {device} and the CPU: {how}",
    "`{layer}` 是 {device} 与 CPU 上结果不同的第一个层：{how}",
)
_DEVICE_OUTPUT = Text(
    "in {mode}, the output differs between {device} and the CPU: {how}",
    "在{mode}下，{device} 与 CPU 上的输出不同：{how}",
)
_NO_REFERENCE = Text("the Cell does not run on the CPU", "该 Cell 无法在 CPU 上运行")
_EXPORT = Text(
    "the exported MindIR differs from the network: {how}", "导出的 MindIR 与网络的结果不同：{how}"
)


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
            elif name == "bprop":
                self._gradients(end["data"]["checks"], locator)
            elif name == "export":
                self._export(end["data"])
            elif name not in ("setup", "build", "layers", "inputs"):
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
        if record.has_links:
            outcome.note(_LINKED)
        self.keep_log(record)

    def keep_log(self, record: Record) -> None:
        errors = [end["error"]["traceback"] for end in record.ends.values() if "error" in end]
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

    def _compared(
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

    def _gradients(self, checks: list[dict[str, Any]], locator: Locator) -> None:
        def wording(check: dict[str, Any]) -> Text | None:
            if not (found := check.get("mismatch")):
                return None
            text = _GRADIENT if "given" in found else _GRADIENT_SHAPE
            return text.format(**{**found, "name": check["name"], "input": found["input"] + 1})

        step = Step("bprop", None, Status.PASSED)
        if not any("mismatch" in check for check in checks):
            step = step._replace(status=Status.SKIPPED, detail=_NO_ESTIMATE)
        found = [(locator.line(check["at"]), wording(check)) for check in checks]
        self._compared(step, bprop_differs.RULE.code, found)

    def _export(self, data: dict[str, Any]) -> None:
        tolerance = None if data["is_random"] else self._tolerance
        found = (difference(a, b, tolerance) for a, b in zip(data["calls"], data["expected"]))
        how = next(filter(None, found), None)
        step = Step("export", None, Status.PASSED, None if tolerance else _SHAPES_ONLY)
        self._compared(step, export_differs.RULE.code, [(None, how and _EXPORT.format(how=how))])

    @property
    def _tolerance(self) -> float:
        return SAME_DEVICE if self._outcome.device == "CPU" else ACROSS_DEVICES

    def compare_modes(self, graph: Record, eager: Record) -> None:
        compiled, plain = graph.data("forward"), eager.data("forward")
        if compiled is None or plain is None:
            return
        tolerance = self._tolerance if _is_repeatable(eager, graph, plain) else None
        text = None
        for number, pair in enumerate(zip(compiled["calls"], plain["calls"]), 1):
            if how := difference(pair[0], pair[1], tolerance):
                text = _MODES.format(call=number, how=how)
                text = _STALE.format(text=text) if number > 1 and tolerance else text
                break
        first, _, third = compiled["calls"]
        if text is None and plain["is_random"] and not difference(first, third, 0):
            text = _FROZEN
        sized = [(record.data("dynamic") or {}).get("calls", ()) for record in (graph, eager)]
        for one, other in zip(*sized):
            if text is None and (how := difference(one, other, tolerance)):
                text = _SIZES.format(how=how)
        # What `jit` compiles in PyNative mode is compiled whatever the project's mode.
        counts = self._modes is None or graph.mode in self._modes or graph.mode != "graph"
        step = Step(
            "modes" if graph.mode == "graph" else "jit",
            None,
            Status.PASSED,
            None if tolerance else _SHAPES_ONLY,
            counts,
        )
        span = Locator(self._project.files, eager).line(plain["at"])
        self._compared(step, modes_differ.RULE.code, [(span, text)])

    def compare_devices(self, pairs: list[tuple[Record, Record]]) -> None:
        """Each pair is one mode on the accelerator and on the CPU, PyNative mode first."""
        step = Step("devices", None, Status.SKIPPED, _NO_REFERENCE)
        found: list[tuple[Span | None, Text | None]] = []
        eager = pairs[0][0].data("forward") or {"is_random": False}
        for record, reference in pairs:
            self.keep_log(reference)
            here, there = record.data("forward"), reference.data("forward")
            if here is None or there is None:
                continue
            tolerance = ACROSS_DEVICES if _is_repeatable(record, reference, eager) else None
            step = Step("devices", None, Status.PASSED, None if tolerance else _SHAPES_ONLY)
            locator = Locator(self._project.files, record)
            layers = [(each.data("layers") or {}).get("layers", ()) for each in (record, reference)]
            for one, other in zip(*layers):
                if how := difference(one["output"], other["output"], tolerance):
                    text = _DEVICES.format(layer=one["name"], device=record.device, how=how)
                    found.append((locator.line(one["at"]) or locator.line(here["at"]), text))
            if how := difference(here["calls"][0], there["calls"][0], tolerance):
                mode = MODE_NAMES[record.job["mode"]]
                text = _DEVICE_OUTPUT.format(mode=mode, device=record.device, how=how)
                found.append((locator.line(here["at"]), text))
        self._compared(step, devices_differ.RULE.code, found[:1])


def _is_repeatable(one: Record, other: Record, eager_forward: dict[str, Any]) -> bool:
    weights = [(record.data("build") or {}).get("weights", ()) for record in (one, other)]
    return not eager_forward["is_random"] and same_weights(*weights)
