"""Scores `msls --check` against what real MindSpore did with each case.

    python scripts/scoring/score_cases.py tests/data/cases [--only bprop/ graph/self_assign]
    python scripts/scoring/score_cases.py tests/data/cases --repair PYTHON_WITH_MINDSPORE

tests/data/README.md gives the format and the rules. Exit status 1 on a miss or a false alarm.
"""

from __future__ import annotations

import ast
import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from asking import Finding, nameless_copies, scorer_options
from rerunning import release_of, run_all
from truth import OK, Truth, read_truth, releases_in

_MARKER = re.compile(r"(?m)[ \t]*# fault[ \t]*$")
_TITLE = re.compile(r'\A""".*"""(?=\n)')
_ASSERTION = re.compile(r"(?m)^\s*assert\b")


class Score(NamedTuple):
    """`raising` are the caught faults that raise by themselves, and not at an `assert`."""

    caught: list[str]
    missed: list[str]
    false_alarms: dict[str, list[Finding]]
    raising: list[str]
    raising_as_errors: list[str]


def faults_on(release: str, truth: Truth) -> list[str]:
    """The scripts that fail there while their repairs run."""
    return [
        name
        for name, outcomes in truth.items()
        if outcomes.get(release, OK) != OK
        and truth.get(name.removesuffix(".py") + "_ok.py", {}).get(release) == OK
    ]


def fault_lines(source: str) -> set[int]:
    marked = {number for number, line in enumerate(source.splitlines(), 1) if _MARKER.search(line)}
    return statement_lines(ast.parse(source), marked)


def statement_lines(module: ast.Module, marked: set[int]) -> set[int]:
    """Every line of each marked statement; of a compound statement, its header."""
    lines = set(marked)
    for node in ast.walk(module):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            last = body[0].lineno - 1 if body else node.end_lineno or node.lineno
            if marked.intersection(span := range(node.lineno, last + 1)):
                lines.update(span)
    return lines


def without_hints(sources: Mapping[str, str]) -> dict[str, str]:
    return {name: _MARKER.sub("", _TITLE.sub("", source)) for name, source in sources.items()}


def score(sources: Mapping[str, str], truth: Truth, msls: str | None, release: str) -> Score:
    recorded = {name: source for name, source in sources.items() if release in truth[name]}
    with nameless_copies(without_hints(recorded)) as copies:
        found = copies.check(msls, release)
    result = Score([], [], {}, [], [])
    for name, findings in found.items():
        wrong = [each for each in findings if name.endswith("_ok.py") or each.severity == "error"]
        if wrong and truth[name][release] == OK:
            result.false_alarms[name] = wrong
    for name in faults_on(release, truth):
        lines = fault_lines(sources[name])
        severities = {each.severity for each in found[name] if each.line in lines}
        (result.caught if severities else result.missed).append(name)
        if severities and not truth[name][release].startswith("AssertionError"):
            result.raising.append(name)
            if "error" in severities:
                result.raising_as_errors.append(name)
    return result


def report(scores: Mapping[str, Score], truth: Truth) -> None:
    for release, each in scores.items():
        for name in each.missed:
            print(f"missed      {release} {name}: {truth[name][release][:100]}")
        for name, (first, *_) in each.false_alarms.items():
            print(f"false alarm {release} {name}:{first.line} {first.code} {first.message}")
    caught, missed, alarms, raising, errors = (
        sum(map(len, column)) for column in zip(*scores.values())
    )
    print(
        f"caught {caught}/{caught + missed}, false alarms {alarms}, "
        f"raising faults reported as errors {errors}/{raising}"
    )


def report_repairs(
    sources: Mapping[str, str], truth: Truth, msls: str | None, python: str, journal: Path | None
) -> None:
    """Applies every fix to every fault, then runs the result on real MindSpore."""
    release = release_of(python)
    faults = without_hints({name: sources[name] for name in faults_on(release, truth)})
    with nameless_copies(faults) as copies:
        copies.check(msls, release, "--fix", "--unsafe-fixes")
        fixed = {name: text for name, text in copies.texts().items() if text != faults[name]}
    outcomes = {name: run.outcome for name, run in run_all(python, fixed, journal).items()}
    for name, text in fixed.items():
        if len(_ASSERTION.findall(text)) < len(_ASSERTION.findall(faults[name])):
            outcomes[name] = "an assertion was removed"
    for name in faults:
        if (outcome := outcomes.get(name, "no fix")) != OK:
            print(f"unrepaired  {release} {name}: {outcome[:100]}")
    print(f"repaired {list(outcomes.values()).count(OK)}/{len(faults)}")


def main() -> int:
    parser = scorer_options(__doc__)
    parser.add_argument("--only", nargs="+", default=[""], metavar="PREFIX")
    parser.add_argument("--releases", nargs="+", metavar="RELEASE", help="default: all recorded")
    parser.add_argument("--repair", metavar="PYTHON", help="score the fixes instead")
    parser.add_argument("--journal", type=Path, help="keeps outcomes, to run each text only once")
    parser.add_argument("--json", action="store_true", help="print each release's score as data")
    options = parser.parse_args()
    prefixes = tuple(options.only)
    truth = {n: row for n, row in read_truth(options.folder).items() if n.startswith(prefixes)}
    if not truth:
        parser.error("no case matches")
    releases = options.releases or releases_in(truth)
    if not set(releases) <= set(releases_in(truth)):
        parser.error(f"the recorded releases are {', '.join(releases_in(truth))}")
    sources = {name: (options.folder / name).read_text("utf-8") for name in truth}
    if options.repair:
        report_repairs(sources, truth, options.msls, options.repair, options.journal)
        return 0
    scores = {release: score(sources, truth, options.msls, release) for release in releases}
    if options.json:
        print(json.dumps({release: each._asdict() for release, each in scores.items()}))
    else:
        report(scores, truth)
    return int(any(each.missed or each.false_alarms for each in scores.values()))


if __name__ == "__main__":
    sys.exit(main())
