"""What a rehearsal cut and never reached, in words."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from msls.engine.locations import locate, place_name
from msls.project.files import Files
from msls.text.language import Text, joined
from msls.verify.outcome import Rehearsal

_MAX_FILES = 8
_MAX_RANGES = 20

_UNITS = {
    "epochs": Text("epochs", "个 epoch"),
    "steps": Text("steps", "步"),
    "batches": Text("batches in a pass", "个 batch（每遍）"),
}
_CUT = Text("Cut at {place}: {ran} {unit}.", "已在 {place} 截短：{ran} {unit}。")
_CUT_OF = Text(
    "Cut at {place}: {ran} of {total} {unit}.", "已在 {place} 截短：共 {total} {unit}，运行 {ran}。"
)
_NOTHING_CUT = Text("Nothing was cut.", "没有截短任何内容。")
_WAIVED = Text(
    "The check at {place} failed and was passed over, as it needs the full training.",
    "{place} 处的检查未通过，但它需要完整的训练，已略过。",
)
_NEVER_RAN = Text("Never ran: {file}, line{s} {lines}.", "从未运行：{file} 第 {lines} 行。")
_IN_CELL = Text("{file} cell {cell}", "{file} 单元格 {cell}")
_MORE = Text(
    "Lines of {count} more files or cells never ran", "另有 {count} 个文件或单元格中有从未运行的行"
).ending(
    terminal=Text("; --format json lists them.", "；详见 --format json。"),
    editor=Text(".", "。"),
)
_ALL_RAN = Text("Every line was reached.", "所有行都已运行到。")


def rehearsal_lines(
    rehearsal: Rehearsal, files: Files, name: Callable[[Path], str], is_brief: bool = False
) -> list[Text]:
    lines = [
        (_CUT if cut.total is None else _CUT_OF).format(
            place=place_name(files, cut.span, name(cut.span.path)),
            ran=cut.ran,
            total=cut.total,
            unit=_UNITS[cut.unit],
        )
        for cut in rehearsal.cuts
    ] or [_NOTHING_CUT]
    for span in rehearsal.waived:
        lines.append(_WAIVED.format(place=place_name(files, span, name(span.path))))
    if rehearsal.never_ran is None:
        return lines
    unreached = []
    located = ((span.path, locate(files, span)) for span in rehearsal.never_ran)
    for (path, cell), group in groupby(located, lambda each: (each[0], each[1].cell)):
        ranges = [
            f"{at.line + 1}" + f"-{at.end_line + 1}" * (at.end_line > at.line) for _, at in group
        ]
        if is_brief and len(ranges) > _MAX_RANGES:
            ranges[_MAX_RANGES:] = ["..."]
        file = _IN_CELL.format(file=name(path), cell=cell) if cell else name(path)
        listed = joined((Text(each, each) for each in ranges), Text(", ", "、"))
        plural = "" if listed.en.isdigit() else "s"
        unreached.append(_NEVER_RAN.format(file=file, s=plural, lines=listed))
    if is_brief and len(unreached) > _MAX_FILES:
        unreached[_MAX_FILES:] = [_MORE.format(count=len(unreached) - _MAX_FILES)]
    return lines + (unreached or [_ALL_RAN])
