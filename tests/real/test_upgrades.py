"""Each rewrite is proved: the old code on 2.0 and its rewrite on 2.10 give equal outputs.

The code is in tests/data/upgrades: `--fix` mends what is in `safe`, and `--unsafe-fixes` the rest.
"""

import ast
import json
import shutil

import pytest

from msls.knowledge import upgrades
from real_mindspore import OK
from support import DATA, check_here, serious

SOURCES = DATA / "upgrades"
CASES = [
    (script.relative_to(SOURCES).as_posix(), node.name)
    for script in sorted(SOURCES.glob("*/*.py"))
    for node in ast.parse(script.read_text("utf-8")).body
    if getattr(node, "name", "").startswith("old_")
]
# It runs on 2.10 as it is, with its options dropped.
ONLY_COMPILED_OTHERWISE = "unsafe/jit_options.py"


def copied(folder):
    return shutil.copytree(SOURCES, folder, ignore=shutil.ignore_patterns("record.py"))


def recorded(real_mindspore, folder, release):
    for name in ("record.py", "samples.py"):
        shutil.copy(SOURCES / name, folder)
    assert real_mindspore.run(folder / "record.py", release) == OK
    return json.loads((folder / "outcomes.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def outcomes(real_mindspore, tmp_path_factory):
    """Of the old code on 2.0, and of the old code and its rewrite on 2.10."""
    folder = tmp_path_factory.mktemp("upgrades")
    copied(folder / "old")
    before = recorded(real_mindspore, folder, "2.0")
    new = copied(folder / "new")
    left = check_here("--upgrade-from", "2.0", "--fix", "safe", cwd=new)
    # What is left there is to be looked at: an option that `jit` drops.
    assert {finding["code"] for finding in serious(left)} == {"MS736"}, left
    assert check_here("--upgrade-from", "2.0", "--fix", "--unsafe-fixes", "unsafe", cwd=new) == []
    return before, recorded(real_mindspore, folder, "2.10")


def result(outcomes, script, name):
    """A text is an error."""
    of_script = outcomes[script]
    return of_script if isinstance(of_script, str) else of_script[name]


def approximately(value):
    if isinstance(value, list):
        return [approximately(item) for item in value]
    tolerance = 1e-3 if value["dtype"] == "float16" else 1e-5
    return {**value, "values": pytest.approx(value["values"], rel=tolerance, abs=tolerance)}


@pytest.mark.parametrize(("script", "name"), CASES)
def test_the_rewrite_gives_what_the_old_code_gave(script, name, outcomes):
    before, after = outcomes
    expected = result(before, f"old/{script}", name)
    assert not isinstance(expected, str), expected
    assert result(after, f"new/{script}", name) == approximately(expected)
    if script != ONLY_COMPILED_OTHERWISE:
        assert result(after, f"old/{script}", name) != approximately(expected)


def test_each_renamed_name_and_keyword_has_a_proof():
    nodes = [
        node
        for script in SOURCES.glob("safe/*.py")
        for node in ast.walk(ast.parse(script.read_text("utf-8")))
    ]
    names = {getattr(node, field, None) for node in nodes for field in ("attr", "name")}
    assert {old.rpartition(".")[2] for old in upgrades.SAME_UNDER_NEW_NAME} <= names
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    given = {(getattr(c.func, "attr", ""), each.arg) for c in calls for each in c.keywords}
    called = {getattr(call.func, "attr", "") for call in calls}
    assert {api.rpartition(".")[2] for api in upgrades.SAME_WITH_OLD_DEFAULT} <= called
    listed = upgrades.NEW_KEYWORDS.items()
    assert {(api.rpartition(".")[2], old) for api, olds in listed for old in olds} <= given
