"""Settings, from the command line and from files."""

import json

import pytest

from samples import FAULTY, MODE_DEPENDENT, ONE_LINER, REPAIRED, SWAPPED
from support import check_here, places, run_here, write_files


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {"a.py": FAULTY, "b.py": SWAPPED, "c.py": ONE_LINER})
    return tmp_path


def codes(*arguments, cwd):
    return " ".join(finding["code"] for finding in check_here(*arguments, cwd=cwd))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "MS101 MS102 MS209"),
        ("--select MS1", "MS101 MS102"),
        ("--select ms102,argument-form", "MS102 MS209"),
        ("--select MS101 --select MS209", "MS101 MS209"),
        ("--ignore MS1", "MS209"),
        ("--select ALL --ignore bprop-signature", "MS102 MS209"),
        ("--select MS101,MS2 --ignore MS1", "MS101 MS209"),
        ("--select MS101 --ignore MS101", ""),
    ],
)
def test_select_and_ignore(project, options, expected):
    assert codes(*options.split(), cwd=project) == expected


@pytest.mark.parametrize(
    ("options", "severities"),
    [
        ("", ["information"]),
        ("--mode auto", ["information"]),
        ("--mode pynative", []),
        ("--mode graph", ["error"]),
        ("--mode GRAPH --device-target cpu", ["error"]),
    ],
)
def test_the_mode_decides_the_severity(tmp_path, options, severities):
    write_files(tmp_path, {"net.py": MODE_DEPENDENT})
    assert [each["severity"] for each in check_here(*options.split(), cwd=tmp_path)] == severities


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("msls.toml", b'ignore = ["MS1"]\n'),
        ("msls.toml", b'[tool.msls]\nignore = ["MS1"]\n'),
        ("msls.toml", b'\xef\xbb\xbfignore = "MS101, MS102"\r\n'),
        ("msls.toml", '# 设置\nselect = ["MS2"]'.encode()),
        ("pyproject.toml", b'\xef\xbb\xbf[tool.msls]\r\nignore = ["MS1"]\r\n'),
        ("pyproject.toml", b'tool.msls = { exclude = ["a.py", "./b.py"] }'),
    ],
)
def test_forms_of_a_settings_file(project, name, content):
    write_files(project, {name: content})
    assert codes(cwd=project) == "MS209"


@pytest.mark.parametrize(
    ("written", "release"), [("2.10", "2.10"), ("2.0", "2.0"), ('"2.3.1"', "2.3.1")]
)
def test_a_release_may_be_written_as_a_number(tmp_path, written, release):
    write_files(tmp_path, {"msls.toml": f"mindspore-version = {written}"})
    assert f"Assumed MindSpore {release} (as set)" in run_here("--check", cwd=tmp_path).stdout


def test_msls_toml_beats_pyproject_and_the_command_line_beats_both(project):
    write_files(
        project,
        {"pyproject.toml": '[tool.msls]\nselect = ["MS2"]', "msls.toml": 'ignore = ["MS101"]'},
    )
    assert codes(cwd=project) == "MS102 MS209"
    assert codes("--ignore", "MS102", cwd=project) == "MS209"
    assert codes("--select", "MS1", cwd=project) == "MS101 MS102"


def test_each_file_takes_the_nearest_settings(tmp_path):
    write_files(
        tmp_path,
        {
            "msls.toml": 'ignore = ["MS101"]',
            "plain/pyproject.toml": '[project]\nname = "uses-msls"',
            "plain/net.py": FAULTY,
            "own/msls.toml": "",
            "own/deep/net.py": FAULTY,
        },
    )
    assert places(check_here(cwd=tmp_path)) == ["own/deep/net.py:8 MS101"]
    assert check_here(cwd=tmp_path / "plain") == []


def test_a_file_can_set_the_format_the_language_and_fixing(project):
    write_files(project, {"msls.toml": 'format = "json"\nlanguage = "zh-CN"\nfix = true\njobs = 1'})
    (left,) = json.loads(run_here("--check", "a.py", "b.py", cwd=project).stdout)
    assert left["code"] == "MS102" and not left["message"].isascii()
    assert (project / "a.py").read_text() == REPAIRED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("msls.toml", b"mode = ", "cannot be read"),
        ("msls.toml", "# 设置".encode("gbk"), "cannot be read"),
        ("msls.toml", 'mode = "graph"'.encode("utf-16"), "cannot be read"),
        (
            "pyproject.toml",
            '[tool.msls]\nmode = "graph"'.encode("utf-16"),
            "save the file as UTF-8",
        ),
        ("pyproject.toml", "[tool]\nmsls.jobs = 1".encode("utf-16-be"), "save the file as UTF-8"),
        ("pyproject.toml", "# 设置\n[tool.msls]".encode("gbk"), "save the file as UTF-8"),
        ("msls.toml", b"a = " + b"[" * 20000, "cannot be read"),
        ("msls.toml", b'mindspore_version = "2.7"', "did you mean `mindspore-version`?"),
        ("msls.toml", b'mode = "eager"', "`mode` must be one of auto, graph, pynative"),
        ("msls.toml", b"mindspore-version = 2", "`mindspore-version` must be a release"),
        ("msls.toml", b"select = [101]", "`select` must be a list of strings"),
        ("msls.toml", b'fix = "yes"', "`fix` must be true or false"),
        ("msls.toml", b"jobs = 0", "`jobs` must be a positive whole number"),
        ("msls.toml", b'python = "a\\u0000/b"', "`python` must be"),
        ("msls.toml", b'ignore = ["MS9999"]', "unknown rule `MS9999`"),
        ("msls.toml", b'mode = "graph"\n[tool.msls]\nfix = true', "both"),
        ("pyproject.toml", b"[tool.msls\n", "cannot be read"),
        ("pyproject.toml", b"[tool]\nmsls = 1", "must be a table"),
        ("sub/msls.toml", b"colour = 1", "unknown setting `colour`"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_broken_settings_file_is_named_with_the_cause(project, name, content, cause):
    write_files(project, {name: content, "sub/net.py": FAULTY})
    done = run_here("--check", "--fix", cwd=project)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert name in done.stderr or "unknown rule" in cause
    assert (project / "a.py").read_text() == FAULTY


def test_a_broken_pyproject_without_msls_settings_is_not_our_business(project):
    write_files(project, {"pyproject.toml": '[project\ndependencies = ["msls"]'})
    assert codes(cwd=project) == "MS101 MS102 MS209"
