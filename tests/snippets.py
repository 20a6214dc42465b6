"""Reads the snippets of tests/data/snippets. The README there gives the format."""

import functools
import operator
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from real_mindspore import RELEASES
from support import DATA, check_here

FOLDER = DATA / "snippets"

_DIRECTIVE = re.compile(r"(?m)^# (options|releases|run|fix): *(.*?)\s*$")
_EXPECTATION = re.compile(
    r"# (error|warning|information|silent)(?:\[([^\]]*)\])?: *(MS\d+(?:, *MS\d+)*)(?: +\"(.*?)\")?"
)
_COMPARISONS = {
    "": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _version(release):
    return tuple(map(int, release.split(".")[:2]))


def _applies(condition, release):
    """`condition` is like `2.0, >=2.7`: any part may hold."""
    parts = re.findall(r"([<>=]*) *(\d[\d.]*)", condition)
    assert parts or not condition, f"[{condition}] names no release"
    return not parts or any(_COMPARISONS[op](_version(release), _version(v)) for op, v in parts)


class Expectation(NamedTuple):
    path: str
    line: int
    code: str
    severity: str
    words: str

    def is_about(self, finding):
        return self[:3] == (finding["path"], finding["line"], finding["code"])

    def matches(self, finding):
        return (
            self.is_about(finding)
            and finding["severity"] == self.severity
            and self.words in finding["message"]
        )


class Snippet:
    def __init__(self, path):
        self.name = path.relative_to(FOLDER).with_suffix("").as_posix()
        self._path = path
        files = sorted(path.rglob("*.py")) if path.is_dir() else [path]
        self._texts = {
            file.relative_to(path).as_posix() if path.is_dir() else "main.py": file.read_text(
                "utf-8"
            )
            for file in files
        }
        directives = dict(_DIRECTIVE.findall("\n".join(self._texts.values())))
        self.options = shlex.split(directives.get("options", ""))
        self.releases = re.findall(r"\d[\d.]*", directives.get("releases", "")) or RELEASES
        self.is_repairable = directives.get("fix", "").startswith("repairs")
        self._run = directives.get("run", "")

    def option(self, name):
        return dict(zip(self.options, self.options[1:])).get(name)

    @property
    def mode(self):
        return {"auto": None}.get(self.option("--mode"), self.option("--mode"))

    def runs_on(self, release):
        return (
            release in RELEASES
            and "main.py" in self._texts
            and self.option("--device-target") in (None, "CPU")
            and not self._run.startswith("no")
            and _applies(self._run.partition("(")[0].strip(), release)
        )

    def expected(self, release):
        return [
            Expectation(path, number, code, severity, words)
            for path, text in self._texts.items()
            for number, line in enumerate(text.split("\n"), 1)
            for severity, condition, codes, words in _EXPECTATION.findall(line)
            if _applies(condition, release)
            for code in re.findall(r"MS\d+", codes)
        ]

    def copy_to(self, folder: Path):
        """Alone in a folder, so that its neighbours are no part of its project."""
        folder.mkdir(parents=True, exist_ok=True)
        if self._path.is_dir():
            shutil.copytree(self._path, folder, dirs_exist_ok=True)
        else:
            shutil.copy(self._path, folder / "main.py")
        return folder / "main.py"

    def check(self, folder, release, *options):
        return check_here(*self.options, *options, cwd=folder, release=release)


@functools.cache
def all_snippets():
    paths = sorted(path for path in FOLDER.glob("*/*") if path.is_dir() or path.suffix == ".py")
    return [Snippet(path) for path in paths if path.name != "__pycache__"]


def each_snippet(wanted=lambda snippet, release: True):
    """Parametrises a test with `snippet` and `release`."""
    return pytest.mark.parametrize(
        ("snippet", "release"),
        [
            pytest.param(snippet, release, id=f"{snippet.name}-{release}")
            for snippet in all_snippets()
            for release in snippet.releases
            if wanted(snippet, release)
        ],
    )


def describe(finding):
    return "{path}:{line}: {severity} {code} {message}".format(**finding)
