"""Sets up the virtual environments that `scripts/test` uses. Needs only the standard library."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(os.environ.get("MSLS_TEST_ENVS") or ROOT / ".envs").resolve()

_STAMP = "msls-requirements.txt"


class SetupError(Exception):
    pass


class Environment(NamedTuple):
    """`pythons` are the versions that can run it, best first."""

    name: str
    pythons: tuple[str, ...]
    requirements: tuple[str, ...]

    @property
    def folder(self) -> Path:
        return FOLDER / self.name

    @property
    def stamp(self) -> str:
        """What was installed. It changes when the environment must be brought up to date."""
        project = (ROOT / "pyproject.toml").read_bytes() if "-e" in self.requirements else b""
        return f"{' '.join(self.requirements)}\n{hashlib.sha256(project).hexdigest()}\n"


DEV = Environment("dev", ("3.11", "3.12", "3.13", "3.14", "3.10"), ("-e", ".[dev]"))
ENVIRONMENTS = (
    DEV,
    Environment(
        "mindspore-2.10", ("3.11", "3.10", "3.12", "3.9"), ("mindspore==2.10.0", "numpy<2")
    ),
    Environment(
        "mindspore-2.0", ("3.9",), ("mindspore==2.0.0", "numpy<1.24", "pillow<10", "protobuf<4")
    ),
    # The oldest of everything that msls supports.
    Environment("python-3.9", ("3.9",), ("-e", ".", "pygls==2.1.1", "libcst==1.7.0")),
)


def set_up() -> list[str]:
    """Says which environments had to be left out, and why. Raises SetupError."""
    with ThreadPoolExecutor(len(ENVIRONMENTS)) as pool:
        return list(filter(None, pool.map(_set_up, ENVIRONMENTS)))


def _set_up(environment: Environment) -> str | None:
    python, stamp = environment.folder / "bin" / "python", environment.folder / _STAMP
    # One without a stamp was made by the user, and is used as it is.
    if python.exists() and (not stamp.exists() or stamp.read_text() == environment.stamp):
        return None
    if not python.exists() or not stamp.read_text():
        base = next(filter(None, map(find_python, environment.pythons)), None)
        if base is None:
            reason = f"found no Python {' or '.join(environment.pythons)} that has venv"
            if environment is DEV:
                raise SetupError(f"the test tools cannot be installed: {reason}")
            return f"{environment.name}: {reason}"
        if stamp.exists():
            shutil.rmtree(environment.folder)
        # An empty stamp marks a set-up that did not finish.
        environment.folder.mkdir(parents=True, exist_ok=True)
        stamp.write_text("")
        _run(environment, base, "-m", "venv", environment.folder)
    print(f"Installing {' '.join(environment.requirements)} in {environment.folder}", flush=True)
    _run(environment, python, "-m", "pip", "install", "--no-compile", *environment.requirements)
    stamp.write_text(environment.stamp)
    return None


def _run(environment: Environment, *command: str | Path) -> None:
    done = subprocess.run(
        command,
        cwd=ROOT,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if done.returncode:
        raise SetupError(f"{environment.name} could not be set up:\n{done.stdout[-3000:]}")


def find_python(version: str) -> Path | None:
    """Each candidate is asked, as a pyenv shim may exist and yet not run."""
    question = "import ensurepip, sys, venv; print('%d.%d' % sys.version_info[:2], end='')"
    for python in _candidates(version):
        if os.access(python, os.X_OK) and _output_of(python, "-c", question) == version:
            return python
    return None


def _candidates(version: str) -> Iterator[Path]:
    name = f"python{version}"
    yield Path(sys.executable)
    yield from (Path(folder, name) for folder in os.get_exec_path())
    home = Path.home()
    pyenv = Path(os.environ.get("PYENV_ROOT") or home / ".pyenv")
    yield from sorted(pyenv.glob(f"versions/*/bin/{name}"), reverse=True)
    condas = [Path("/opt/conda"), *home.glob("*conda*"), *home.glob("*forge*"), home / "micromamba"]
    if conda := os.environ.get("CONDA_EXE"):
        condas.insert(0, Path(conda).parent.parent)
    for prefix in condas:
        yield prefix / "bin" / name
        yield from sorted(prefix.glob(f"envs/*/bin/{name}"))
    if uv := shutil.which("uv"):
        yield Path(_output_of(uv, "python", "find", "--system", "--no-project", version).strip())


def _output_of(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, errors="replace").stdout
    except OSError:
        return ""
