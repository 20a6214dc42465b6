"""`--statistics` and `--format concise`, and output that cannot be trusted or written."""

import json
import os
import subprocess

import pytest

from samples import FAULTY, MODE_DEPENDENT, ONE_LINER, SWAPPED
from support import MSLS, check_here, run_here, write_files

FILES = {"a.py": FAULTY, "b.py": SWAPPED, "c.py": MODE_DEPENDENT, "d/e.py": ONE_LINER * 2}


def check(*arguments, cwd):
    return run_here("--check", "--mindspore-version", "2.10", "-j", "1", *arguments, cwd=cwd)


def test_concise_has_one_line_for_each_finding_and_nothing_else(tmp_path):
    write_files(tmp_path, FILES)
    for language in ("en", "zh-CN"):
        done = check("--format", "concise", "--language", language, cwd=tmp_path)
        assert done.returncode == 1 and "2.10" in done.stderr
        assert done.stdout.splitlines() == [
            "{path}:{line}:{column}: {severity} {code} {message}".format(**finding)
            for finding in check_here("--language", language, cwd=tmp_path)
        ]


def test_statistics(tmp_path):
    write_files(tmp_path, FILES)
    done = check("--statistics", cwd=tmp_path)
    table, summary = done.stdout.split("\n\n")
    assert done.returncode == 1 and summary.startswith("Checked 4 files: 3 errors, 1 warning, 1 ")
    rows = [line.split() for line in table.splitlines()[1:]]
    assert rows[0] == "2 MS209 argument-form 2 0 0 2 2".split()
    assert [row[1] for row in rows] == ["MS209", "MS101", "MS102", "MS103"]
    counts = json.loads(check("--statistics", "--format", "json", cwd=tmp_path).stdout)
    assert [list(map(str, each.values())) for each in counts] == rows
    swapped = {"count": 1, "warnings": 1, "fixable": 1, "safely_fixable": 0}
    assert swapped.items() <= counts[2].items()
    assert check("--statistics", "--language", "zh-CN", cwd=tmp_path).stdout.startswith("数量")
    assert check("--statistics", "--select", "MS8", cwd=tmp_path).stdout.startswith("Checked")


@pytest.mark.parametrize(
    "arguments",
    [
        "--statistics",
        "--add-noqa",
        "--write-baseline b.json",
        "--check --statistics --format sarif",
        "--check --add-noqa --write-baseline b.json",
        "--check --diff --write-baseline b.json",
    ],
)
def test_options_that_do_not_go_together(tmp_path, arguments):
    assert run_here(*arguments.split(), cwd=tmp_path).returncode == 2
    assert not (tmp_path / "b.json").exists()


@pytest.mark.parametrize("kind", ["text", "concise", "json", "sarif", "github"])
def test_no_format_passes_a_control_character_on(tmp_path, kind):
    code = "from mindspore import nn\nnn.Conv2d(1, 1, 3, pad_mode='\x1b[2J\x07\x9b')\n"
    write_files(tmp_path, {"a\x1b[0m\n.py": code})
    done = check("--format", kind, cwd=tmp_path)
    assert done.returncode == 1 and done.stdout.replace("\n", "").isprintable()
    assert "\x1b" not in check("--\x1b[2J", cwd=tmp_path).stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("--check >/dev/full", "No space left"),
        ("--check --diff >/dev/full", "No space left"),
        ("--version >/dev/full", "No space left"),
        ("--check --format sarif >/dev/full 2>&1", ""),
        ("--check >&-", "closed"),
    ],
)
def test_output_that_cannot_be_written(tmp_path, command, cause):
    write_files(tmp_path, {"a.py": FAULTY})
    done = subprocess.run(
        ["sh", "-c", f'"$@" {command}', "sh", *MSLS], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 2 and cause in done.stderr
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
