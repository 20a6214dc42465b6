"""Reads a MindSpore log: what its messages mean, and which lines of code it names."""

from __future__ import annotations

import re
from typing import NamedTuple

from msls.knowledge.logs import custom, graph, usage
from msls.knowledge.logs.explanation import Explanation

__all__ = ["Explanation", "LogFrame", "explain_log", "graph_frames", "python_frames"]

# Of a longer log, the beginning and the end are read.
_MAX_CHARACTERS = 400_000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_GRAPH_FRAME = re.compile(
    r"In file ((?:(?!In file )[^\r\n]){1,500}?):(\d{1,7})"
    r"(?:~(\d{1,7}))?(?:, (\d{1,5})~(\d{1,5}))?(?!\d)"
)
_PYTHON_FRAME = re.compile(r'File "([^"\r\n]{1,500})", line (\d{1,7})')


class LogFrame(NamedTuple):
    """Lines count from 1. Columns count from 0, and are None where the log gives none."""

    path: str
    line: int
    column: int | None
    end_line: int
    end_column: int | None


def _readable(log: str) -> str:
    half = _MAX_CHARACTERS // 2
    return _COLOUR.sub("", log if len(log) <= _MAX_CHARACTERS else f"{log[:half]}\n{log[-half:]}")


def explain_log(log: str) -> list[Explanation]:
    """Errors in the order in which they appear, then what is harmless. Empty if none is known."""
    text = " ".join(_readable(log).split())
    known = (*graph.EXPLANATIONS, *custom.EXPLANATIONS, *usage.EXPLANATIONS)
    matches = [(m.end(), each) for each in known if (m := re.search(each.pattern, text))]
    has_specific = any(not (each.generic or each.harmless) for _, each in matches)
    matches.sort(key=lambda match: (match[1].harmless, match[0]))
    return [each for _, each in matches if not (each.generic and has_specific)]


def graph_frames(log: str) -> list[LogFrame]:
    """The places that the graph compiler names, outermost first."""
    frames = []
    for path, line, end_line, column, end_column in _GRAPH_FRAME.findall(_readable(log)):
        columns = (int(column), int(end_column)) if column else (None, None)
        frames.append(LogFrame(path, int(line), columns[0], int(end_line or line), columns[1]))
    return frames


def python_frames(log: str) -> list[LogFrame]:
    """The places in Python's tracebacks, outermost first."""
    found = _PYTHON_FRAME.findall(_readable(log))
    return [LogFrame(path, int(line), None, int(line), None) for path, line in found]
