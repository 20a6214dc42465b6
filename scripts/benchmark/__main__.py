"""Measures msls beside its peers, and prints each target as a ratio within this one run.

    pip install --no-deps --no-compile --target CORPUS/mindcv mindcv==0.3.0
    pip install --no-deps --no-compile --target CORPUS/mindone mindone==0.5.0
    git -C CORPUS clone --depth 1 https://github.com/mindspore-courses/MindSpore-GAN
    git -C CORPUS clone --depth 1 https://github.com/mindspore-ai/docs
    git -C CORPUS clone --depth 1 https://github.com/mindspore-ai/models
    pip install ty basedpyright pyflakes
    python scripts/benchmark CORPUS PYTHON_WITH_MINDSPORE [PART...]

A part needs only the code and the peers that it measures. The peers are looked for on the PATH, and
see that Python. It also needs tqdm and PyYAML, which mindcv imports. The corpus is not changed.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import checking
import editing
import responding
import running
from bench import Bench
from corpus import GAN, MINDCV, NOTEBOOKS, OFFICIAL

PARTS: dict[str, Callable[[Bench], Iterator[str]]] = {
    "gan": partial(checking.cold, GAN, 5, with_peers=True),
    "notebooks": partial(checking.cold, NOTEBOOKS, 5),
    "official": partial(checking.cold, OFFICIAL, 5),
    "mindcv": partial(checking.cold, MINDCV, 4, with_peers=True),
    "gan-warm": partial(checking.warm, GAN),
    "mindcv-warm": partial(checking.warm, MINDCV),
    "script": checking.training_script,
    "loop": checking.long_loop,
    "file": checking.one_file,
    "scale": checking.large_package,
    "typing": editing.latency,
    "keystroke": partial(responding.keystrokes, False),
    "events": partial(responding.keystrokes, True),
    "start": responding.first_diagnostics,
    "memory": editing.memory,
    "shapes": running.shapes,
    "verify": running.repeated_check,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="the folder that holds the code, as above")
    parser.add_argument("python", type=Path, help="an interpreter with MindSpore")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--repeats", type=int, default=3, help="each time is the best of so many")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print("| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            places = (options.corpus.resolve(), options.python.absolute(), Path(scratch).resolve())
            for row in PARTS[name](Bench(*places, max(options.repeats, 1))):
                print(row, flush=True)


if __name__ == "__main__":
    main()
