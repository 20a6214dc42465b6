"""What tests share: the real command, files on disk, and the real MindSpore environments."""

import contextlib
import io
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from msls.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENTS = Path(os.environ.get("MSLS_TEST_ENVS", ROOT / ".envs"))
DATA = ROOT / "tests" / "data"
# Set MSLS_FUZZ_SEEDS for a longer search.
SEEDS = range(int(os.environ.get("MSLS_FUZZ_SEEDS", 3)))
MSLS = [sys.executable, "-m", "msls"]


def write_files(folder, files):
    """Write `{relative path: text or bytes}`. Text is dedented."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode("utf-8")
        path.write_bytes(content)


def run_msls(*arguments, cwd, env=None, **options):
    return subprocess.run(
        [*MSLS, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        **options,
    )


def check_json(*arguments, cwd, release="2.10", **options):
    """The findings of `msls --check`. With `release=None`, msls finds the release itself."""
    pinned = ("--mindspore-version", release) if release else ()
    done = run_msls("--check", "--format", "json", *pinned, *arguments, cwd=cwd, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def run_here(*arguments, cwd):
    """As `run_msls`, but in this process, which is many times quicker."""
    output, errors, before = io.StringIO(), io.StringIO(), os.getcwd()
    os.chdir(cwd)
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            status = main(list(map(str, arguments)))
    except SystemExit as stop:
        status = stop.code
    finally:
        os.chdir(before)
    # With MSLS_DEBUG set, a crash that msls survives leaves its traceback here.
    assert "Traceback" not in errors.getvalue(), errors.getvalue()
    return subprocess.CompletedProcess(arguments, status, output.getvalue(), errors.getvalue())


def explain_here(log, cwd, *options):
    """The exit status and the JSON of `msls --explain -`, in this process."""
    before = sys.stdin
    sys.stdin = io.TextIOWrapper(io.BytesIO(log.encode() if isinstance(log, str) else log))
    try:
        done = run_here("--explain", "-", "--format", "json", "--no-cache", *options, cwd=cwd)
    finally:
        sys.stdin = before
    return done.returncode, json.loads(done.stdout)


def check_here(*arguments, cwd, release="2.10", cached=False):
    """As `check_json`, but in this process."""
    pinned = ("--mindspore-version", release) if release else ()
    fixed = ("--check", "--format", "json", "--jobs", "1", *pinned, *["--no-cache"] * (not cached))
    done = run_here(*fixed, *arguments, cwd=cwd)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def places(findings):
    """Such as `["net.py:9 MS101"]`."""
    return ["{path}:{line} {code}".format(**finding) for finding in findings]


def serious(findings):
    """The errors and warnings."""
    return [finding for finding in findings if finding["severity"] != "information"]


def git(*arguments, cwd, check=True, **options):
    """Unaffected by the user's own configuration, and by a hook that runs these tests."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    variables.update(options.pop("env", {}), GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    return subprocess.run(
        ["git", *identity, *map(str, arguments)],
        cwd=cwd,
        env=variables,
        check=check,
        capture_output=True,
        encoding="utf-8",
        **options,
    )


def environment_python(name):
    """The Python of an environment that `scripts/test` sets up, such as `mindspore-2.10`."""
    python = ENVIRONMENTS / name / "bin" / "python"
    if not python.exists():
        pytest.skip(f"no {name} environment: scripts/test found no Python that can run it")
    return python
