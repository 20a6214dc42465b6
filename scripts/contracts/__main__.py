"""Measures what MindSpore's callables refuse, and writes the tables of contracts.

    PYTHON_WITH_MINDSPORE scripts/contracts measure JOURNALS
    python scripts/contracts pack JOURNALS

`measure` resumes where it stopped. The journals quote MindSpore's messages: keep them outside the
repository. See docs/contracts.md.
"""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[2] / "server"))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["measure", "pack"])
    parser.add_argument("journals", type=Path)
    parser.add_argument("--common", action="store_true", help="only the much-used APIs")
    parser.add_argument("--only", nargs="+", default=[], metavar="API", help="such as nn.Dense")
    options = parser.parse_args()
    journals = options.journals.resolve()
    journals.mkdir(parents=True, exist_ok=True)
    if options.step == "pack":
        importlib.import_module("packing").pack(journals)
        return
    os.environ.update(GLOG_v="4", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    only = [f"mindspore.{name}" for name in options.only]
    importlib.import_module("measure").measure(journals, only, options.common)


if __name__ == "__main__":
    main()
