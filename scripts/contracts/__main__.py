"""Measures what MindSpore's callables refuse, and writes the tables of contracts.

    PYTHON_WITH_MINDSPORE scripts/contracts measure JOURNALS
    python scripts/contracts pack JOURNALS
    PYTHON_WITH_MINDSPORE scripts/contracts recheck JOURNALS

`measure` resumes where it stopped. The journals quote MindSpore's messages: keep them outside the
repository. See docs/tables.md.
"""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[2] / "server"))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["measure", "pack", "recheck"])
    parser.add_argument("journals", type=Path)
    parser.add_argument("--common", action="store_true", help="only the much-used APIs")
    parser.add_argument(
        "--only", nargs="+", default=[], metavar="API", help="measure these anew, such as nn.Dense"
    )
    parser.add_argument("--seconds", type=float, help="of CPU time for each API")
    parser.add_argument(
        "--part", choices=["pynative", "compiled", "sequences"], help="measure only this"
    )
    parser.add_argument("--apis", type=int, default=40, help="recheck so many")
    parser.add_argument("--seed", type=int, default=1, help="chooses those to recheck")
    options = parser.parse_args()
    journals = options.journals.resolve()
    journals.mkdir(parents=True, exist_ok=True)
    if options.step == "pack":
        importlib.import_module("packing").pack(journals)
        return 0
    os.environ.update(GLOG_v="4", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # With more cores, MindSpore's idle threads would spin on them.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    only = [f"mindspore.{name}" for name in options.only]
    steps = importlib.import_module("measure")
    if options.step == "recheck":
        return int(steps.recheck(journals, only, options.apis, options.seed))
    if options.part in (None, "pynative"):
        steps.measure(journals, only, options.common, options.seconds)
    if options.part in (None, "compiled"):
        steps.measure_compiled(journals, only)
    if options.part in (None, "sequences") and not only:
        steps.measure_sequences(journals)
    return 0


if __name__ == "__main__":
    sys.exit(main())
