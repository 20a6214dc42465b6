"""Each rule's page is true on real MindSpore. tests/data/rule_examples.toml has the exceptions."""

import shutil
import sys

import pytest

from msls.rules import all_rules
from msls.rules.rule import EXAMPLE_IMPORTS
from real_mindspore import OK, RELEASES
from support import DATA, check_here, serious

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

EXCEPTIONS = tomllib.loads((DATA / "rule_examples.toml").read_text("utf-8"))
RULES = [rule for rule in all_rules().values() if rule.example("Bad")]

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.code)
each_release = pytest.mark.parametrize("release", RELEASES)


class Example:
    def __init__(self, rule, section, release, folder):
        self.script = folder / "example.py"
        self.script.write_text(f"{EXAMPLE_IMPORTS}\n{rule.example(section)}", "utf-8")
        for name in ("cycle.cpp", "cycle_module.cpp"):
            shutil.copy(DATA / "kernels" / name, folder)
        entry = EXCEPTIONS.get(rule.code, {})
        self.exception = {**entry.get("all", {}), **entry.get(release, {})}
        self._options = entry.get("options", [])
        self._rule = rule
        self._release = release

    def check(self, *options):
        return check_here(*self._options, *options, cwd=self.script.parent, release=self._release)

    def own_findings(self):
        return [finding for finding in self.check() if finding["code"] == self._rule.code]


def test_a_rule_that_watches_facts_has_both_examples():
    watching = [rule for rule in all_rules().values() if rule.checks]
    assert [r.code for r in watching if not (r.example("Bad") and r.example("Good"))] == []


def test_each_exception_is_explained():
    assert set(EXCEPTIONS) <= {rule.code for rule in RULES}
    for entry in EXCEPTIONS.values():
        for release in entry.keys() - {"options"}:
            assert release in (*RELEASES, "all")
            assert entry[release]["why"]
            assert set(entry[release]) <= {"bad", "good", "fix", "why"}


@each_rule
def test_the_bad_example_is_reported_on_some_release(rule, tmp_path):
    examples = [Example(rule, "Bad", release, tmp_path) for release in RELEASES]
    assert any(
        example.own_findings()
        if example.exception.get("bad") == "information"
        else serious(example.own_findings())
        for example in examples
    )


@each_rule
@each_release
def test_the_bad_example_fails_where_it_is_reported(rule, release, real_mindspore, tmp_path):
    example = Example(rule, "Bad", release, tmp_path)
    findings = example.own_findings()
    outcome = real_mindspore.run(example.script, release)
    is_reported, fails = bool(serious(findings)), outcome != OK
    expected = {
        None: (is_reported, is_reported),
        "runs": (True, False),
        "information": (False, False),
        "missed": (False, True),
    }[example.exception.get("bad")]
    assert (is_reported, fails) == expected, (outcome, findings)
    assert findings or example.exception.get("bad") != "information"


@each_rule
@each_release
def test_the_good_example_is_clean_and_runs(rule, release, real_mindspore, tmp_path):
    example = Example(rule, "Good", release, tmp_path)
    outcome = real_mindspore.run(example.script, release)
    if example.exception.get("good") == "fails":
        assert outcome != OK
    else:
        assert outcome == OK
        assert serious(example.check()) == []
        assert example.own_findings() == []


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES if "\n## Fix\n" in rule.page("en")], ids=lambda rule: rule.code
)
@each_release
def test_the_fix_repairs_the_bad_example(rule, release, real_mindspore, tmp_path):
    example = Example(rule, "Bad", release, tmp_path)
    before, reported = example.script.read_text("utf-8"), serious(example.own_findings())
    left = serious(example.check("--fix", "--unsafe-fixes"))
    after = example.script.read_text("utf-8")
    if not reported or example.exception.get("fix") == "none":
        assert not any(finding["fixes"] for finding in reported)
        assert after == before or not reported
        return
    assert after != before, reported
    outcome = real_mindspore.run(example.script, release)
    if example.exception.get("fix") == "fails":
        assert outcome != OK
    else:
        assert (outcome, left) == (OK, []), after
