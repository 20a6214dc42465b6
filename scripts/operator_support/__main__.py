"""Measures which operators lack a CPU kernel or a gradient, and which calls do not compile.

    PYTHON_WITH_MINDSPORE scripts/operator_support measure JOURNALS [--suspects]
    python scripts/operator_support pack JOURNALS
    PYTHON_WITH_MINDSPORE scripts/operator_support recheck JOURNALS

`measure` resumes where it stopped. The journals quote MindSpore's messages: keep them outside the
repository. See docs/tables.md.
"""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from pathlib import Path

_SCRIPTS = Path(__file__).resolve().parents[1]
sys.path[1:1] = [str(_SCRIPTS / "contracts"), str(_SCRIPTS.with_name("server"))]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["measure", "pack", "recheck"])
    parser.add_argument("journals", type=Path)
    parser.add_argument(
        "--suspects", action="store_true", help="only what another journal has a refusal of"
    )
    parser.add_argument("--apis", type=int, default=20, help="recheck so many")
    parser.add_argument("--seed", type=int, default=1, help="chooses those to recheck")
    options = parser.parse_args()
    journals = options.journals.resolve()
    journals.mkdir(parents=True, exist_ok=True)
    if options.step == "pack":
        importlib.import_module("table").pack(journals)
        return 0
    os.environ.update(GLOG_v="4", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    running = importlib.import_module("running")
    if options.step == "recheck":
        return int(running.recheck(journals, options.apis, options.seed))
    running.measure(journals, options.suspects)
    return 0


if __name__ == "__main__":
    sys.exit(main())
