"""msls works as users get it: from a wheel, a git URL or pre-commit, outside the checkout."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from samples import FAULTY, REPAIRED
from support import ROOT, git, write_files
from test_environments import find_python

PIP = [sys.executable, "-m", "pip", "--quiet"]


@pytest.fixture(autouse=True)
def without_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH")


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """The checkout as it would be committed now."""
    folder = tmp_path_factory.mktemp("clone")
    listed = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git("init", cwd=folder)
    git("add", ".", cwd=folder)
    git("commit", "-m", "Snapshot", cwd=folder)
    return folder


def run(*command, cwd, status=0, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def assert_finds_and_fixes(command, folder, **options):
    write_files(folder, {"net.py": FAULTY})
    assert "net.py:8:9: error MS101" in run(command, "--check", cwd=folder, status=1, **options)
    run(command, "--check", "--fix", cwd=folder, **options)
    assert (folder / "net.py").read_text() == REPAIRED


def test_the_wheel_is_complete_and_works_on_the_newest_python(clone, tmp_path):
    run(*PIP, "wheel", "--no-deps", clone, cwd=tmp_path)
    (wheel,) = tmp_path.glob("msls-*-py3-none-any.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == set(git("ls-files", "msls", cwd=clone / "server").stdout.split())

    python = find_python("3.13") or find_python("3.12") or sys.executable
    run(python, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    run(*PIP, "--python", "env/bin/python", "install", "--no-compile", wheel, cwd=tmp_path)
    assert not list(tmp_path.glob("env/lib/*/site-packages/mindspore*"))
    write_files(tmp_path / "work", {".gitignore": "build/", "msls.toml": 'select = ["MS1"]'})
    assert_finds_and_fixes(tmp_path / "env/bin/msls", tmp_path / "work")


def test_installing_from_a_git_url(clone, tmp_path):
    site = tmp_path / "site"
    url = f"git+{clone.as_uri()}"
    run(*PIP, "install", "--no-deps", "--no-compile", "--target", site, url, cwd=tmp_path)
    variables = {**os.environ, "PYTHONPATH": str(site)}
    where = "import msls; print(msls.__file__)"
    assert run(sys.executable, "-c", where, cwd=tmp_path, env=variables).startswith(str(site))
    assert_finds_and_fixes(site / "bin/msls", tmp_path / "work", env=variables)


def test_pre_commit_blocks_a_faulty_commit_and_passes_the_repaired_one(clone, tmp_path):
    project, users = tmp_path / "project", tmp_path / "users-environment"
    write_files(users, {"bin/activate": "", "pyvenv.cfg": "home = /usr/bin"})
    write_files(users, {"lib/python3.9/site-packages/mindspore-2.3.1.dist-info/METADATA": ""})
    (users / "bin/python").symlink_to(sys.executable)
    variables = {
        "VIRTUAL_ENV": str(users),
        "CONDA_PREFIX": "",
        "PATH": f"{users / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(tmp_path / "pre-commit"),
    }
    write_files(project, {"net.py": FAULTY, **{f"m{n}.py": "import net" for n in range(20)}})
    cell = {"cell_type": "code", "metadata": {}, "source": ["import mindspore"], "outputs": []}
    write_files(project, {"notes.ipynb": json.dumps({"nbformat": 4, "cells": [cell]})})
    git("init", cwd=project)
    hook = shlex.join([sys.executable, "-m", "pre_commit", "try-repo", str(clone), "msls"])
    write_files(project, {".git/hooks/pre-commit": f"#!/bin/sh\nexec {hook}\n"})
    (project / ".git/hooks/pre-commit").chmod(0o755)

    def commit():
        git("add", ".", cwd=project)
        return git("commit", "-m", "Add a network", cwd=project, check=False, env=variables)

    blocked = commit()
    assert blocked.returncode == 1
    assert "net.py:8:9: error MS101" in blocked.stderr
    assert "Checked 22 files" in blocked.stderr
    assert "Assumed MindSpore 2.3.1 (installed for" in blocked.stderr
    assert git("rev-list", "--all", "--count", cwd=project).stdout == "0\n"

    write_files(project, {"net.py": REPAIRED})
    passed = commit()
    assert passed.returncode == 0 and "Passed" in passed.stderr, passed.stderr
    assert git("rev-list", "--all", "--count", cwd=project).stdout == "1\n"
