"""Scores `msls --check` on originals and their mutants, against what real MindSpore did.

    python scripts/scoring/score_mutants.py FOLDER

FOLDER comes from mutate_examples.py or mutate_programs.py. A mutant that raises is caught by an
error or a warning that its original does not get. An error on a line that ran is a false alarm,
and gives exit status 1.
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from pathlib import Path

from asking import Finding, nameless_copies, scorer_options
from truth import OK, read_truth, releases_in

# Out of time or memory, or a slip that is nonsense in any Python, such as indexing an int.
_NOT_COUNTED = re.compile(
    "^timeout|^crash: SIGKILL|object is not subscriptable|has no attribute 'asnumpy'"
    "|indices must be integers"
)


def errors_on_lines_run(findings: list[Finding], lines_file: Path) -> list[Finding]:
    """An example has no such file, as all of it runs."""
    lines = json.loads(lines_file.read_bytes()) if lines_file.exists() else None
    errors = (each for each in findings if each.severity == "error")
    return [each for each in errors if lines is None or each.line in lines]


def main() -> int:
    parser = scorer_options(__doc__)
    parser.add_argument("--quiet", action="store_true", help="don't list the misses")
    options = parser.parse_args()
    truth = read_truth(options.folder)
    (release,) = releases_in(truth)
    sources = {name: (options.folder / name).read_text("utf-8") for name in truth}
    with nameless_copies(sources) as copies:
        found = copies.check(options.msls, release)
    faults: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    valid = alarms = 0
    for name, outcomes in truth.items():
        original, _, slip = name.removesuffix(".py").rpartition("__")
        if outcomes[release] == OK:
            valid += 1
            if errors := errors_on_lines_run(found[name], options.folder / f"{original}.lines"):
                alarms += 1
                print(f"false alarm {name}:{errors[0].line} {errors[0].message}")
        elif not _NOT_COUNTED.search(outcomes[release]):
            kind = slip.partition("_")[2]
            faults[kind] += 1
            before = {(each.code, each.line) for each in found[f"{original}__ok.py"]}
            if {(each.code, each.line) for each in found[name]} - before:
                caught[kind] += 1
            elif not options.quiet:
                print(f"missed      {name}: {outcomes[release][:140]}")
    print(", ".join(f"{kind} {caught[kind]}/{count}" for kind, count in faults.most_common()))
    hit, total = sum(caught.values()), sum(faults.values())
    print(f"caught {hit}/{total}; false alarms {alarms} in {valid} that run")
    return int(alarms > 0)


if __name__ == "__main__":
    sys.exit(main())
