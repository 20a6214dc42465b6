"""`--diff`: what the fixes would change."""

from __future__ import annotations

import difflib
import sys
from pathlib import Path

from msls.cli.formats import relative
from msls.cli.terminal import Painter, as_text
from msls.engine.fixing import Fixed, file_texts
from msls.text.lines import LineIndex


def _lines(text: str) -> list[str]:
    starts = LineIndex(text).starts
    return [line for start, end in zip(starts, [*starts[1:], None]) if (line := text[start:end])]


def print_diffs(fixed: dict[Path, Fixed]) -> None:
    """Into a pipe, in the file's own bytes, so that `patch -p0` applies it.

    A terminal gets a notebook cell by cell instead.
    """
    paint = Painter(sys.stdout)
    for path, each in sorted(fixed.items()):
        name, encoding = relative(path), each.before.encoding
        mark = "\ufeff" if encoding == "utf-8-sig" else ""
        if each.before.cells and sys.stdout.isatty():
            pairs = zip(each.before.cells, each.after.cells)
            texts = [(f"{name}:cell {a.number}", a.text + "\n", b.text + "\n") for a, b in pairs]
        else:
            before, after = file_texts(each)
            texts = [(name, mark + before, mark + after)]
        diff = (
            line
            for label, before, after in texts
            for line in difflib.unified_diff(_lines(before), _lines(after), label, label)
        )
        for number, line in enumerate(diff):
            if sys.stdout.isatty():
                shown = as_text(line.rstrip("\r\n"))
                style = {"+": "green", "-": "red", "@": "dim"}.get(line[0])
                print(paint(style, shown) if style else shown)
                continue
            ending = "" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            codec = "utf-8" if mark or number < 2 else encoding
            sys.stdout.buffer.write((line + ending).encode(codec, "surrogateescape"))
