"""Stands in for IPython while a notebook runs. It installs nothing."""

from __future__ import annotations

import builtins
import os
import re
import runpy
import shlex
import subprocess
import sys
from collections import ChainMap
from types import SimpleNamespace
from typing import Any

_INSTALLER = re.compile(
    r"""(?x)(?:sudo\s+(?:-\S+\s+)*)?(?<![^\s;&|(`"'])
    (?:(?:[^\s;&|(`"']*python[\d.]*["']?\s+(?:-\w\s+)*(?:-m\s*|(?=setup\.py))|uv\s+|[^\s;&|(`"']*/)?
    (?:pip[\dx.]*|conda|mamba|micromamba|mim|uv|poetry|apt|apt-get|yum|dnf|brew|npm|setup\.py))
    (?=\s+(?:[^\s;&|]+[ \t]+)*?
    (?:install|uninstall|remove|update|upgrade|develop|create|add|sync|config)\b)"""
)
# For an installer that a shell script starts.
_DRY_RUN = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1", "CONDA_DRY_RUN": "1"}
_FIELD = re.compile(r"\{\{|\}\}|\$\$|\$?\{([^{}]+)\}|\$(\w+)")
_ALIASES = ("ls", "cat", "mkdir", "rmdir", "rm", "cp", "mv", "pip", "conda", "mamba", "uv")
_SHELLS = ("bash", "sh", "zsh")
# These only change what is shown.
_COSMETIC = (
    "matplotlib config load_ext reload_ext autoreload aimport precision xmode pdb who whos "
    "markdown html HTML latex javascript js svg"
).split()


class Output(list):  # type: ignore[type-arg]
    """The lines that a command printed, with the common attributes of IPython's `SList`."""

    s = spstr = property(" ".join)
    n = nlstr = property("\n".join)
    l = list = property(list)  # noqa: E741

    def grep(self, pattern: str, prune: bool = False) -> Output:
        return Output(line for line in self if bool(re.search(pattern, line, re.I)) != prune)


class Shell:
    def __init__(self) -> None:
        # What was left out, as the user wrote it.
        self.skipped: list[str] = []

    def system(self, command: str) -> None:
        subprocess.run(self._harmless(_expanded(command)), shell=True, check=False, env=_env())

    def getoutput(self, command: str) -> Output:
        done = subprocess.run(
            self._harmless(_expanded(command)),
            shell=True,
            check=False,
            env=_env(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return Output(done.stdout.decode("utf-8", "replace").splitlines())

    def captured(self) -> Any:
        return SimpleNamespace(stdout="", stderr="", outputs=[], show=lambda: None)

    def run_line_magic(self, name: str, line: str) -> Any:
        if name in _ALIASES:
            self.system(f"{name} {line}")
        elif name in ("sx", "system"):
            return self.getoutput(line)
        elif name == "pwd":
            return os.getcwd()
        elif name == "cd":
            _change_folder(re.sub(r"^-q\s+", "", _expanded(line)))
        elif name in ("env", "set_env"):
            return _environment(_expanded(line))
        elif name == "run" and ".ipynb" not in line:
            _run(shlex.split(_expanded(line)))
        elif name not in _COSMETIC:
            self.skipped.append(f"%{name} {line}".strip())
        return None

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        words = shlex.split(_expanded(line))
        if name in ("writefile", "file"):
            path = next(word for word in words if word not in ("-a", "--append"))
            with open(
                os.path.expanduser(path), "a" if words != [path] else "w", encoding="utf-8"
            ) as file:
                file.write(body if body.endswith("\n") else body + "\n")
        elif name in _SHELLS or (name == "script" and words and words[0] in _SHELLS):
            shell = name if name in _SHELLS else words[0]
            script = self._harmless(body).encode()
            check = "--no-raise-error" not in words
            subprocess.run([shell], input=script, check=check, env=_env())
        elif name in ("python", "python3"):
            subprocess.run([sys.executable], input=body.encode(), check=True)
        elif name not in _COSMETIC:
            self.skipped.append(f"%%{name} {line}".strip())

    def _harmless(self, script: str) -> str:
        """`true` takes an installer's place, so the commands around it still run."""
        self.skipped += [line.strip() for line in script.splitlines() if _INSTALLER.search(line)]
        return "".join(_INSTALLER.sub("true", line) for line in script.splitlines(True))


def install() -> Shell:
    shell = vars(builtins)["__ipython__"] = Shell()
    return shell


def _env() -> dict[str, str]:
    """`python` is the notebook's own, as in its kernel."""
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ.get("PATH", "")
    return {**os.environ, **_DRY_RUN, "PATH": path}


def _user_names() -> ChainMap[str, Any]:
    frame: Any = sys._getframe()
    while frame.f_globals is globals():
        frame = frame.f_back
    return ChainMap(frame.f_locals, frame.f_globals)


def _expanded(text: str) -> str:
    """`{expression}` and `$name`. What Python does not know is left to the shell."""
    names = _user_names()

    def value(field: re.Match[str]) -> str:
        if not (field[1] or field[2]):
            return field[0][0]
        if field[2] and field[2] not in names:
            return field[0]
        try:
            return str(eval(field[1] or field[2], dict(names)))
        except Exception:
            return field[0]

    return _FIELD.sub(value, text)


def _change_folder(path: str) -> None:
    """IPython only prints its complaint."""
    target = os.environ.get("OLDPWD", ".") if path == "-" else path.strip("\"'") or "~"
    try:
        before = os.getcwd()
        os.chdir(os.path.expanduser(target))
        os.environ.update(OLDPWD=before, PWD=os.getcwd())
    except OSError as error:
        print(error)


def _environment(line: str) -> Any:
    name, *value = re.split(r"\s*=\s*|\s+", line.strip(), maxsplit=1)
    if value:
        os.environ[name] = value[0]
        return None
    return os.environ.get(name) if name else dict(os.environ)


def _run(words: list[str]) -> None:
    names, before = _user_names().maps[-1], sys.argv
    options = []
    while words[0].startswith("-"):
        options.append(words.pop(0))
    given = dict(names) if "-i" in options else None
    sys.argv = words
    try:
        if "-m" in options:
            made = runpy.run_module(words[0], given, "__main__", alter_sys=True)
        else:
            path = words[0] if os.path.exists(words[0]) else words[0] + ".py"
            made = runpy.run_path(os.path.abspath(path), given, "__main__")
        names.update({name: each for name, each in made.items() if not name.startswith("__")})
    except SystemExit as stop:
        if stop.code not in (None, 0):
            raise
    finally:
        sys.argv = before
