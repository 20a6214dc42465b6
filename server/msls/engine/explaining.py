"""Explains a pasted log: its meaning, the user's own line, the repair and the rule."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path, PurePath, PureWindowsPath
from typing import NamedTuple

from msls.knowledge.logs import Explanation, LogFrame, explain_log, graph_frames, python_frames
from msls.project.discovery import normalised
from msls.project.files import Files
from msls.text.language import Text

UNKNOWN_LOG = Text("msls does not know this log.", "msls 无法识别这段日志。")
MEANING = Text("Meaning", "含义")
YOUR_LINE = Text("Your line", "你的代码行")
REPAIR = Text("Repair", "修复")
RULE = Text("Rule", "规则")

_LIBRARY = re.compile(
    r"[/\\](?:site-packages|dist-packages|lib[/\\]python3[.\d]*)[/\\]|^<|(?:^|[/\\])mindspore[/\\](?:nn|ops|common|train|graph|_extends)[/\\]"
)
_CANDIDATES = re.compile(r"Corresponding (forward node|code) candidate")
_MAX_PLACES = 5


class Place(NamedTuple):
    """`path` and `text` are given if the file is at hand; `named` is how the log spells it."""

    named: str
    line: int
    path: Path | None
    text: str | None


class ExplainedLog(NamedTuple):
    explanations: list[Explanation]
    places: list[Place]


def explain(log: str, files: Files, folders: Sequence[Path]) -> ExplainedLog:
    """`folders` say where to look for the files that the log names."""
    return ExplainedLog(
        explain_log(log), [_place(frame, files, folders) for frame in _own_frames(log)]
    )


def _own(frames: list[LogFrame]) -> list[LogFrame]:
    unique = {(f.path, f.line): f for f in reversed(frames) if not _LIBRARY.search(f.path)}
    return list(unique.values())[::-1]


def _own_frames(log: str) -> list[LogFrame]:
    """The compiler's frames are nearer the fault than Python's, which end at the outer call."""
    heading = _CANDIDATES.search(log)
    if heading and (candidates := _own(graph_frames(log[heading.end() :]))):
        return candidates[: 1 if heading[1] == "forward node" else _MAX_PLACES]
    return (_own(graph_frames(log)) or _own(python_frames(log)))[-1:]


def _place(frame: LogFrame, files: Files, folders: Sequence[Path]) -> Place:
    """A log often comes from another machine, so ever shorter tails of its path are tried."""
    parts = PureWindowsPath(frame.path).parts if "\\" in frame.path else PurePath(frame.path).parts
    for start, folder in product(range(len(parts)), folders) if "\0" not in frame.path else ():
        path = normalised(folder.joinpath(*parts[start:]))
        source = files.source(path) if path.suffix == ".py" else None
        if source is not None and 0 < frame.line <= len(source.lines.starts):
            return Place(frame.path, frame.line, path, source.lines.line(frame.line - 1).strip())
    return Place(frame.path, frame.line, None, None)
