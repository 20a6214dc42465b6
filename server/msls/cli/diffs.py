"""`--diff`: what the fixes would change."""

from __future__ import annotations

import difflib
import os
import re
import sys
from pathlib import Path

from msls.cli.formats import relative
from msls.cli.terminal import Painter, as_text
from msls.engine.fixing import Fixed, file_texts
from msls.text.language import Text, UserError
from msls.text.lines import lines_of

# patch ends a line at a line feed only.
_PATCH_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f\x7f"\\]')

_ENCODING = Text(
    "{encoding}, the encoding of `{path}`, cannot hold the fixed text",
    "`{path}` 的编码 {encoding} 无法保存修复后的文本",
)


def print_diffs(fixed: dict[Path, Fixed]) -> None:
    for path, each in sorted(fixed.items()):
        if sys.stdout.isatty():
            _show(relative(path), each)
        else:
            sys.stdout.buffer.write(_patch(relative(path), each))


def _show(name: str, fixed: Fixed) -> None:
    """A notebook is shown cell by cell."""
    paint = Painter(sys.stdout)
    pairs = zip(fixed.before.cells, fixed.after.cells)
    texts = [(f"{name}:cell {a.number}", a.text + "\n", b.text + "\n") for a, b in pairs]
    for label, before, after in texts or [(name, fixed.before.text, fixed.text)]:
        for line in difflib.unified_diff(lines_of(before), lines_of(after), label, label):
            shown = as_text(line.rstrip("\r\n"))
            style = {"+": "green", "-": "red", "@": "dim"}.get(line[0])
            print(paint(style, shown) if style else shown)


def _patch(name: str, fixed: Fixed) -> bytes:
    """In the file's own bytes, so that `patch -p0` and `git apply -p0` take it."""
    before, after = (_PATCH_LINE.findall(data) for data in _file_bytes(fixed))
    label = _label(os.fsencode(name))
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in difflib.diff_bytes(difflib.unified_diff, before, after, label, label)
    )


def _label(name: bytes) -> bytes:
    """As git writes a name: with a tab after one that has a space, or else as a C string."""
    if _NEEDS_QUOTES.search(name) or name != name.strip():
        return b'"%s"' % _NEEDS_QUOTES.sub(lambda match: b"\\%03o" % ord(match[0]), name)
    return name + b"\t" * (b" " in name)


def _file_bytes(fixed: Fixed) -> list[bytes]:
    """Raises UserError."""
    encoding = fixed.before.encoding
    try:
        return [text.encode(encoding) for text in file_texts(fixed)]
    except UnicodeError:
        raise UserError(_ENCODING.format(path=fixed.before.path, encoding=encoding)) from None
