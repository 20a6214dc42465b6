"""Draws errors and warnings at random from real projects, for someone to judge.

    python scripts/scoring/sample_findings.py RESULTS FOLDER@RELEASE... --seed 1

Each project is checked for the release that it names. Its findings are kept in RESULTS, and a
project that is there is not checked again. No project or rule may fill the sample, and a finding
whose line was copied from another is drawn once. The closing table says how many findings each
drawn one stands for, so that the verdicts can be weighted by rule.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msls.text.ipynb import code_cells

# The most that one of each may have, as a share of the sample.
RULE_SHARE = 0.12
PROJECT_SHARE = 0.12
RULE_IN_PROJECT_SHARE = 0.02


class Project(NamedTuple):
    folder: Path
    release: str

    def __str__(self) -> str:
        return f"{self.folder.name}@{self.release}"


class Found(NamedTuple):
    project: Project
    finding: dict[str, Any]

    @property
    def kind(self) -> tuple[str, str]:
        return self.finding["code"], self.finding["severity"]


def findings_of(project: Project, results: Path) -> list[Found]:
    kept = results / f"{project}.json"
    if not kept.exists():
        options = ["--check", "--no-cache", "--jobs", "1", "--format", "json", "--language", "en"]
        done = subprocess.run(
            [sys.executable, "-m", "msls", *options, "--mindspore-version", project.release],
            cwd=project.folder,
            stdout=subprocess.PIPE,
        )
        if done.returncode not in (0, 1) or not done.stdout:
            sys.exit(f"{project} could not be checked")
        kept.write_bytes(done.stdout)
    findings = json.loads(kept.read_bytes())
    return [Found(project, each) for each in findings if each["severity"] != "information"]


def code_at(project: Project, place: dict[str, Any], around: int = 0) -> list[tuple[int, str]]:
    data = (project.folder / place["path"]).read_bytes()
    in_cell = place.get("cell")
    text = dict(code_cells(data))[in_cell] if in_cell else data.decode("utf-8", "replace")
    lines = enumerate(text.split("\n"), 1)
    return [(n, line.rstrip()) for n, line in lines if abs(n - place["line"]) <= around]


def draw(population: list[Found], size: int, seed: int) -> Iterator[Found]:
    taken: Counter[object] = Counter()
    for found in random.Random(seed).sample(population, len(population)):
        code = found.finding["code"]
        text = "".join(line.strip() for _, line in code_at(found.project, found.finding))
        limits: dict[object, float] = {
            "all": size,
            code: size * RULE_SHARE,
            found.project: size * PROJECT_SHARE,
            (code, found.project): size * RULE_IN_PROJECT_SHARE,
            (code, text): 1,
        }
        if all(taken[key] < limit for key, limit in limits.items()):
            taken.update(limits.keys())
            yield found


def where(place: dict[str, Any]) -> str:
    cell = f":cell {place['cell']}" if place.get("cell") else ""
    return f"{place['path']}{cell}:{place['line']}"


def show(number: int, found: Found, around: int) -> None:
    project, finding = found
    print(f"#{number} {project} {where(finding)}\n  {' '.join(found.kind)} {finding['message']}")
    for line_number, line in code_at(project, finding, around):
        if line:
            print(f"  {'>' if line_number == finding['line'] else ' '} {line[:160]}")
    for note in finding["related"]:
        print(f"  note {where(note)}: {note['message']}")
    for fix in finding["fixes"]:
        print(f"  {'safe' if fix['safe'] else 'unsafe'} fix: {fix['title']}")


def project_from(text: str) -> Project:
    folder, _, release = text.rpartition("@")
    if not folder or not Path(folder).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not FOLDER@RELEASE")
    return Project(Path(folder).resolve(), release)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("projects", nargs="+", type=project_from, metavar="FOLDER@RELEASE")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--around", type=int, default=2, help="lines of code on each side")
    options = parser.parse_args()
    projects = sorted(options.projects)
    if len(set(map(str, projects))) < len(projects):
        parser.error("two projects have the same name")
    options.results.mkdir(parents=True, exist_ok=True)
    population = [found for each in projects for found in findings_of(each, options.results)]
    sample = sorted(draw(population, options.size, options.seed), key=lambda found: found.kind)
    for number, found in enumerate(sample, 1):
        show(number, found, options.around)
    drawn = Counter(found.kind for found in sample)
    for kind, count in sorted(Counter(found.kind for found in population).items()):
        print(*kind, f"{drawn[kind]} of {count}")


if __name__ == "__main__":
    main()
