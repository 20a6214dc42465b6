"""A release without a table is read from its source. Here, a shipped table is hidden."""

import json
import shutil
import subprocess

import pytest

from real_mindspore import RELEASES
from snippets import FOLDER
from support import ROOT, check_json, environment_python, places, serious

OF_NAMES_AND_SIGNATURES = ("--select", "MS701,MS703,MS704")


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(FOLDER / "api", tmp_path / "project")


def without_table(release, folder):
    ignored = shutil.ignore_patterns(f"api-{release}.tsv")
    shutil.copytree(ROOT / "server" / "msls", folder / "hidden" / "msls", ignore=ignored)
    return {"PYTHONPATH": str(folder / "hidden")}


@pytest.mark.parametrize("release", RELEASES)
def test_the_source_says_what_the_table_says(release, project, tmp_path):
    options = (*OF_NAMES_AND_SIGNATURES, "--python", environment_python(f"mindspore-{release}"))
    by_table = set(places(serious(check_json(*options, cwd=project, release=None))))
    hidden = without_table(release, tmp_path)
    cold = check_json(*options, cwd=project, release=None, env=hidden)
    by_source = set(places(serious(cold)))
    # Methods that are written in C++ have no source.
    assert by_source <= by_table and len(by_table - by_source) <= 1 < len(by_source)
    assert {finding["severity"] for finding in cold} == {"error"}

    (project / "detach.py").write_text("import mindspore")
    assert check_json(*options, cwd=project, release=None, env=hidden) == cold


def test_without_table_and_source_only_the_neighbours_agreement_counts(tmp_path):
    text = "from mindspore import ops\nops.ResizeBilinear\nops.nothing_like_it\n"
    (tmp_path / "net.py").write_text(text)
    assert places(check_json("net.py", cwd=tmp_path, release="2.7")) == [
        "net.py:2 MS701",
        "net.py:3 MS701",
    ]
    (finding,) = check_json(
        "net.py", cwd=tmp_path, release="2.7", env=without_table("2.7", tmp_path)
    )
    assert (finding["line"], finding["severity"]) == (3, "warning")


def test_the_confirming_script_tells_true_claims_from_false(project):
    def confirm(findings):
        command = [environment_python("mindspore-2.10"), ROOT / "scripts/confirm_api_findings.py"]
        return subprocess.run(command, input=json.dumps(findings), capture_output=True, text=True)

    findings = check_json(cwd=project)
    false = {**findings[0], "code": "MS703", "message": "`nn.Dense` has no keyword `has_bias`"}
    done = confirm([*findings, {**false, "severity": "error"}])
    assert done.stdout.count("not confirmed") == 1 and "has_bias" in done.stdout, done.stdout
    assert done.returncode == 1
