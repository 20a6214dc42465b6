"""Measures msls beside its peers, and prints each target as a ratio within this one run.

    pip install --no-deps --no-compile --target /tmp/corpus mindcv==0.3.0 mindone==0.5.0
    pip install ty basedpyright pyflakes
    python scripts/benchmark /tmp/corpus PYTHON_WITH_MINDSPORE [PART...]

The peers are looked for on the PATH, and see that Python. It also needs tqdm and PyYAML, which
mindcv imports. All parts take about ten minutes on two cores. The corpus is not changed.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

import checking
import editing
import running
from bench import Bench

PARTS = {
    "check": checking.whole_package,
    "file": checking.one_file,
    "scale": checking.large_package,
    "typing": editing.latency,
    "memory": editing.memory,
    "shapes": running.shapes,
    "verify": running.repeated_check,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="the folder that holds mindcv and mindone")
    parser.add_argument("python", type=Path, help="an interpreter with MindSpore")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--repeats", type=int, default=3, help="each time is the best of so many")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not (options.corpus / "mindcv").is_dir():
        parser.error(f"{options.corpus} does not hold mindcv")
    print("| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            places = (options.corpus.resolve(), options.python.absolute(), Path(scratch).resolve())
            for row in PARTS[name](Bench(*places, max(options.repeats, 1))):
                print(row, flush=True)


if __name__ == "__main__":
    main()
