"""The jobs that check a whole script."""

from __future__ import annotations

from msls.rules.finding import Span
from msls.text.language import Text
from msls.verify.execution import Execution
from msls.verify.results.locating import Locator

_ONLY_DEFINES = Text(
    "The file only defines things, so no Cell ran. Check one with `{file}::NAME`.",
    "该文件只有定义，没有运行任何 Cell。可用 `{file}::NAME` 检查某个 Cell。",
)


def check_script(execution: Execution) -> None:
    project, path = execution.project, execution.outcome.target.path
    mode = None if project.settings.mode == "auto" else project.settings.mode
    device = execution.choose_device(None)
    (record,) = execution.run(execution.job("script", device, mode))
    error, twin = record.ends.get("script", {}).get("error"), None
    if error and Locator(project.files, record).lacks_a_line(error):
        (twin,) = execution.run(execution.job("script", device, "pynative", without_jit=True))
    execution.judge(Span(path, 0, 0)).steps_of(record, twin)
    if (record.data("script") or {}).get("is_idle"):
        execution.outcome.note(_ONLY_DEFINES.format(file=path.name))
