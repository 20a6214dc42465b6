import os

import pytest

from samples import FAULTY, ONE_LINER
from support import check_here, check_json, places, run_here, run_msls, write_files


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--check net.py missing.py", "`missing.py` does not exist"),
        ("--check net.py/inside", "`net.py/inside` does not exist"),
        ("--check missing --language zh-CN", "`missing` 不存在"),
        ("--check --frobnicate", "--frobnicate"),
        ("--check --sel MS1", "--sel"),
        ("--check --select", "--select"),
        ("--check --select MS9999", "unknown rule `MS9999`"),
        ("--check --ignore E501", "unknown rule `E501`"),
        ("--check --select=", "`select`"),
        ("--check --format xml", "`format` must be one of text, concise, json, sarif, github"),
        ("--check --mode eager", "`mode` must be one of"),
        ("--check --device-target NPU", "`device-target` must be one of"),
        ("--check --language fr", "`language` must be one of"),
        ("--check --mindspore-version latest", "`mindspore-version` must be a release"),
        ("--check --jobs 0", "`jobs` must be a positive whole number"),
        ("--check --python nowhere/python", "nowhere/python` does not exist"),
        ("--check --explain MS101", "not allowed with"),
        ("--explain MS9999", "unknown rule `MS9999`"),
        ("net.py", "--check"),
        ("--diff", "--check"),
    ],
)
def test_bad_arguments_exit_2_and_name_the_cause(tmp_path, arguments, cause):
    write_files(tmp_path, {"net.py": FAULTY})
    done = run_here(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_missing_path_stops_the_real_command_before_any_fix(tmp_path):
    write_files(tmp_path, {"net.py": FAULTY})
    done = run_msls("--check", "--fix", "net.py", "missing.py", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "msls: `missing.py` does not exist\n")
    assert (tmp_path / "net.py").read_text() == FAULTY


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("import mindspore\n# 网络\n".encode("gbk"), 2, "looks like GBK"),
        ("import mindspore\r\r# 网络\r".encode("gbk"), 3, "looks like GBK"),
        (b"import mindspore\n\n\nx = '\xff'\n", 4, "byte 0xff is not valid UTF-8"),
        (b"\xef\xbb\xbf\n\xff", 2, "byte 0xff is not valid UTF-8;"),
        (FAULTY.encode("utf-16"), 1, "UTF-16"),
        (FAULTY.encode("utf-16-le"), 1, "UTF-16"),
        (b"# coding: klingon\nimport mindspore\n", 1, "`klingon`"),
        (b"# coding: hex\nimport mindspore\n", 1, "`hex`"),
        (bytes(range(256)), 3, "is not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_undecodable_file_is_a_finding_and_others_are_checked(tmp_path, content, line, cause):
    write_files(tmp_path, {"a.py": content, "b.py": f"import a\n{FAULTY}"})
    findings = check_here(cwd=tmp_path)
    assert places(findings) == [f"a.py:{line} MS002", "b.py:9 MS101"]
    assert findings[0]["severity"] == "error" and cause in findings[0]["message"]
    for name in ("text", "sarif", "github"):
        assert "MS002" in run_here("--check", "--format", name, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("# 网络\n# coding: gbk\n", "gbk"),
        ("# coding=gbk 网络\n\n", "gbk"),
        ("#!/bin/python\r# -*- coding: gbk-dos -*-\r", "gbk"),
        ("# coding: utf8\n\n", "utf-8-sig"),
        ("pass\n# coding: klingon\n", "utf-8"),
    ],
)
def test_forms_of_a_coding_line(tmp_path, head, encoding):
    write_files(tmp_path, {"net.py": f"{head}{ONE_LINER}# 网络\n".encode(encoding)})
    assert places(check_here(cwd=tmp_path)) == ["net.py:5 MS209"]


def test_a_named_pipe_is_reported_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    assert places(check_json("pipe.py", cwd=tmp_path, timeout=120)) == ["pipe.py:1 MS002"]


def test_a_file_name_that_is_not_utf8(tmp_path):
    try:
        write_files(tmp_path, {os.fsdecode("网络.py".encode("gbk")): FAULTY})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    done = run_msls("--check", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert ".py:8:9: error MS101" in done.stdout


def test_a_syntax_error_counts_only_where_mindspore_is_used(tmp_path):
    write_files(
        tmp_path,
        {
            "direct.py": f"{ONE_LINER}print 'old'\n",
            "indirect.py": "import direct\nprint 'old'\n",
            "unrelated.py": "print 'old'\n",
        },
    )
    findings = check_here(cwd=tmp_path)
    assert places(findings) == ["direct.py:3 MS209", "direct.py:4 MS001", "indirect.py:2 MS001"]
    assert {finding["severity"] for finding in findings} == {"error"}


@pytest.mark.parametrize(
    "broken",
    ["x = (1,", "x = 'open", "def f(:", "if x", "x = 1 +", "  x = 1", "x = \0", "print（1）", "@"],
)
def test_a_broken_line_leaves_the_findings_around_it(tmp_path, broken):
    write_files(tmp_path, {"net.py": f"{ONE_LINER}pass\n{broken}\nnn.LayerNorm(5)\n"})
    first, error, last = places(check_here(cwd=tmp_path))
    assert (first, error, last) == ("net.py:3 MS209", "net.py:5 MS001", "net.py:6 MS209")


def test_valid_code_that_libcst_rejects_is_information(tmp_path):
    write_files(tmp_path, {"net.py": "import mindspore\ndef f(* rest):\n    (size): int = 3\n"})
    (finding,) = check_here(cwd=tmp_path)
    assert (finding["code"], finding["severity"]) == ("MS003", "information")
    assert finding["message"].startswith("not analysed")
    assert run_here("--check", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("content", [b"", b"\n", b"\xef\xbb\xbf", b"import mindspore", b"# only"])
def test_files_with_next_to_nothing(tmp_path, content):
    write_files(tmp_path, {"net.py": content})
    assert check_here(cwd=tmp_path) == []
