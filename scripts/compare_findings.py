"""Shows how the findings on real packages change between two commits.

    pip install --no-deps --no-compile --target /tmp/corpus mindcv==0.3.0 mindone==0.5.0
    python scripts/compare_findings.py main . /tmp/corpus/mindcv@2.0 /tmp/corpus/mindone@2.7.1

Each package comes with the release that it was written for. `.` is the working tree.
Exit status 1 if anything changed.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Finding(NamedTuple):
    path: str
    line: int
    column: int
    code: str
    severity: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity} {self.code} {self.message}"


def source_of(commit: str, folder: Path) -> Path:
    if commit == ".":
        return ROOT / "server"
    archive = folder.with_suffix(".zip")
    done = subprocess.run(["git", "archive", "--output", archive, commit, "server"], cwd=ROOT)
    if done.returncode:
        sys.exit(2)
    shutil.unpack_archive(archive, folder)
    return folder / "server"


def findings(source: Path, package: Path, release: str) -> set[Finding]:
    options = ["--check", "--no-cache", "--format", "json", "--mindspore-version", release]
    done = subprocess.run(
        [sys.executable, "-m", "msls", *options, "--language", "en", package.name],
        cwd=package.parent,
        env={**os.environ, "PYTHONPATH": str(source)},
        stdout=subprocess.PIPE,
    )
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(2)
    return {Finding(*(each[key] for key in Finding._fields)) for each in json.loads(done.stdout)}


def package_and_release(text: str) -> tuple[Path, str]:
    folder, _, release = text.rpartition("@")
    if not folder or not os.path.isdir(folder):
        raise argparse.ArgumentTypeError(f"{text} is not FOLDER@RELEASE")
    return Path(folder).resolve(), release


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("packages", nargs="+", type=package_and_release, metavar="FOLDER@RELEASE")
    options = parser.parse_args()
    changes: Counter[tuple[str, str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        sources = [source_of(getattr(options, age), Path(scratch, age)) for age in ("old", "new")]
        for package, release in options.packages:
            old, new = (findings(source, package, release) for source in sources)
            print(f"{package.name} on {release}: {len(old)} findings before, {len(new)} after")
            for finding in sorted(old ^ new, key=lambda each: (each[:4], each in new)):
                sign = "+" if finding in new else "-"
                changes[finding.code, finding.severity, sign] += 1
                print(sign, finding)
    for (code, severity, sign), count in sorted(changes.items()):
        print(f"{code} {severity}: {sign}{count}")
    return int(bool(changes))


if __name__ == "__main__":
    sys.exit(main())
