"""Runs a folder's scripts on real MindSpore, and records the outcomes in its truth.json.

    PYTHON_WITH_MINDSPORE scripts/scoring/record_cases.py FOLDER [PART_OF_NAME...]

What other releases did stays as it is.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from outcomes import import_mindspore, outcome_of
from truth import read_truth, write_truth

_SECONDS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=[""], metavar="PART_OF_NAME")
    options = parser.parse_args()
    folder, release = options.folder, import_mindspore()
    known = read_truth(folder) if (folder / "truth.json").exists() else {}
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py"))
    truth = {name: known.get(name, {}) for name in names}
    for name in names:
        if any(part in name for part in options.parts):
            truth[name][release] = outcome_of(folder / name, _SECONDS)
            print(f"{release} {name}: {truth[name][release]}", flush=True)
    write_truth(folder, truth)


if __name__ == "__main__":
    main()
