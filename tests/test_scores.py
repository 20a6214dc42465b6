"""msls scores exactly what data/scores.json says. A change that does better updates that file."""

import json
import shutil
import subprocess
import sys

import pytest

from support import DATA, ROOT, check_here, serious

SCORES = json.loads((DATA / "scores.json").read_bytes())


def recorded(folder):
    truth = json.loads((DATA / folder / "truth.json").read_bytes())
    assert set(truth) == {p.relative_to(DATA / folder).as_posix() for p in scripts_in(folder)}
    return [(folder, release) for release in sorted(set().union(*truth.values()))]


def scripts_in(folder):
    return sorted((DATA / folder).rglob("*.py"))


def listed(names, release):
    return {name for name, releases in names.items() if release in releases}


@pytest.mark.parametrize(("folder", "release"), [*recorded("cases"), *recorded("field")])
def test_faults_caught_and_false_alarms(folder, release):
    scorer = [sys.executable, ROOT / "scripts/scoring/score_cases.py", DATA / folder]
    done = subprocess.run([*scorer, "--json", "--releases", release], capture_output=True)
    assert done.stdout, done.stderr.decode()
    score, held = json.loads(done.stdout)[release], SCORES[folder]

    alarms = {f"{name} {each[1]}" for name, its in score["false_alarms"].items() for each in its}
    assert alarms == listed(held["false alarms"], release)
    # The file lists whichever of the two is the shorter.
    side = "missed" if "missed" in held else "caught"
    assert set(score[side]) == listed(held[side], release)
    assert len(score["caught"] + score["missed"]) == held["faults"][release]
    assert len(score["raising_as_errors"]) == held["raising, as errors"][release]


@pytest.mark.parametrize("release", ["2.3.1", "2.7"])
def test_the_marked_lines_of_the_reports(release, tmp_path):
    shutil.copytree(DATA / "reports", tmp_path, dirs_exist_ok=True)
    marked = {
        f"{script.parent.name}/{script.name}:{number}"
        for script in scripts_in("reports")
        for number, line in enumerate(script.read_text("utf-8").splitlines(), 1)
        if "# fault" in line
    }
    found = {
        "{path}:{line}".format(**each)
        for each in serious(check_here(cwd=tmp_path, release=release))
    }
    assert marked - found == listed(SCORES["reports"]["without error or warning"], release)
