"""The cache saves work, and nothing that happens to it changes a result."""

import json
import os
import subprocess
import sys

import pytest

from msls.engine.pool import Runner
from samples import FAULTY, MODE_DEPENDENT, REPAIRED, SWAPPED
from support import MSLS, check_here, check_json, places, write_files


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MSLS_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path / "project", {"a.py": FAULTY, "b.py": SWAPPED, "c.py": MODE_DEPENDENT})
    return tmp_path / "project"


def entries(cache):
    return sorted(path for path in cache.glob("*/*") if path.is_file())


def modules_loaded(*arguments, cwd):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *MSLS[1:], "--check", *arguments],
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert "error MS101" in done.stdout
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_warm_check_loads_neither_the_parser_nor_the_interpreter(project, cache):
    heavy = {"libcst", "msls.interpreter.python.machine"}
    cold, warm = modules_loaded(cwd=project), modules_loaded(cwd=project)
    assert heavy <= cold and not heavy & warm
    assert not {"pygls", "lsprotocol", "mindspore", "numpy"} & cold
    assert heavy <= modules_loaded("--no-cache", cwd=project)


def test_no_cache_writes_nothing_and_the_project_stays_clean(project, cache):
    check_here(cwd=project)
    assert not cache.exists()
    check_here(cwd=project, cached=True)
    assert entries(cache)
    assert sorted(os.listdir(project)) == ["a.py", "b.py", "c.py"]


def test_the_cache_is_in_the_user_s_cache_folder(project, tmp_path, monkeypatch):
    monkeypatch.delenv("MSLS_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    check_here(cwd=project, cached=True)
    assert entries(tmp_path / "xdg/msls")


DAMAGE = {
    "emptied": lambda data, other: b"",
    "cut short": lambda data, other: data[: len(data) // 2],
    "binary": lambda data, other: bytes(range(256)),
    "edited": lambda data, other: data.replace(b"MS10", b"MS20"),
    "other JSON": lambda data, other: data.partition(b"\n")[0] + b"\n[[]]",
    "swapped": lambda data, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache(project, cache, damage):
    expected = check_here(cwd=project, cached=True)
    contents = {path: path.read_bytes() for path in entries(cache)}
    for (path, data), other in zip(contents.items(), [*list(contents.values())[1:], b"[]"]):
        path.write_bytes(DAMAGE[damage](data, other))
    assert check_here(cwd=project, cached=True) == expected


def test_a_cache_that_cannot_be_written(project, cache):
    """Modes do not stop root, so here other things stand where the cache would write."""
    expected = check_here(cwd=project)
    cache.write_text("not a folder")
    assert check_here(cwd=project, cached=True) == expected
    cache.unlink()
    check_here(cwd=project, cached=True)
    for path in entries(cache):
        path.unlink()
        path.mkdir()
    for folder in cache.iterdir():
        folder.chmod(0o555)
    assert check_here(cwd=project, cached=True) == expected
    assert not list(cache.glob("*/.*"))


def test_processes_can_share_a_cache(project, cache):
    releases = ["2.10", "2.0", "2.10"]
    command = [*MSLS, "--check", "--format", "json", "--mindspore-version"]
    running = [
        subprocess.Popen([*command, release], cwd=project, stdout=subprocess.PIPE)
        for release in releases
    ]
    for release, process in zip(releases, running):
        expected = check_here(cwd=project, release=release)
        assert json.loads(process.communicate()[0]) == expected
        assert check_here(cwd=project, release=release, cached=True) == expected


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(project, cache):
    path = project / "a.py"
    path.write_text(FAULTY + " " * (len(REPAIRED) - len(FAULTY)))
    before = path.stat()
    assert places(check_json("a.py", cwd=project)) == ["a.py:8 MS101"]
    path.write_text(REPAIRED)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert check_json("a.py", cwd=project) == []


def test_a_cached_finding_keeps_its_fix_and_both_languages(project, cache):
    check_here(cwd=project, cached=True)
    chinese = ("--language", "zh-CN")
    assert check_here(*chinese, cwd=project, cached=True) == check_here(*chinese, cwd=project)
    check_here("--fix", cwd=project, cached=True)
    assert (project / "a.py").read_text() == REPAIRED


def test_the_entries_of_a_project_long_unchecked_are_dropped(project, cache, tmp_path):
    check_here(cwd=project, cached=True)
    (old,) = {path.parent for path in entries(cache)}
    write_files(cache, {"of-the-user/notes.txt": "kept"})
    for folder in (old, cache / "of-the-user"):
        os.utime(folder, (0, 0))
    write_files(tmp_path / "other", {"a.py": FAULTY})
    check_here(cwd=tmp_path / "other", cached=True)
    assert not old.exists()
    assert (cache / "of-the-user/notes.txt").exists()


def test_an_importer_is_run_again_only_for_what_it_used(tmp_path, cache, monkeypatch):
    library = "def width():\n    return {}\n\ndef unused():\n    return {}\n"
    script = (
        "from mindspore import nn, ops\nimport sizes\nnn.Dense(sizes.width(), 1)(ops.ones((2, 4)))"
    )
    project, runs, run = tmp_path / "project", [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda self, path: runs.append(path.name) or run(self, path))

    def check(width, other):
        write_files(project, {"sizes.py": library.format(width, other), "train.py": script})
        runs.clear()
        return places(check_here(cwd=project, cached=True)), "train.py" in runs

    assert check(4, 0) == ([], True)
    assert check(4, 100) == ([], False)
    assert check(5, 100) == (["train.py:3 MS501"], True)
