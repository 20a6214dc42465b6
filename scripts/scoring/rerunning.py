"""Runs fixed scripts on real MindSpore, and remembers the outcome of each text.

As a script, in a Python with MindSpore, it reads a JSON list of texts and prints a line for each.
"""

from __future__ import annotations

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from outcomes import import_mindspore, outcome_of

_SECONDS = 60
# It may be the load of the machine, so the text is run again.
_TIMEOUT = ("timeout",)


class Run(NamedTuple):
    """`lines` are those of the script in the traceback."""

    outcome: str
    lines: list[int]


def release_of(python: str) -> str:
    question = "from importlib.metadata import *; print(*(d.version for d in distributions() "
    question += "if d.metadata['Name'] in ('mindspore', 'mindspore-dev')))"
    return ".".join(subprocess.check_output([python, "-c", question], text=True).split(".")[:2])


def run_all(python: str, scripts: Mapping[str, str], journal: Path | None) -> dict[str, Run]:
    """A text that the journal has for this Python is not run again."""

    def key(text: str) -> str:
        return hashlib.sha256(f"{python}\n{text}".encode()).hexdigest()

    known = json.loads(journal.read_bytes()) if journal and journal.exists() else {}
    texts = [
        text
        for text in dict.fromkeys(scripts.values())
        if known.get(key(text), _TIMEOUT)[0] == _TIMEOUT[0]
    ]
    if texts:
        answers = subprocess.check_output([python, __file__], input=json.dumps(texts), text=True)
        known.update(zip(map(key, texts), map(json.loads, answers.splitlines()[-len(texts) :])))
    if journal:
        journal.write_text(json.dumps(known), "utf-8")
    return {name: Run(*known[key(text)]) for name, text in scripts.items()}


def main() -> None:
    texts = json.load(sys.stdin)
    import_mindspore()
    with tempfile.TemporaryDirectory() as scratch:
        script, raised = Path(scratch, "model.py"), Path(scratch, "raised.json")
        for text in texts:
            script.write_text(text, "utf-8")
            raised.write_text("[]", "utf-8")
            outcome = outcome_of(script, _SECONDS, raised_file=raised)
            print(json.dumps([outcome, json.loads(raised.read_bytes())]), flush=True)


if __name__ == "__main__":
    main()
