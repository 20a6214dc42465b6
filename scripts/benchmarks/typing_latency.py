"""How long a keystroke takes to become diagnostics, and whether the server's memory levels off.

    python scripts/benchmarks/typing_latency.py FILE [--keystrokes N]

It types into a statement at the start of FILE's first `construct`, in a real server over stdio, and
writes nothing to disk. The yardstick is one libcst parse of the whole file, timed in the same run.
"""

from __future__ import annotations

import argparse
import importlib
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import libcst

ROOT = Path(__file__).resolve().parents[2]
_TYPED = "probe = ops.add(first, second) * {number}"


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def _resident_megabytes(pid: int) -> str:
    status = Path(f"/proc/{pid}/status")
    found = re.search(r"VmRSS:\s*(\d+)", status.read_text()) if status.exists() else None
    return str(int(found[1]) // 1024) if found else "?"


def _versions(text: str, count: int) -> list[str]:
    """Most of them hold a half-typed statement, as in real typing."""
    header = re.search(r"(?ms)^( *)def construct\(.*?:[ ]*\n", text)
    if header is None:
        sys.exit("the file has no `construct` to type into")
    head, tail = f"{text[: header.end()]}{header[1]}    ", "\n" + text[header.end() :]
    lines = (_TYPED.format(number=n).replace("probe", f"probe{n}") for n in range(count))
    typed = [line[:length] for line in lines for length in range(1, len(line) + 1)]
    return [head + line + tail for line in typed[:count]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=lambda name: Path(name).resolve())
    parser.add_argument("--keystrokes", type=int, default=200)
    options = parser.parse_args()
    file, text = options.file, options.file.read_text("utf-8")
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    sys.path.insert(0, str(ROOT / "tests"))
    start_editor = importlib.import_module("lsp.client").Editor
    with tempfile.TemporaryDirectory() as cache:
        variables = {"PYTHONPATH": str(ROOT / "server"), "MSLS_CACHE_DIR": cache}
        started = time.perf_counter()
        with start_editor(root, env=variables) as editor:
            editor.open(file, text)
            editor.diagnostics(file)
            first = time.perf_counter() - started

            def keystroke(version: str) -> None:
                editor.change(file, version)
                editor.diagnostics(file)

            times, parses, memory = [], [], []
            for number, version in enumerate(_versions(text, options.keystrokes), 1):
                editor.received.clear()
                times.append(_milliseconds(partial(keystroke, version)))
                if number % max(options.keystrokes // 10, 1) == 0:
                    parses.append(_milliseconds(partial(libcst.parse_module, text)))
                    memory.append(_resident_megabytes(editor.process.pid))
    median, parse = statistics.median(times), statistics.median(parses)
    worst = sorted(times)[len(times) * 95 // 100]
    print(f"{file.name}, {text.count(chr(10))} lines, {len(times)} keystrokes")
    print(f"start to first diagnostics, empty cache: {first:.2f} s")
    print(f"keystroke to diagnostics: median {median:.0f} ms, 95th percentile {worst:.0f} ms")
    print(f"one libcst parse: {parse:.0f} ms; a keystroke takes {median / parse:.2f} of that")
    print(f"resident MB after each tenth: {' '.join(memory)}")


if __name__ == "__main__":
    main()
