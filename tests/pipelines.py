"""Reads tests/data/pipelines/cases.txt, whose first lines give the format."""

import json
import shutil
from typing import NamedTuple

from support import DATA, run_here

FOLDER = DATA / "pipelines"


class Case(NamedTuple):
    code: str
    expected: str

    @property
    def program(self):
        *statements, result = self.code.split("; ")
        body = "".join(f"    {line}\n" for line in [*statements, f"return {result}"])
        return f"from prelude import *\n\n\ndef make():\n{body}"

    def summary(self, folder, release):
        """What `--shapes` says of the data set."""
        shutil.copy(FOLDER / "prelude.py", folder)
        (folder / "case.py").write_text(self.program, "utf-8")
        options = ("--format", "json", "--mindspore-version", release)
        return json.loads(run_here("--shapes", "case.py::make()", *options, cwd=folder).stdout)


def all_cases():
    lines = (FOLDER / "cases.txt").read_text("utf-8").splitlines()
    return [Case(*line.split("  # ")) for line in lines if line and not line.startswith("#")]


def outcome_of(summary):
    """As cases.txt writes it."""
    if summary["findings"]:
        return ", ".join(f"{each['severity']} {each['code']}" for each in summary["findings"])

    def described(column):
        sizes = column["shape"]
        shape = (
            "" if sizes is None else f"[{','.join('?' if s is None else str(s) for s in sizes)}]"
        )
        return f"{column['name']}:{column['dtype'] or '?'}{shape}"

    rows = "?" if summary["rows"] is None else summary["rows"]
    return " ".join([f"{rows} rows", *map(described, summary["columns"])])
