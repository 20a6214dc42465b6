"""The `.ipynb` format. Writing changes the sources of cells, and no other byte."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

from msls.text.decoding import UndecodableError
from msls.text.edits import Edit, apply_edits
from msls.text.language import Text

_DAMAGED = Text("the notebook is damaged: {reason}", "notebook 已损坏：{reason}")
_NOT_JSON = Text("it is not valid JSON ({error})", "不是有效的 JSON（{error}）")
_NO_CELLS = Text("it has no list of cells", "缺少单元格列表")
_BAD_CELL = Text("cell {number} has no text as its source", "单元格 {number} 的 source 不是文本")

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_LITERAL = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\?.")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def code_cells(data: bytes) -> list[tuple[int, str]]:
    """The Python cells, numbered from 1 among all cells. Raises UndecodableError."""
    try:
        # Editors create a notebook as an empty file.
        notebook = json.loads(data.decode("utf-8-sig").rstrip() or '{"cells": []}')
    except (ValueError, RecursionError) as error:
        reason = _NOT_JSON.format(error=error)
        line = getattr(error, "lineno", 1) - 1
        raise UndecodableError(_DAMAGED.format(reason=reason), line) from None
    # A notebook with worksheets is older than MindSpore.
    if _field(notebook, "worksheets") is not None or not _is_python(_field(notebook, "metadata")):
        return []
    if not isinstance(cells := _field(notebook, "cells"), list):
        raise UndecodableError(_DAMAGED.format(reason=_NO_CELLS))
    found = []
    for number, cell in enumerate(cells, 1):
        is_code = not isinstance(cell, dict) or cell.get("cell_type") == "code"
        if is_code and _field(cell, "metadata", "vscode", "languageId") in (None, "python"):
            source = _field(cell, "source")
            lines = source if isinstance(source, list) else [source]
            if not all(isinstance(line, str) for line in lines):
                raise UndecodableError(_DAMAGED.format(reason=_BAD_CELL.format(number=number)))
            found.append((number, "".join(lines)))
    return found


def _field(value: object, *names: str) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _is_python(metadata: object) -> bool:
    named = _field(metadata, "language_info", "name") or _field(metadata, "kernelspec", "language")
    return "python" in str(named or "python").lower()


def with_sources(notebook: str, sources: Mapping[int, str]) -> str:
    """The text of a sound notebook, with new sources for the cells of these numbers."""
    escapes = notebook.removeprefix("\ufeff").isascii() and "\\u" in notebook
    edits = (
        Edit(start, end, _restyled(notebook[start:end], sources[number], escapes))
        for number, (start, end) in source_spans(notebook, sources).items()
    )
    return apply_edits(notebook, edits)


def source_spans(notebook: str, numbers: Container[int]) -> dict[int, tuple[int, int]]:
    """Where the sources of these cells are, in the text of a sound notebook."""
    cells = _member(notebook, notebook.index("{"), "cells")
    return {
        number: _member(notebook, cell, "source")
        for number, (cell, _, _) in enumerate(_values(notebook, cells[0]), 1)
        if number in numbers
    }


def offset_in_source(notebook: str, source: tuple[int, int], offset: int, is_end: bool) -> int:
    """An offset in a cell as one in the notebook. Between two lines, an end goes with the first."""
    place = source[0]
    for literal in _LITERAL.finditer(notebook, *source):
        for character in _CHARACTER.finditer(notebook, literal.start() + 1, literal.end() - 1):
            place = character.end()
            if offset == is_end:
                return place if is_end else character.start()
            offset -= 1
    return place


def _values(text: str, opening: int) -> Iterator[tuple[int, int, Any]]:
    """The items of the array at `opening`, or the keys and values of the object, with spans."""
    decoder, end = json.JSONDecoder(), opening + 1
    while (gap := _BETWEEN_VALUES.match(text, end)) and text[gap.end()] not in "]}":
        value, end = decoder.raw_decode(text, gap.end())
        yield gap.end(), end, value


def _member(text: str, opening: int, name: str) -> tuple[int, int]:
    items = list(_values(text, opening))
    return {key[2]: value[:2] for key, value in zip(items[::2], items[1::2])}[name]


def _restyled(old: str, source: str, escapes: bool) -> str:
    """`source` in the form of `old`: one string, or a list of lines that is laid out alike."""

    def literal(text: str) -> str:
        written = json.dumps(text, ensure_ascii=escapes)
        return written.encode("utf-8", "backslashreplace").decode("utf-8")

    items = list(_values(old, 0)) if old.startswith("[") else []
    if not items:
        return literal(source)
    head, tail = old[: items[0][0]], old[items[-1][1] :]
    between = old[items[0][1] : items[1][0]] if len(items) > 1 else "," + head[1:]
    spellings = {line: old[start:end] for start, end, line in items}
    lines = (spellings.get(line) or literal(line) for line in _LINE.findall(source))
    return head + between.join(lines) + tail
