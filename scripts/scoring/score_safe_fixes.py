"""Applies the safe fixes to a folder's scripts, and runs the results on real MindSpore.

    python scripts/scoring/score_safe_fixes.py FOLDER PYTHON_WITH_MINDSPORE [--journal FILE]

FOLDER has cases or mutants, with their truth.json. A safe fix is wrong if a statement that it
changed, or that had its finding, still raises, or if the script ran before and now does not. That
gives exit status 1. A script that fails elsewhere is listed, as PyNative may raise late.
"""

from __future__ import annotations

import ast
import difflib
import sys
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from asking import nameless_copies, scorer_options
from rerunning import release_of, run_all
from score_cases import statement_lines, without_hints
from truth import OK, read_truth


def mended_lines(before: str, after: str, gone: Collection[int]) -> set[int]:
    """In `after`: the statements that changed, and those at the lines `gone` of `before`."""
    lines: set[int] = set()
    matcher = difflib.SequenceMatcher(None, before.splitlines(), after.splitlines(), False)
    for kind, first, last, new_first, new_last in matcher.get_opcodes():
        if kind == "equal":
            lines.update(line - first + new_first for line in gone if first < line <= last)
        else:
            lines.update(range(new_first + 1, new_last + 1))
    return statement_lines(ast.parse(after), lines)


def main() -> int:
    parser = scorer_options(__doc__)
    parser.add_argument("python", metavar="PYTHON_WITH_MINDSPORE")
    parser.add_argument("--journal", type=Path, help="keeps outcomes, to run each text only once")
    options = parser.parse_args()
    release = release_of(options.python)
    truth = {n: row[release] for n, row in read_truth(options.folder).items() if release in row}
    sources = without_hints({name: (options.folder / name).read_text("utf-8") for name in truth})
    with nameless_copies(sources) as copies:
        left = copies.check(options.msls, release, "--fix")
        fixed = {name: text for name, text in copies.texts().items() if text != sources[name]}
    with nameless_copies({name: sources[name] for name in fixed}) as copies:
        found = copies.check(options.msls, release)
    counts: Counter[str] = Counter()
    for name, (outcome, lines) in run_all(options.python, fixed, options.journal).items():
        remaining = {finding.message for finding in left[name]}
        gone = {finding.line for finding in found[name] if finding.message not in remaining}
        if outcome == OK:
            verdict = "runs"
        elif truth[name] == OK or mended_lines(sources[name], fixed[name], gone) & set(lines):
            verdict = "wrong"
        else:
            verdict = "elsewhere"
        counts[verdict] += 1
        if outcome != OK:
            print(f"{verdict:11} {release} {name}: {outcome[:140]}")
    print(
        f"{len(fixed)} of {len(sources)} scripts got safe fixes: {counts['runs']} run, "
        f"{counts['elsewhere']} fail elsewhere, {counts['wrong']} wrong"
    )
    return int(counts["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
