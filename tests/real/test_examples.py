"""The scripts of examples/ are reported on any release, really fail, and run once fixed."""

import shutil

import pytest

from real_mindspore import OK, RELEASES
from support import ROOT, check_here, serious

EXAMPLES = {
    "custom_gradient.py": "MS101",
    "dynamic_batch.py": "MS404",
    "graph_state.py": "MS301",
    "list_attribute.py": "MS209",
}


@pytest.mark.parametrize("release", [None, "2.0", "2.3.1", "2.7", "2.10"])
def test_each_example_has_its_error(release):
    findings = serious(check_here(cwd=ROOT / "examples", release=release))
    assert [(each["path"], each["code"], each["severity"]) for each in findings] == [
        (name, code, "error") for name, code in EXAMPLES.items()
    ]


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("release", RELEASES)
def test_it_fails_and_runs_once_fixed(name, release, real_mindspore, tmp_path):
    shutil.copy(ROOT / "examples" / name, tmp_path)
    assert real_mindspore.run(tmp_path / name, release) != OK
    assert serious(check_here("--fix", "--unsafe-fixes", cwd=tmp_path, release=release)) == []
    assert real_mindspore.run(tmp_path / name, release) == OK
