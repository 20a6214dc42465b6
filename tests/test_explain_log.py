"""`msls --explain -`. Logs of real runs are explained in tests/real/test_real_logs.py."""

import json
import random
import re

import pytest

from msls.knowledge import logs
from msls.rules import all_rules
from support import run_msls, write_files

# Logs that no run on a CPU gives.
ASCEND_LOGS = {
    "Reg info type int64_t is not same with function prototype aclIntArray*, func name: aclnnRoll\n"
    "terminate called after throwing an instance of 'std::bad_alloc'": ("MS205", "not from a lack"),
    "The shape inferred by custom op Gate in backward pass "
    "does not match the forward output shape": (
        "MS401",
        "became fixed",
    ),
    "OSError: could not get source code": (None, "terminal"),
    "Start compiling 'Net.construct' and it will take a while.\nEnd compiling": (None, "no error"),
}


def explained(log, cwd):
    done = run_msls("--explain", "-", "--format", "json", cwd=cwd, input=log)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("log", ASCEND_LOGS)
def test_known_messages(log, tmp_path):
    status, result = explained(log, tmp_path)
    code, words = ASCEND_LOGS[log]
    assert status == 0
    assert [each["code"] for each in result["explanations"]] == [code]
    assert words in result["explanations"][0]["meaning"]


@pytest.mark.parametrize("log", ["", "Killed", "\x00\xff" * 1000])
def test_an_unknown_log_is_said_to_be_unknown(log, tmp_path):
    done = run_msls("--explain", "-", cwd=tmp_path, input=log)
    assert (done.returncode, done.stdout) == (1, "msls does not know this log.\n")


def test_the_users_line_is_found_under_another_machines_path(tmp_path):
    write_files(tmp_path, {"src/net.py": "import mindspore\nraise_here = 1\n"})
    log = (
        'File "/home/ma-user/work/train.py", line 9, in <module>\n'
        "RuntimeError: Unsupported statement 'Try'.\n"
        "# 0 In file /home/ma-user/work/src/net.py:2, 0~10\n"
        "# 1 In file /usr/lib/python3.9/site-packages/mindspore/nn/layer/basic.py:620\n"
    )
    done = run_msls("--explain", "-", "--language", "zh-CN", cwd=tmp_path, input=log)
    assert "你的代码行: src/net.py:2\n    raise_here = 1" in done.stdout
    assert "图模式不支持" in done.stdout
    assert "MS303 unsupported-syntax" in done.stdout


def test_candidates_name_the_forward_line_or_all_fused_lines(tmp_path):
    frames = "In file a.py:3/ x = f(x)/\nIn file a.py:4/ x = g(x)/\n"
    for heading, lines in (("forward node", [3]), ("code", [3, 4])):
        log = f"In file b.py:1\nCorresponding {heading} candidate:\n{frames}"
        assert [place["line"] for place in explained(log, tmp_path)[1]["places"]] == lines


def test_every_explanation_names_a_rule_that_exists():
    known = (*logs.graph.EXPLANATIONS, *logs.custom.EXPLANATIONS, *logs.usage.EXPLANATIONS)
    assert {each.rule for each in known} - {None} <= all_rules().keys()
    assert all(re.search("[\u4e00-\u9fff]", each.meaning.zh + each.repair.zh) for each in known)


def test_scraps_of_logs_give_well_formed_frames():
    scraps = [
        "In file ",
        "a.py",
        ":",
        "7",
        "~",
        ", ",
        "\n",
        'File "',
        '", line ',
        "9" * 30,
        "\x1b[1m",
    ]
    choices = random.Random(5)
    for _ in range(300):
        log = "".join(choices.choices(scraps, k=40))
        for frame in (*logs.graph_frames(log), *logs.python_frames(log)):
            assert frame.path and "\n" not in frame.path and 0 <= frame.line < 10**7
