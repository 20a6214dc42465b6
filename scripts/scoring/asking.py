"""Runs the real command on scripts that it cannot tell by name."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

SERVER = Path(__file__).resolve().parents[2] / "server"


class Finding(NamedTuple):
    line: int
    code: str
    severity: str
    message: str


def scorer_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--msls", metavar="COMMAND", help="default: that of this checkout")
    return parser


def ask(msls: str | None, folder: Path, *arguments: str) -> Any:
    command = shlex.split(msls) if msls else [sys.executable, "-m", "msls"]
    command += [*arguments, "--no-cache", "--format", "json", "--language", "en"]
    variables = None if msls else {**os.environ, "PYTHONPATH": str(SERVER)}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{shlex.join(command)} exited with {done.returncode}:\n{done.stderr[-1000:]}")
    return json.loads(done.stdout)


class Copies(NamedTuple):
    """`names` gives each script's own name, by its copy's path in `folder`."""

    folder: Path
    names: dict[str, str]

    def check(self, msls: str | None, release: str, *flags: str) -> dict[str, list[Finding]]:
        """The errors and warnings of each script."""
        conditions = ("--mindspore-version", release, "--device-target", "CPU")
        found: dict[str, list[Finding]] = {name: [] for name in self.names.values()}
        for each in ask(msls, self.folder, "--check", *conditions, *flags, "."):
            if each["severity"] in ("error", "warning"):
                found[self.names[each["path"]]].append(Finding(*map(each.get, Finding._fields)))
        return found

    def texts(self) -> dict[str, str]:
        """As they are now, by the scripts' own names."""
        return {name: (self.folder / path).read_text("utf-8") for path, name in self.names.items()}


@contextmanager
def nameless_copies(sources: Mapping[str, str]) -> Iterator[Copies]:
    with tempfile.TemporaryDirectory() as scratch:
        names = {f"p{number}/model.py": name for number, name in enumerate(sources)}
        for path, name in names.items():
            Path(scratch, path).parent.mkdir()
            Path(scratch, path).write_text(sources[name], "utf-8")
        yield Copies(Path(scratch), names)
