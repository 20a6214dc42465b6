"""The jobs that check one Cell."""

from __future__ import annotations

import re
from typing import Any

from msls.knowledge.behaviours import DEVICE_TARGETS
from msls.text.language import Text, advice
from msls.verify.execution import Execution
from msls.verify.outcome import Need, Status, Step, UnavailableError
from msls.verify.planning.plan import Plan
from msls.verify.results.comparisons import Comparisons
from msls.verify.results.record import Record

_NOT_JOINED = re.compile(r"Communication has not been inited")
_JIT = re.compile(r"@[\w.]*\b(?:jit|ms_function)\b|\b(?:jit|ms_function)\(")

_GIVE_ARGUMENTS = advice(
    terminal=Text(
        "give them as in `{file}::{name}(8, 4)`", "请按 `{file}::{name}(8, 4)` 的形式给出"
    ),
    editor=Text(
        "verify it again and enter them, as in `{name}(8, 4)`",
        "请再次验证并输入，如 `{name}(8, 4)`",
    ),
)
_NO_ARGUMENTS = Text(
    "the arguments of `{name}` are not known; {advice}", "不知道 `{name}` 的构造参数；{advice}"
)
_NOT_REPLAYED = Text(
    "the project's arguments for `{name}` could not be worked out here ({why}); {advice}",
    "无法在此得到项目传给 `{name}` 的参数（{why}）；{advice}",
)
_NEEDS_CLUSTER = Text(
    "the Cell needs a cluster, and msls runs one process: {why}",
    "该 Cell 需要集群，而 msls 只运行单个进程：{why}",
)
_LEFT_OUT = Text(
    "A line that may affect the arguments was left out: {why}",
    "有一行可能影响构造参数的代码未能运行：{why}",
)
_NO_INPUTS = Text("the inputs of `{name}` are not known; ", "不知道 `{name}` 的输入；").ending(
    terminal=Text(
        "give each with --input, as in 2,3,224,224 or N,128:int32",
        "请用 --input 逐个给出，如 2,3,224,224 或 N,128:int32",
    ),
    editor=Text(
        "verify it again and enter them, as in 2,3,224,224 or N,128:int32",
        "请再次验证并输入，如 2,3,224,224 或 N,128:int32",
    ),
)
_FIRST_LAYER = Text(
    "its first layer `{layer}`; the sizes that it leaves open are assumed",
    "其第一个层 `{layer}`；该层未限定的尺寸为假定值",
).ending(
    terminal=Text(", and --input sets them", "，可用 --input 指定"),
    editor=Text("; a call of the Cell in the code sets them", "，可在代码中调用该 Cell 来指定"),
)
_NO_PARAMETERS = Text("`construct`, which takes none", " `construct`（没有参数）")
_ONLY_CPU = Text("the run was on the CPU alone", "仅在 CPU 上运行")


class CellCheck:
    def __init__(self, execution: Execution, plan: Plan) -> None:
        self._execution = execution
        self._outcome = execution.outcome
        self._plan = plan
        selected = plan.device if plan.device in DEVICE_TARGETS else None
        self._device = execution.choose_device(selected)
        self._judge = execution.judge(plan.definition, plan.modes)
        files = execution.project.files
        self._comparisons = Comparisons(self._judge, self._outcome, files, plan.modes)

    def run(self) -> None:
        try:
            self._check()
        except UnavailableError as error:
            if error.needs is not Need.CELL_ARGUMENTS or not self._plan.route:
                raise
            self._check_with_defaults(error)
        self._outcome.notes[:0] = self._plan.notes

    def _check(self) -> None:
        if self._plan.inputs is not None or self._find_inputs():
            self._run_steps()

    def _check_with_defaults(self, cause: UnavailableError) -> None:
        self._plan.take_defaults()
        try:
            self._check()
        except UnavailableError:
            raise cause from None
        self._outcome.note(cause.reason)

    def _job(self, kind: str, mode: str, **changes: Any) -> dict[str, Any]:
        plan = self._plan
        # A script's lines may select the device of the machine that it was written for.
        held = {"holds_device": True} if plan.scripts else {}
        return {
            **self._execution.job(kind, self._device, mode, **held),
            "route": plan.route,
            "borrowed": plan.borrowed,
            "code": sorted(path.as_posix() for path in self._execution.bundle.code),
            "name": plan.name,
            "call": plan.call,
            "inputs": plan.inputs,
            "is_declared": plan.is_declared,
            "training": plan.training,
            "traces_layers": self._device != "CPU" and mode == "pynative",
            "forward_only": False,
            **changes,
        }

    def _run_steps(self) -> None:
        plan, judge = self._plan, self._judge
        modes = sorted(("pynative", "graph"), key=lambda mode: mode not in plan.modes)
        jobs = {mode: self._job("cell", mode) for mode in modes}
        if any(_JIT.search(source.text) for source in self._execution.bundle.code.values()):
            plain = {"without_jit": True, "forward_only": True, "traces_layers": False}
            jobs["plain"] = self._job("cell", "pynative", **plain)
        if plan.is_exported:
            jobs["export"] = self._job("export", modes[0], inputs=plan.exported or plan.inputs)
        records = dict(zip(jobs, self._execution.run(*jobs.values())))
        self._require_arguments(records[modes[0]])
        for mode in modes:
            judge.steps_of(records[mode], records["pynative"] if mode == "graph" else None)
        self._comparisons.compare_modes(records["graph"], records["pynative"])
        self._comparisons.compare_gradients(records["pynative"])
        if "plain" in records:
            self._comparisons.compare_modes(records["pynative"], records["plain"])
        if records[modes[0]].data("forward") is None:
            return
        self._compare_with_cpu(records)
        if "export" in records:
            judge.steps_of(records["export"])
            self._comparisons.compare_export(records["export"])

    def _compare_with_cpu(self, records: dict[str, Record]) -> None:
        if self._outcome.device == "CPU":
            self._outcome.steps.append(Step("devices", None, Status.SKIPPED, _ONLY_CPU))
            return
        modes = ["pynative", *(["graph"] if "graph" in self._plan.modes else [])]
        on_cpu = {"device": "CPU", "holds_device": True, "forward_only": True}
        references = self._execution.run(*(self._job("cell", mode, **on_cpu) for mode in modes))
        self._comparisons.compare_devices(
            [(records[m], each) for m, each in zip(modes, references)]
        )

    def _find_inputs(self) -> bool:
        """False if the Cell failed before its inputs could be read."""
        (record,) = self._execution.run(self._job("inputs", "pynative"))
        self._require_arguments(record)
        if "skipped" in record.ends.get("inputs", {}):
            raise UnavailableError(_NO_INPUTS.format(name=self._plan.name), needs=Need.CELL_INPUTS)
        found = record.data("inputs")
        if found is None:
            self._execution.judge(self._plan.definition).steps_of(record)
            return False
        origin = _FIRST_LAYER.format(layer=found["layer"]) if found["layer"] else _NO_PARAMETERS
        self._plan.take_inputs(found["inputs"], origin)
        return True

    def _require_arguments(self, record: Record) -> None:
        for each in record.errors:
            if each["type"] == "NeedsClusterError" or _NOT_JOINED.search(each["message"]):
                raise UnavailableError(_NEEDS_CLUSTER.format(why=each["message"]))
        error = record.ends.get("build", {}).get("error")
        name = self._plan.name
        how = _GIVE_ARGUMENTS.format(name=name, file=self._outcome.target.path.name)
        for why in (record.data("build") or {}).get("left_out", ()):
            self._outcome.note(_LEFT_OUT.format(why=record.unmirrored(why)))
        if error and error["type"] == "NoArgumentsError":
            why, log = (record.unmirrored(error[part]) for part in ("message", "traceback"))
            reason = _NOT_REPLAYED.format(name=name, why=why, advice=how)
            raise UnavailableError(reason, log, needs=Need.CELL_ARGUMENTS)
        if error is None or not self._plan.is_bare:
            return
        is_from_the_call = not any(record.original(path) for path, _ in error["frames"])
        if is_from_the_call and re.search(r"missing .*required", error["message"]):
            raise UnavailableError(
                _NO_ARGUMENTS.format(name=name, advice=how), needs=Need.CELL_ARGUMENTS
            )
