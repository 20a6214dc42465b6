"""`truth.json`: what each release of real MindSpore did with each script of a folder."""

from __future__ import annotations

import json
from pathlib import Path

OK = "ok"
# By script and then by release: OK, or how the script failed.
Truth = dict[str, dict[str, str]]


def read_truth(folder: Path) -> Truth:
    return dict(json.loads((folder / "truth.json").read_text("utf-8")))


def write_truth(folder: Path, truth: Truth) -> None:
    text = json.dumps(truth, indent=1, ensure_ascii=False)
    (folder / "truth.json").write_text(text + "\n", "utf-8")


def releases_in(truth: Truth) -> list[str]:
    releases = {release for outcomes in truth.values() for release in outcomes}
    return sorted(releases, key=lambda release: list(map(int, release.split("."))))
