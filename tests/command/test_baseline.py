import json
import shutil

import pytest

from command.test_notebooks import notebook
from samples import MODE_DEPENDENT, ONE_LINER
from support import check_here, places, run_here, write_files

FILE = "msls-baseline.json"
SETTINGS = f'mindspore-version = "2.10"\nbaseline = "{FILE}"\njobs = 1\n'
NET = """\
from mindspore import nn


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(4, epsilon=1e-5)
        self.body = nn.SequentialCell([
            nn.ReLU(),
            nn.LayerNorm(8),
        ])
        self.name = 'net'
"""
FAULT = "        self.norm = nn.LayerNorm(4, epsilon=1e-5)\n"


def check(*arguments, cwd):
    return run_here("--check", *arguments, cwd=cwd)


def record(folder, files, *arguments):
    write_files(folder, {"msls.toml": SETTINGS, **files})
    done = check("--write-baseline", FILE, *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done


def recorded(folder):
    files = json.loads((folder / FILE).read_text("utf-8"))["files"]
    return {name: [entry["code"] for entry in entries] for name, entries in files.items()}


def test_recorded_findings_are_left_out_of_every_format_and_not_fixed(tmp_path):
    done = record(tmp_path, {"net.py": NET, "damped.py": MODE_DEPENDENT})
    assert f"Recorded 3 findings in {FILE}." in done.stdout
    for kind in ("text", "concise", "json", "sarif", "github"):
        done = check("--format", kind, "--show-information", "--fix", cwd=tmp_path)
        assert done.returncode == 0 and "MS209" not in done.stdout and "MS103" not in done.stdout
    assert (tmp_path / "net.py").read_text() == NET
    assert len(check_here("--no-baseline", cwd=tmp_path)) == 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n\nclass", "\n\nSIZE = 3\n\n\nclass"),
        ("class Net", "class Renamed"),
        ("1e-5)", "1e-5)  # 以后再改"),
        ("(4, epsilon=1e-5)", "(\n            4,\n            epsilon = 1e-5,\n        )"),
        ("nn.ReLU()", "nn.GELU()"),
        (FAULT, "        if True:\n    " + FAULT),
        ("\n", "\r\n"),
        ("    ", "\t"),
    ],
)
def test_an_entry_survives_other_edits(tmp_path, old, new):
    record(tmp_path, {"net.py": NET}, "--language", "zh-CN")
    write_files(tmp_path, {"net.py": ("# coding: gbk\n" + NET.replace(old, new)).encode("gbk")})
    assert len(check_here("--no-baseline", cwd=tmp_path)) == 2
    assert check_here(cwd=tmp_path) == []


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        (FAULT, FAULT * 2, 8),
        (FAULT, FAULT.replace("4", "5") + FAULT, 7),
        (FAULT, FAULT.replace("4", "5"), 7),
        ("nn.ReLU()", "nn.LayerNorm(9)", 9),
        ("class Net", f"class First(nn.Cell):\n    def __init__(self):\n{FAULT}class Net", 6),
    ],
)
def test_another_fault_of_the_same_kind_shows(tmp_path, old, new, line):
    record(tmp_path, {"net.py": NET})
    write_files(tmp_path, {"net.py": NET.replace(old, new)})
    found = [each for each in check_here(cwd=tmp_path) if each["code"] == "MS209"]
    assert places(found) == [f"net.py:{line} MS209"]


def test_information_does_not_hide_the_error_that_it_becomes(tmp_path):
    record(tmp_path, {"net.py": MODE_DEPENDENT})
    assert places(check_here("--mode", "graph", cwd=tmp_path)) == ["net.py:9 MS103"]
    record(tmp_path, {}, "--mode", "graph")
    assert check_here(cwd=tmp_path) == []


def test_it_holds_in_a_copy_from_any_folder_and_for_some_files(tmp_path):
    files = {"src/网 络.py": NET, "src/b.py": ONE_LINER, "gbk.py": b"import mindspore # \xcd\xf8"}
    record(tmp_path / "one", files)
    copy = shutil.move(tmp_path / "one", tmp_path / "two")
    write_files(copy, {"b.py": ONE_LINER})
    assert check_here(cwd=copy / "src") == check_here("src/b.py", cwd=copy) == []
    assert places(check_here("two", cwd=tmp_path)) == ["two/b.py:3 MS209"]
    write_files(copy, {"msls.toml": ""})
    assert check_here("--baseline", f"../{FILE}", cwd=copy / "src") == []


def test_notebook_cells_may_move(tmp_path):
    cells = ["%matplotlib inline\nfrom mindspore import nn", "nn.LayerNorm(4)"]
    record(tmp_path, {"a.ipynb": notebook(*cells)})
    write_files(tmp_path, {"a.ipynb": notebook(cells[0], "nn.LayerNorm(5)", cells[1], indent=1)})
    assert [each["cell"] for each in check_here(cwd=tmp_path)] == [3]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_baseline_as_windows_saves_it(tmp_path, encoding):
    record(tmp_path, {"网络/net.py": NET})
    text = (tmp_path / FILE).read_text("utf-8").replace("/", "\\\\").replace("\n", "\r\n")
    settings = SETTINGS.replace(f'"{FILE}"', "'ci\\..\\old.json'")
    write_files(tmp_path, {"old.json": text.encode(encoding), "msls.toml": settings})
    assert check_here(cwd=tmp_path) == []


def test_the_file_changes_only_with_the_findings(tmp_path):
    record(tmp_path, {"net.py": NET, "z.py": ONE_LINER})
    before = (tmp_path / FILE).read_text()
    assert json.loads(before)["version"] == 1
    record(tmp_path, {"net.py": "\n# moved\n" + NET}, "--language", "zh-CN")
    assert (tmp_path / FILE).read_text() == before
    record(tmp_path, {"net.py": NET + "        self.last = nn.LayerNorm(3)\n"})
    (added,) = set((tmp_path / FILE).read_text().splitlines()) ^ set(before.splitlines())
    assert "self.last = nn.LayerNorm(3)" in added


def test_writing_again_replaces_only_what_was_checked(tmp_path):
    record(tmp_path, dict.fromkeys(["a.py", "b.py", "gone.py", "repaired.py"], ONE_LINER))
    (tmp_path / "gone.py").unlink()
    record(tmp_path, {"a.py": NET, "b.py": NET, "repaired.py": ""}, "a.py", "repaired.py")
    assert recorded(tmp_path) == {"a.py": ["MS209", "MS209"], "b.py": ["MS209"]}
    record(tmp_path, {"c.py": MODE_DEPENDENT}, "--select", "MS103")
    assert recorded(tmp_path) == {"a.py": ["MS209", "MS209"], "b.py": ["MS209"], "c.py": ["MS103"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "does not exist"),
        ("", "empty"),
        ('{"version": 1,\n"files": {', "line 2"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        (b"\x89PNG\xff\0", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "no `version`"),
        ('{"version": 7}', "version 7"),
        ('{"version": 1, "files": []}', "`files`"),
        ('{"version": 1, "files": {"a.py": [{"scope": ""}]}}', "entry 1 of `a.py`"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_an_unusable_baseline_stops_the_check_and_can_be_written_again(tmp_path, text, cause):
    write_files(tmp_path, {"msls.toml": SETTINGS, **({} if text is None else {FILE: text})})
    done = check(cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert FILE in done.stderr and cause in done.stderr
    record(tmp_path, {"net.py": NET})
    assert check_here(cwd=tmp_path) == []


@pytest.mark.parametrize("name", ["net.py", "msls.toml", ".", "", "net.py/inside.json"])
def test_a_wrong_name_costs_no_file(tmp_path, name):
    write_files(tmp_path, {"net.py": NET, "msls.toml": SETTINGS})
    done = check("--write-baseline", name, cwd=tmp_path)
    assert done.returncode == 2 and "baseline" in done.stderr
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == [SETTINGS, NET]
