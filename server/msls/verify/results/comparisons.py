"""Holds what a Cell gave in one way of running it against what it gave in another."""

from __future__ import annotations

from typing import Any

from msls.project.files import Files
from msls.rules.finding import Span
from msls.rules.run import bprop_differs, devices_differ, export_differs, modes_differ
from msls.text.language import Text
from msls.verify.outcome import Outcome, Status, Step
from msls.verify.results.judge import MODE_NAMES, Judge
from msls.verify.results.locating import Locator
from msls.verify.results.outputs import ACROSS_DEVICES, SAME_DEVICE, difference, same_weights
from msls.verify.results.record import Record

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
_ZERO = Text(
    "`{name}` gives input {input} a gradient of all zeros, which was taken to be on purpose.",
    "`{name}` 对第 {input} 个输入给出的梯度全为零，已视为有意如此。",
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


class Comparisons:
    """`modes` are those that the project uses."""

    def __init__(self, judge: Judge, outcome: Outcome, files: Files, modes: set[str]) -> None:
        self._judge = judge
        self._outcome = outcome
        self._files = files
        self._modes = modes

    def compare_gradients(self, record: Record) -> None:
        if (data := record.data("bprop")) is None:
            return
        checks, locator = data["checks"], Locator(self._files, record)

        def wording(check: dict[str, Any]) -> Text | None:
            if not (found := check.get("mismatch")):
                return None
            text = _GRADIENT if "given" in found else _GRADIENT_SHAPE
            return text.format(**{**found, "name": check["name"], "input": found["input"] + 1})

        for check in checks:
            for place in check.get("zero", ()):
                self._outcome.note(_ZERO.format(name=check["name"], input=place + 1))
        step = Step("bprop", None, Status.PASSED)
        if not any("mismatch" in check for check in checks):
            step = step._replace(status=Status.SKIPPED, detail=_NO_ESTIMATE)
        found = [(locator.line(check["at"]), wording(check)) for check in checks]
        self._judge.compared(step, bprop_differs.RULE.code, found)

    def compare_export(self, record: Record) -> None:
        if (data := record.data("export")) is None:
            return
        tolerance = None if data["is_random"] else self._tolerance
        found = (difference(a, b, tolerance) for a, b in zip(data["calls"], data["expected"]))
        how = next(filter(None, found), None)
        step = Step("export", None, Status.PASSED, None if tolerance else _SHAPES_ONLY)
        self._judge.compared(
            step, export_differs.RULE.code, [(None, how and _EXPORT.format(how=how))]
        )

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
        counts = graph.mode in self._modes or graph.mode != "graph"
        step = Step(
            "modes" if graph.mode == "graph" else "jit",
            None,
            Status.PASSED,
            None if tolerance else _SHAPES_ONLY,
            counts,
        )
        span = Locator(self._files, eager).line(plain["at"])
        self._judge.compared(step, modes_differ.RULE.code, [(span, text)])

    def compare_devices(self, pairs: list[tuple[Record, Record]]) -> None:
        """Each pair is one mode on the accelerator and on the CPU, PyNative mode first."""
        step = Step("devices", None, Status.SKIPPED, _NO_REFERENCE)
        found: list[tuple[Span | None, Text | None]] = []
        eager = pairs[0][0].data("forward") or {"is_random": False}
        for record, reference in pairs:
            self._judge.keep_log(reference)
            here, there = record.data("forward"), reference.data("forward")
            if here is None or there is None:
                continue
            tolerance = ACROSS_DEVICES if _is_repeatable(record, reference, eager) else None
            step = Step("devices", None, Status.PASSED, None if tolerance else _SHAPES_ONLY)
            locator = Locator(self._files, record)
            layers = [(each.data("layers") or {}).get("layers", ()) for each in (record, reference)]
            for one, other in zip(*layers):
                if how := difference(one["output"], other["output"], tolerance):
                    text = _DEVICES.format(layer=one["name"], device=record.device, how=how)
                    found.append((locator.line(one["at"]) or locator.line(here["at"]), text))
            if how := difference(here["calls"][0], there["calls"][0], tolerance):
                mode = MODE_NAMES[record.job["mode"]]
                text = _DEVICE_OUTPUT.format(mode=mode, device=record.device, how=how)
                found.append((locator.line(here["at"]), text))
        self._judge.compared(step, devices_differ.RULE.code, found[:1])


def _is_repeatable(one: Record, other: Record, eager_forward: dict[str, Any]) -> bool:
    weights = [(record.data("build") or {}).get("weights", ()) for record in (one, other)]
    return not eager_forward["is_random"] and same_weights(*weights)
