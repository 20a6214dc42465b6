"""Scores `msls --explain -` on the logs that record_logs.py kept.

    python scripts/scoring/score_logs.py LOGS [--without-files] [--show right wrong]
    python scripts/scoring/score_logs.py LOGS --crossed SEED

The judge knows the fault, which msls does not, and reads only the words of the first explanation.

The cause is right if the words name the fault. For the field set, they must match each pattern
of its `causes.json`, which was model-labelled from the repairs. For a mutant, they must name what
the slip changed: its dtype, type or string, or else a shape or a value. Any other explanation is
wrong, also one that is merely vague. So is one from a finding that the repaired script has too.
A case with no label is judged only by that last test, and only if it is explained from its code.

The line is right if the first place is on a statement marked `# fault`. For a mutant it is the
statement that was changed, or the one that raises when PyNative is made to wait for its kernels.

With `--crossed`, each traceback ends in the message of another log. The script's own fault is then
not the cause, so each explanation from the code is counted as wrong.
"""

from __future__ import annotations

import ast
import contextlib
import io
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from asking import SERVER, scorer_options
from score_cases import fault_lines, statement_lines, without_hints

_MESSAGE = re.compile(rb"(?m)^\w+Error:")
_SHAPE = r"shape|\bax[ie]s\b|size|rank|\bdims?\b|dimension|channel|feature|broadcast|element|length"
_VALUE = r"value|range|at least|at most|greater|less than|divi|multiple|index|\d"
_ARGUMENTS = r"argument|lacks|missing|needs|takes"
_TYPE = r"\btype|\bint\b|integer|float|bool|tuple|list|string|Tensor|NumPy|None|number|sequence"


class Fault(NamedTuple):
    """`patterns` is None if there is no label. `repaired` is the script without the fault."""

    patterns: list[str] | None
    lines: set[int]
    repaired: str


def patterns_of_slip(kind: str, before: str, after: str) -> list[str]:
    def new(pattern: str) -> list[str]:
        return list(Counter(re.findall(pattern, after)) - Counter(re.findall(pattern, before)))

    if kind == "dtype":
        return ["|".join(new(r"(?:u?int|float)\d+|bool"))]
    if kind == "string":
        return ["|".join(map(re.escape, new(r"['\"](\w+)['\"]")))]
    if kind == "value" and new(r"\.asnumpy\(\)"):
        return [r"NumPy|ndarray|asnumpy|(?:must be|not) (?:an? )?Tensor"]
    by_kind = {
        "value": f"{_SHAPE}|\\bdtype|scalar|ind[ei]|tuple|\\bint\\b",
        "number": f"{_SHAPE}|{_VALUE}",
        "length": f"{_SHAPE}|entr|item|{_VALUE}",
        "form": f"{_TYPE}|{_SHAPE}",
        "flag": rf"bool|\bint\b|True|False|{_SHAPE}",
        "drop": f"{_ARGUMENTS}|{_SHAPE}|dtype|float|int|column",
        "swap": f"{_TYPE}|{_SHAPE}|{_VALUE}|swap|order",
    }
    return [by_kind[kind]]


def fault_of(record: dict[str, Any]) -> Fault:
    script = Path(record["script"])
    source = script.read_text("utf-8")
    if slip := re.fullmatch(r"(.*)__\d+_([a-z]+)", script.stem):
        original = script.with_name(f"{slip[1]}__ok.py").read_text("utf-8")
        pairs = enumerate(zip(original.splitlines(), source.splitlines()), 1)
        changed = next(number for number, (one, other) in pairs if one != other)
        lines = statement_lines(ast.parse(source), {changed, *record["traceback"][-1:]})
        return Fault(patterns_of_slip(slip[2], original, source), lines, original)
    labels = script.parents[1] / "causes.json"
    name = f"{script.parent.name}/{script.name}"
    patterns = json.loads(labels.read_bytes()).get(name) if labels.exists() else None
    repaired = script.with_name(f"{script.stem}_ok.py").read_text("utf-8")
    return Fault(patterns, fault_lines(source), without_hints({name: repaired})[name])


def run_msls(command: str | None, folder: Path, log: bytes, *arguments: str) -> Any:
    """That of this checkout runs in this process, which is many times quicker."""
    arguments += ("--no-cache", "--format", "json", "--language", "en")
    if command:
        words = [*shlex.split(command), *arguments]
        return json.loads(subprocess.run(words, cwd=folder, input=log, capture_output=True).stdout)
    from msls.cli.main import main

    before, sys.stdin = os.getcwd(), io.TextIOWrapper(io.BytesIO(log))
    os.chdir(folder)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        main(arguments)
    os.chdir(before)
    return json.loads(output.getvalue())


def survives_repair(told: dict[str, Any], fault: Fault, msls: str | None, release: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "model.py").write_text(fault.repaired, "utf-8")
        options = ("--mindspore-version", release, "--device-target", "CPU", "--jobs", "1")
        found = run_msls(msls, Path(scratch), b"", "--check", *options, "model.py")
    return any(each["message"].lower() in told["meaning"].lower() for each in found)


def verdict_on(told: dict[str, Any] | None, fault: Fault, msls: str | None, release: str) -> str:
    if told is None or "does not say" in told["meaning"]:
        return "unknown"
    is_from_code = told.get("basis") == "code"
    if is_from_code and survives_repair(told, fault, msls, release):
        return "wrong"
    if fault.patterns is None:
        return "right" if is_from_code else "unjudged"
    # A repair that follows from the message alone is a stock phrase, and names nothing.
    words = " ".join([told["meaning"], told["repair"] if is_from_code else ""])
    return "right" if all(re.search(p, words, re.IGNORECASE) for p in fault.patterns) else "wrong"


def explained(msls: str | None, folder: Path, log: bytes, release: str) -> Any:
    return run_msls(msls, folder, log, "--explain", "-", "--mindspore-version", release)


def score_crossed(records: dict[Path, Any], seed: int, msls: str | None) -> None:
    logs = {folder: (folder / "log.txt").read_bytes() for folder in records}
    starts = {folder: m.start() for folder, log in logs.items() if (m := _MESSAGE.search(log))}
    choices, blamed = random.Random(seed), 0
    for folder, start in starts.items():
        other = choices.choice([each for each in starts if each != folder])
        log = logs[folder][:start] + logs[other][starts[other] :]
        for told in explained(msls, folder, log, records[folder]["release"])["explanations"][:1]:
            if told["basis"] == "code":
                blamed += 1
                print(f"{folder.name}\n    {told['error'][:160]}\n    {told['meaning']}")
    print(f"{len(starts)} crossed logs: the script's own fault is blamed in {blamed}")


def main() -> int:
    parser = scorer_options(__doc__)
    parser.add_argument("--without-files", action="store_true", help="give msls only the log")
    parser.add_argument("--crossed", type=int, metavar="SEED", help="give it wrong messages")
    parser.add_argument("--only", default="", metavar="PATTERN")
    parser.add_argument("--show", nargs="*", default=["wrong", "unknown", "unjudged", "line"])
    options = parser.parse_args()
    sys.path.insert(0, str(SERVER))
    kept = sorted(options.folder.resolve().glob("*/record.json"))
    records = {
        path.parent: record
        for path in kept
        if (record := json.loads(path.read_bytes()))["outcome"] != "ok"
        if re.search(options.only, path.parent.name)
    }
    if options.crossed is not None:
        score_crossed(records, options.crossed, options.msls)
        return 0
    counts: Counter[str] = Counter()
    for folder, record in records.items():
        fault, release, name = fault_of(record), record["release"], folder.name
        log = (folder / "log.txt").read_bytes()
        with tempfile.TemporaryDirectory() as empty:
            where_run = Path(empty) if options.without_files else folder
            answer = explained(options.msls, where_run, log, release)
        told = next(iter(answer["explanations"]), None)
        line = next((place["line"] for place in answer["places"]), None)
        verdict = verdict_on(told, fault, options.msls, release)
        is_placed = line in fault.lines
        counts.update(["logs", verdict, *["line"] * is_placed])
        counts["both"] += verdict == "right" and is_placed
        counts["from code"] += bool(told and told.get("basis") == "code")
        if verdict in options.show or ("line" in options.show and not is_placed):
            where = "" if is_placed else f" (line {line}, not {sorted(fault.lines)})"
            said = f"{told['code']} {told.get('basis', '')}: {told['meaning']}" if told else ""
            print(f"{verdict} {name}{where}\n    {record['outcome'][:160]}\n    {said}")
    print(
        "{logs} logs: right cause and line {both}; right cause {right}, wrong {wrong}, unknown "
        "{unknown}, unjudged {unjudged}; right line {line}; from code {from code}".format_map(
            counts
        )
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
