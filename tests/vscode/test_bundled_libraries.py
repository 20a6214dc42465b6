"""The libraries that load on demand are in the built .vsix, and run without their native parts."""

import subprocess
import zipfile

import pytest

from build_vsix import PYTHONS
from support import write_files
from test_environments import find_python

PROJECT = {
    "msls.toml": "",
    "requirements.txt": "# 框架\nmindspore==2.3.1".encode("gbk"),
    "sizes.yaml": "widths: [4]",
    "net.py": """
        import yaml
        from mindspore import nn, ops

        nn.Dense(8, 2)(ops.ones((1, yaml.safe_load(open("sizes.yaml"))["widths"][0])))
    """,
}


@pytest.mark.parametrize("version", [PYTHONS[0], PYTHONS[-1]])
def test_a_pin_in_gbk_and_a_yaml_file(version, vsix, tmp_path):
    python = find_python(version) or pytest.skip(f"there is no Python {version}")
    with zipfile.ZipFile(vsix) as archive:
        archive.extractall(tmp_path)
    write_files(tmp_path / "project", PROJECT)
    # A Python with no MindSpore, so that the pin decides.
    write_files(tmp_path, {"bare/bin/python": "", "bare/pyvenv.cfg": "home = /nowhere"})
    boot = [python, "-I", "-S", tmp_path / "extension/bundled/boot.py"]
    done = subprocess.run(
        [*boot, "--check", "--no-cache", "--python", tmp_path / "bare"],
        cwd=tmp_path / "project",
        capture_output=True,
        encoding="utf-8",
    )
    assert "MS501" in done.stdout, done.stderr
    assert "2.3.1 (pinned in requirements.txt)" in done.stdout + done.stderr
