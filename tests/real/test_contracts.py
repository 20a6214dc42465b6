"""A seeded sample of the shipped contracts is broken on real MindSpore, which must refuse."""

import os
import re
import subprocess

import pytest

from real_mindspore import RELEASES
from support import ROOT, environment_python

SEED = os.environ.get("MSLS_TEST_SEED", "0")


@pytest.mark.parametrize("release", RELEASES)
def test_mindspore_refuses_what_the_tables_say(release, tmp_path):
    python = environment_python(f"mindspore-{release}")
    command = [python, ROOT / "scripts/contracts", "recheck", tmp_path, "--seed", SEED]
    done = subprocess.run([*command, "--apis", "30"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"0 of (\d+) breaches ran", done.stdout)[1]) > 100
