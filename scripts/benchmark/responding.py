"""How soon a real server has all its answers: after a keystroke, and after its start."""

from __future__ import annotations

import itertools
import json
import math
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import libcst
from bare_parse import programs_in
from bench import Bench, row
from corpus import GAN, LARGE_WORKSPACE, MODEL, MODEL_PROJECT, NOTEBOOK, NOTEBOOKS, TRAINING_SCRIPT
from typist import CONSTRUCT, typed_into

_KEYSTROKES = 60
_EVENTS = 5000
# As a quick typist leaves.
_BETWEEN_KEYS_SECONDS = 0.15


class _Cost(NamedTuple):
    """In milliseconds. `cpu` is the server's."""

    elapsed: float
    cpu: float


def _cpu_milliseconds(editor: Any) -> float:
    threads = Path(f"/proc/{editor.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


def _cost(editor: Any, work: Callable[[], object]) -> _Cost:
    started, used = time.perf_counter(), _cpu_milliseconds(editor)
    work()
    return _Cost((time.perf_counter() - started) * 1000, _cpu_milliseconds(editor) - used)


def _parse_cost(file: Path) -> _Cost:
    programs = list(programs_in(file))
    started, used = time.perf_counter(), time.process_time()
    for program in programs:
        libcst.parse_module(program)
    return _Cost((time.perf_counter() - started) * 1000, (time.process_time() - used) * 1000)


def _p95(values: list[float]) -> float:
    return sorted(values)[math.ceil(len(values) * 0.95) - 1]


def _rows(work: str, ours: _Cost, against: str, theirs: _Cost, target: str) -> Iterator[str]:
    yield row(work, ours.elapsed, against, theirs.elapsed, "ms", target)
    yield row("The same, in the server's CPU time", ours.cpu, against, theirs.cpu, "ms")


def _open(editor: Any, file: Path) -> list[str]:
    """The URIs of the file or of its cells."""
    if file.suffix != ".ipynb":
        return [editor.open(file)]
    cells = (each for each in json.loads(file.read_bytes())["cells"] if each["cell_type"] == "code")
    return list(editor.open_notebook(file, ["".join(cell["source"]) for cell in cells]))


def _keystrokes(editor: Any, uris: list[str]) -> Iterator[tuple[str, str]]:
    """A statement is typed into each `construct` in turn, from the last to the first."""
    places = [(uri, n) for uri in uris for n in range(len(CONSTRUCT.findall(editor.text(uri))))]
    for number, (uri, place) in enumerate(itertools.cycle(reversed(places))):
        yield from ((uri, text) for text in typed_into(editor.text(uri), place, number))


def _answer(editor: Any, uri: str, text: str, events: bytes) -> None:
    """Hints and hovers are answered only once the whole file has its diagnostics."""
    editor.received.clear()
    editor.send_bytes(events)
    editor.change(uri, text)
    editor.diagnostics(uri)
    editor.hints(uri)
    editor.hover(uri, "Cell")


def _picture_events(editor: Any) -> bytes:
    """The message is built once, so that the client's own work is not timed."""
    changes = [{"uri": editor.uri(f"data/{n % 10}/{n}.jpg"), "type": 3} for n in range(_EVENTS)]
    method = "workspace/didChangeWatchedFiles"
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": {"changes": changes}}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def _typing(bench: Bench, root: Path, file: Path, with_events: bool) -> Iterator[str]:
    costs, parses = [], []
    with bench.editor(root, typingPause=4) as editor:
        uris = _open(editor, file)
        editor.hints(uris[0])
        _wait_for_rest(editor)
        events = _picture_events(editor) if with_events else b""
        for number, (uri, text) in zip(
            range(_KEYSTROKES * bench.repeats), _keystrokes(editor, uris)
        ):
            costs.append(_cost(editor, partial(_answer, editor, uri, text, events)))
            time.sleep(_BETWEEN_KEYS_SECONDS)
            if number % 10 == 0:
                parses.append(_parse_cost(file))
        rest = _cost(editor, partial(_wait_for_rest, editor))
    ours = _Cost(*(_p95(list(each)) for each in zip(*costs)))
    parse = _Cost(*map(statistics.median, zip(*parses)))
    after = f", just after {_EVENTS:,} file events" if with_events else ""
    work = f"A keystroke in {file.name} to diagnostics, hints and hover{after}, p95"
    yield from _rows(work, ours, "bare libcst parse", parse, "≤ 4")
    if not with_events:
        work = "What is left when the typing stops, such as other scripts' runs, in CPU time"
        yield row(work, rest.cpu, "bare libcst parse", parse.cpu, "ms")


def _wait_for_rest(editor: Any) -> None:
    while _cost(editor, partial(time.sleep, 1)).cpu > 30:
        pass


def keystrokes(with_events: bool, bench: Bench) -> Iterator[str]:
    for sample, name in ((MODEL_PROJECT, MODEL), (GAN, TRAINING_SCRIPT), (NOTEBOOKS, NOTEBOOK)):
        root = bench.copy(sample)
        yield from _typing(bench, root, root / name, with_events)


def first_diagnostics(bench: Bench) -> Iterator[str]:
    """From starting the server, with an empty cache. Nothing is written into the corpus."""
    project = bench.corpus / MODEL_PROJECT.folder
    roots = (bench.corpus / LARGE_WORKSPACE.folder, bench.copy(MODEL_PROJECT))
    files = (project / MODEL, roots[1] / MODEL)
    costs: list[list[_Cost]] = [[], []]
    for _ in range(bench.repeats * 3):
        for root, file, each in zip(roots, files, costs):
            bench.empty_cache()
            started = time.perf_counter()
            with bench.editor(root) as editor:
                editor.diagnostics(editor.open(file))
                elapsed = (time.perf_counter() - started) * 1000
                each.append(_Cost(elapsed, _cpu_milliseconds(editor)))
    large, alone = (_Cost(*(_p95(list(unit)) for unit in zip(*each))) for each in costs)
    work = f"First diagnostics of {files[0].name} in {LARGE_WORKSPACE.title}, p95"
    yield from _rows(work, large, "its project alone", alone, "≤ 2")
