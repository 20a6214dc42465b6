"""A seeded sample of the operators that the table says are flawed is run again."""

import os
import subprocess

import pytest

from real_mindspore import RELEASES
from support import ROOT, environment_python

SEED = os.environ.get("MSLS_TEST_SEED", "0")


@pytest.mark.parametrize("release", RELEASES)
def test_mindspore_has_the_flaws_of_the_table(release, tmp_path):
    python = environment_python(f"mindspore-{release}")
    command = [python, ROOT / "scripts/operator_support", "recheck", tmp_path, "--seed", SEED]
    done = subprocess.run([*command, "--apis", "12"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0 of 12 entries differ" in done.stdout
