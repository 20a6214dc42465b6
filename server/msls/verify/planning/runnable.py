"""The text to run for a source.

A notebook's IPython syntax becomes Python on the same lines, mostly calls of `runner/magics.py`.
"""

from __future__ import annotations

import re

from msls.project.source import Source
from msls.text.cells import RUNS_ITS_BODY, SEPARATOR, escapes_in, first_code_line
from msls.text.lines import lines_of

_SHELL = "__ipython__"
_MAGIC = re.compile(r"(?s)%{0,2}(\w*)\s*(.*)")
_OPTIONS = re.compile(r"^(?:(?:-[nrplsTD]\s*[\w./]+|--?[a-z][-a-z]*)\s+)*")


def runnable_text(source: Source) -> str:
    if not source.cells:
        return source.text
    return "".join(_runnable_cell(cell.text) + SEPARATOR for cell in source.cells)


def _runnable_cell(text: str) -> str:
    lines = lines_of(text)
    first = first_code_line(lines)
    if first is None:
        return text
    if indent := lines[first][: -len(lines[first].lstrip())]:
        lines = [line.removeprefix(indent) for line in lines]
    if lines[first].startswith("%%"):
        name, rest = _parts(lines[first].strip())
        head, body = "".join(lines[:first]), lines[first + 1 :]
        if name not in RUNS_ITS_BODY:
            call = f"{_SHELL}.run_cell_magic({name!r}, {rest!r}, {''.join(body)!r})"
            return head + call + "".join(map(_line_end, lines[first:]))
        setup = _statement(rest) if name != "capture" else _capture(rest)
        return head + setup + _line_end(lines[first]) + _runnable_cell("".join(body))
    for start, end, column in list(escapes_in(lines)):
        before = lines[start][:column]
        command = re.sub(r"\\(?:\r\n?|\n)", " ", "".join(lines[start:end])[column:]).strip()
        ends = list(map(_line_end, lines[start:end]))
        lines[start:end] = [before + _python(command, bool(before.strip())) + ends[0], *ends[1:]]
    return "".join(lines)


def _python(command: str, is_assigned: bool) -> str:
    if command.startswith("!"):
        method = "getoutput" if is_assigned or command.startswith("!!") else "system"
        return f"{_SHELL}.{method}({command.lstrip('!')!r})"
    if re.fullmatch(r"\?.*|[%\w.*]+\?\??", command):
        return "None"
    name, rest = _parts(command)
    if name in RUNS_ITS_BODY:
        return _python(rest, is_assigned) if rest.startswith(("!", "%")) else _statement(rest)
    return f"{_SHELL}.run_line_magic({name!r}, {rest!r})"


def _parts(command: str) -> tuple[str, str]:
    match = _MAGIC.fullmatch(command)
    assert match
    return match[1], match[2]


def _statement(timed: str) -> str:
    """What a magic would time or profile is run once."""
    code = _OPTIONS.sub("", timed + " ").strip()
    return code if code and not code.startswith("#") else "None"


def _capture(options: str) -> str:
    names = [word for word in options.split() if word.isidentifier()]
    return f"{names[0]} = {_SHELL}.captured()" if names else "None"


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
