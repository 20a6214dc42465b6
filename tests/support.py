"""What tests share: the real command, files on disk, and the real MindSpore environments."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENTS = Path(os.environ.get("MSLS_TEST_ENVS", ROOT / ".envs"))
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


def environment_python(name):
    """The Python of an environment that `scripts/test` sets up, such as `mindspore-2.10`."""
    python = ENVIRONMENTS / name / "bin" / "python"
    if not python.exists():
        pytest.skip(f"no {name} environment: scripts/test found no Python that can run it")
    return python
