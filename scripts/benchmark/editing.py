"""Typing into a method, in a real server. Nothing is written to disk."""

from __future__ import annotations

import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import libcst
from bench import Bench, network_near, row
from corpus import MINDCV, MINDONE
from typist import CONSTRUCT, typed_into

from msls.lsp.diagnostics import DEBOUNCE_SECONDS


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def _versions(text: str, count: int) -> Iterator[str]:
    """Statements are typed into ten `construct` methods in turn, from the last to the first."""

    def endless(text: str) -> Iterator[str]:
        for number in itertools.count():
            method = (len(CONSTRUCT.findall(text)) - 1) * (9 - number % 10) // 9
            for version in typed_into(text, method, number):
                yield (text := version)

    return itertools.islice(endless(text), count)


def _type(editor: Any, file: Path, version: str) -> None:
    editor.received.clear()
    editor.change(file, version)
    editor.diagnostics(file)


def latency(bench: Bench) -> Iterator[str]:
    for sample, lines in ((MINDCV, 1000), (MINDONE, 5000)):
        project = bench.copy(sample)
        file = network_near(lines, project)
        text, times, parses = file.read_text("utf-8"), [], []
        with bench.editor(project) as editor:
            editor.open(file, text)
            editor.diagnostics(file)
            for number, version in enumerate(_versions(text, 360)):
                times.append(_milliseconds(partial(_type, editor, file, version)))
                if number % 30 == 0:
                    editor.settle()
                    parses.append(_milliseconds(partial(libcst.parse_module, text)))
        worst = sorted(times)[len(times) * 95 // 100] - DEBOUNCE_SECONDS * 1000
        work = f"A keystroke in {file.name}, {len(text.splitlines())} lines, p95"
        yield row(work, worst, "bare libcst parse", statistics.median(parses), "ms", "< 1")


def memory(bench: Bench) -> Iterator[str]:
    project = bench.copy(MINDCV)
    file = network_near(300, project)
    text, megabytes = file.read_text("utf-8"), []
    with bench.editor(project) as editor:
        editor.open(file, text)
        for version in _versions(text, 2000):
            _type(editor, file, version)
            pages = Path(f"/proc/{editor.process.pid}/statm").read_text().split()[1]
            megabytes.append(int(pages) / 256)
    late, early = max(megabytes[1000:]), max(megabytes[:1000])
    yield row(
        "The server's peak in edits 1,001 to 2,000", late, "1 to 1,000", early, "MB", "near 1"
    )
