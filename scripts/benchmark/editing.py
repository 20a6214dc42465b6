"""Typing into a method, in a real server. Nothing is written to disk."""

from __future__ import annotations

import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import libcst
from measuring import Bench, network_near, row

from msls.lsp.diagnostics import DEBOUNCE_SECONDS

_TYPED = "probe{number} = ops.add(first, second) * {number}"


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def _versions(text: str, count: int) -> Iterator[str]:
    """Each statement is typed into the next `construct`. Most versions hold half of one."""
    headers = list(re.finditer(r"(?ms)^( *)def construct\(.*?:[ ]*\n", text))
    number = 0
    while True:
        header, line = headers[number % len(headers)], _TYPED.format(number=number)
        number += 1
        for length in range(1, len(line) + 1):
            yield f"{text[: header.end()]}{header[1]}    {line[:length]}\n{text[header.end() :]}"
            if not (count := count - 1):
                return


def _type(editor: Any, file: Path, version: str) -> None:
    editor.received.clear()
    editor.change(file, version)
    editor.diagnostics(file)


def latency(bench: Bench) -> Iterator[str]:
    for package, lines in (("mindcv", 1000), ("mindone", 5000)):
        project = bench.copy(package)
        file = network_near(lines, project)
        text, times, parses = file.read_text("utf-8"), [], []
        with bench.editor(project) as editor:
            editor.open(file, text)
            editor.diagnostics(file)
            for number, version in enumerate(_versions(text, 300)):
                times.append(_milliseconds(partial(_type, editor, file, version)))
                if number % 30 == 0:
                    editor.settle()
                    parses.append(_milliseconds(partial(libcst.parse_module, text)))
        worst = sorted(times)[len(times) * 95 // 100] - DEBOUNCE_SECONDS * 1000
        work = f"A keystroke in {file.name}, {len(text.splitlines())} lines, p95"
        yield row(work, worst, "bare libcst parse", statistics.median(parses), "ms", "< 1")


def memory(bench: Bench) -> Iterator[str]:
    project = bench.copy("mindcv")
    file = network_near(300, project)
    text, megabytes = file.read_text("utf-8"), []
    with bench.editor(project) as editor:
        editor.open(file, text)
        for version in _versions(text, 2000):
            _type(editor, file, version)
            pages = Path(f"/proc/{editor.process.pid}/statm").read_text().split()[1]
            megabytes.append(int(pages) / 256)
    yield row(
        "The server after 2,000 edits", megabytes[-1], "1,000", megabytes[999], "MB", "near 1"
    )
