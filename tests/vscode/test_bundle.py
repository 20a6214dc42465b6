"""The built .vsix, without an editor."""

import json
import re
import subprocess
import zipfile

import pytest

from build_vsix import PYTHONS
from support import DATA, write_files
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


@pytest.fixture(scope="module")
def unpacked(vsix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    with zipfile.ZipFile(vsix) as archive:
        archive.extractall(folder)
    return folder / "extension"


def boot(version, unpacked, *arguments, cwd=DATA / "vscode", **options):
    python = find_python(version) or pytest.skip(f"there is no Python {version}")
    command = [python, "-I", "-S", unpacked / "bundled" / "boot.py", *arguments]
    return subprocess.run(command, capture_output=True, cwd=cwd, **options)


def framed(**message):
    body = json.dumps({"jsonrpc": "2.0", **message})
    return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()


@pytest.mark.parametrize("version", PYTHONS)
def test_the_bundle_checks_and_serves_on_each_python(version, unpacked):
    assert boot(version, unpacked, "--probe").returncode == 0
    checked = boot(version, unpacked, "--check", "--no-cache", "--format", "json", "product.py")
    assert [finding["code"] for finding in json.loads(checked.stdout)] == ["MS101"]
    hello = framed(id=1, method="initialize", params={"capabilities": {}})
    served = boot(version, unpacked, input=hello)
    assert b'"codeActionProvider"' in served.stdout, served.stderr


@pytest.mark.parametrize("version", [PYTHONS[0], PYTHONS[-1]])
def test_the_libraries_that_load_on_demand_run_without_native_parts(version, unpacked, tmp_path):
    write_files(tmp_path / "project", PROJECT)
    # A Python with no MindSpore, so that the pin decides.
    write_files(tmp_path, {"bare/bin/python": "", "bare/pyvenv.cfg": "home = /nowhere"})
    options = ("--check", "--no-cache", "--python", tmp_path / "bare")
    done = boot(version, unpacked, *options, cwd=tmp_path / "project", encoding="utf-8")
    assert "MS501" in done.stdout, done.stderr
    assert "2.3.1 (pinned in requirements.txt)" in done.stdout + done.stderr


def test_an_older_python_is_turned_down_by_name(unpacked):
    done = boot("3.8", unpacked, "--probe")
    assert (done.returncode, done.stdout[:11]) == (3, b"Python 3.8.")


def test_each_bundled_package_brings_its_licence(unpacked):
    packages = list(unpacked.glob("bundled/libs/*.dist-info"))
    assert {"libcst", "pygls"} < {package.name.partition("-")[0] for package in packages}
    for package in [*packages, unpacked / "dist/licenses/vscode-languageclient"]:
        assert any(re.match("(?i)licen[cs]e", file.name) for file in package.rglob("*")), package
