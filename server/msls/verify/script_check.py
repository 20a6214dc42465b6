"""The jobs that check a whole script."""

from __future__ import annotations

import re
from typing import Any

from msls.rules.finding import Span
from msls.text.language import Text
from msls.verify.execution import Execution
from msls.verify.outcome import Cut, Need, Rehearsal, Status, Step
from msls.verify.results.failures import first_sentences
from msls.verify.results.locating import Locator
from msls.verify.results.record import Record

_USAGE_ERROR = re.compile(r"(?ims)^usage:.*^(?:[^\n]*: )?error: ([^\n]+)")

_ONLY_DEFINES = Text(
    "The file only defines things, so no Cell ran. ", "该文件只有定义，没有运行任何 Cell。"
).ending(
    terminal=Text("Check one with `{file}::NAME`.", "可用 `{file}::NAME` 检查某个 Cell。"),
    editor=Text(
        "Click “Verify on MindSpore” above one.", "可点击 Cell 上方的“在 MindSpore 上验证”。"
    ),
)
_SKIPPED = Text("`{command}` was not run.", "未运行 `{command}`。")
_REFUSED = Text(
    "the script refuses its arguments ({why}); ", "脚本不接受所给的参数（{why}）；"
).ending(
    terminal=Text(
        "give them after `--`, or in the setting `script-arguments`",
        "请在 `--` 之后或在 `script-arguments` 设置中给出",
    ),
    editor=Text(
        "give them in the setting `msls.scriptArguments`", "请在设置 `msls.scriptArguments` 中给出"
    ),
)
_STOPPED = Text(
    "the rehearsal stopped at {place}, which needs more training than it does ({error}); "
    "a full run may well pass there",
    "演练在 {place} 停止：该处需要的训练多于演练所做的（{error}）；完整运行时此处很可能没有问题",
)


def check_script(execution: Execution) -> None:
    project, outcome = execution.project, execution.outcome
    path = outcome.target.path
    mode = None if project.settings.mode == "auto" else project.settings.mode
    device = execution.choose_device(None)

    def run(mode: str | None, jumps: bool, **more: bool) -> tuple[Record, dict[str, Any]]:
        job = execution.job(
            "script",
            device,
            mode,
            arguments=outcome.target.arguments,
            steps=outcome.target.steps,
            jumps=jumps,
            is_notebook=bool(project.files.read(path).cells),
            **more,
        )
        (record,) = execution.run(job)
        return record, record.ends.pop("account", {}).get("data", {})

    record, account = run(mode, jumps=True)
    if account.get("is_cut_to_blame") and account["has_jumped"]:
        # The code may count on epochs that follow one another, as in `losses[epoch]`.
        record, account = run(mode, jumps=False)
    locator = Locator(project.files, record)
    if outcome.target.steps:
        outcome.rehearsal = _rehearsal(outcome.target.steps, account, locator)
    error, twin = record.ends.get("script", {}).get("error"), None
    if error and (reason := _excuse(execution, error, record, account)):
        outcome.reason = reason
        outcome.device = record.device
        outcome.steps.append(Step("script", record.mode, Status.UNAVAILABLE, reason))
        record.log += "\n" + record.ends.pop("script")["error"]["traceback"]
    elif error and locator.lacks_a_line(error):
        twin, _ = run("pynative", record.job["jumps"], without_jit=True)
    execution.judge(Span(path, 0, 0)).steps_of(record, twin)
    for command in account.get("skipped", ()):
        outcome.note(_SKIPPED.format(command=command))
    if (record.data("script") or {}).get("is_idle"):
        outcome.note(_ONLY_DEFINES.format(file=path.name))


def _excuse(
    execution: Execution, error: dict[str, Any], record: Record, account: dict[str, Any]
) -> Text | None:
    """Why an error is no fault of the code, if it is none."""
    outcome, files = execution.outcome, execution.project.files
    locator = Locator(files, record)
    span = (locator.of_error(error) or [Span(outcome.target.path, 0, 0)])[-1]
    said = f"{error['type']}: {first_sentences(record.unmirrored(error['message']))}".strip(": ")
    if outcome.rehearsal and account.get("is_cut_to_blame"):
        outcome.rehearsal.stopped_at = span
        return _STOPPED.format(place=locator.name(span), error=said)
    usage = _USAGE_ERROR.search(record.log) if said == "SystemExit: 2" else None
    reads_argv = "argv[" in files.read(span.path).text[span.start : span.end]
    if usage or (said == "IndexError: list index out of range" and reads_argv):
        outcome.needs = Need.SCRIPT_ARGUMENTS
        return _REFUSED.format(why=record.unmirrored(usage[1].strip()) if usage else said)
    return None


def _rehearsal(steps: int, account: dict[str, Any], locator: Locator) -> Rehearsal:
    rehearsal = Rehearsal(steps)
    for cut in account.get("cuts", ()):
        if span := locator.line(cut["at"]):
            rehearsal.cuts.append(Cut(span, cut["unit"], cut["ran"], cut["total"]))
    rehearsal.waived = list(filter(None, map(locator.line, account.get("waived", ()))))
    if account.get("never_ran") is not None:
        rehearsal.never_ran = [
            span
            for path, ranges in account["never_ran"].items()
            for first, last in ranges
            for span in locator.stretches(path, first, last)
        ]
    return rehearsal
