"""`msls --explain -`. Logs of real runs are explained in tests/real/test_real_logs.py."""

import io
import json
import random
import re
import tracemalloc

import pytest

from msls.engine.logs import symptoms
from msls.knowledge import logs
from msls.knowledge.logs.excerpt import excerpt_of
from msls.knowledge.logs.tracebacks import graph_frames, python_frames
from msls.rules import all_rules
from support import explain_here as explained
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


def test_every_explanation_names_a_rule_that_exists_and_fills_its_fields():
    assert {each.rule for each in logs.KNOWN} - {None} <= all_rules().keys()
    for each in logs.KNOWN:
        assert re.search("[\u4e00-\u9fff]", each.meaning.zh + each.repair.zh)
        if groups := {name.rstrip("_") for name in re.compile(each.pattern).groupindex}:
            fields = [set(re.findall(r"{(\w+)}", text)) for text in each.meaning]
            assert fields[0] == fields[1] <= groups, each.pattern


def test_it_is_said_of_every_rule_how_it_shows_in_a_log():
    assert symptoms.SHOWS_AS.keys() == all_rules().keys()
    assert {
        code for code, topic in symptoms.SHOWS_AS.items() if topic
    } >= symptoms.FAIL_DEEP_INSIDE | symptoms.OF_ANY_CALL | symptoms.LEAD_TO_ERRORS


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
        for frame in (*graph_frames(log), *python_frames(log)):
            assert frame.path and "\n" not in frame.path and 0 <= frame.line < 10**7


SCRIPT = """\
from mindspore import nn, ops

x = ops.ones((2, 3))
y = ops.sum(x, axis=1)  # 求和
nn.Dense(4, 2)(x)
"""
ERROR = "TypeError: sum() got an unexpected keyword argument 'axis'\n"
TRACEBACK = f"""\
Traceback (most recent call last):
  File "/home/用户/训练.py", line 4, in <module>
    y = ops.sum(x, axis=1)  # 求和
{ERROR}"""


def summary(log, cwd):
    result = explained(log, cwd, "--mindspore-version", "2.10")[1]
    told = [(each["code"], each["basis"]) for each in result["explanations"]]
    return told, [tuple(place.values()) for place in result["places"]]


@pytest.mark.parametrize(
    "log",
    [
        TRACEBACK.encode("gbk"),
        TRACEBACK.replace("\n", "\r\n").encode("utf-16"),
        "训练开始\n".encode() * 9000 + b"step\n" * 9000 + TRACEBACK.encode("gbk"),
        TRACEBACK.replace("TypeError", "\x1b[1;35mTypeError\x1b[0m").replace(
            "4", "\x1b[35m4\x1b[0m"
        ),
        "".join(
            f"2025-01-0{n} [rank{n}]: {line}\n" for n, line in enumerate(TRACEBACK.splitlines())
        ),
        TRACEBACK * 8,
        TRACEBACK
        + "Exception ignored in: <function f>\n"
        + TRACEBACK.replace(ERROR, "KeyError: 'k'"),
        TRACEBACK + "\nDuring handling of the above exception, another exception occurred:\n\n"
        'Traceback (most recent call last):\n  File "/a/launch.py", line 1, in <module>\n'
        "RuntimeError: the job has failed\n",
    ],
    ids="gbk utf-16 mixed coloured prefixed ranks ignored chained".split(),
)
def test_a_traceback_is_read_however_it_was_written(log, tmp_path):
    write_files(tmp_path, {"训练.py": SCRIPT})
    assert summary(log, tmp_path) == ([("MS703", "code")], [("训练.py", 4)])


def test_a_line_that_has_moved_is_followed(tmp_path):
    write_files(tmp_path, {"训练.py": "import os\n" + SCRIPT})
    assert summary(TRACEBACK, tmp_path) == ([("MS703", "code")], [("训练.py", 5)])


@pytest.mark.parametrize(
    "files", [{}, {"训练.py": SCRIPT.replace("ops.sum(x, axis", "ops.max(x, d")}]
)
def test_without_the_file_that_ran_only_the_quoted_line_counts(files, tmp_path):
    write_files(tmp_path, files)
    assert summary(TRACEBACK, tmp_path) == ([("MS703", "line")], [("/home/用户/训练.py", 4)])


@pytest.mark.parametrize(
    ("error", "told"),
    [
        ("KeyboardInterrupt", []),
        ("RuntimeError: Out of memory", [(None, "message")]),
        ("NameError: name 'x' is not defined", [(None, "message")]),
        ("AttributeError: 'tuple' object has no attribute 'shape'", [(None, "message")]),
        ("ConnectionResetError: the peer has gone", []),
    ],
)
def test_a_finding_on_the_line_is_not_blamed_for_another_error(error, told, tmp_path):
    write_files(tmp_path, {"训练.py": SCRIPT})
    assert summary(TRACEBACK.replace(ERROR, error), tmp_path) == (told, [("训练.py", 4)])


# A faulty call, its rule, a message that it gives, and some that other faults give.
OWN_AND_OTHERS = {
    "nn.Dense([10], 2)": (
        "MS209",
        "TypeError: For 'Dense', the 'in_channels' must be int, but got 'list'",
        "TypeError: For 'Dense', the 'out_channels' must be int, but got 'list'",
        "TypeError: For 'Dense', the 'in_channels' must be int, but got 'float'",
        "TypeError: For 'UniformReal', the 'seed' must be int, but got 'list'",
        "ValueError: The 'axis' must be in the range of [-2, 2), but got 2.",
    ),
    "x.reshape(4, 5)": (
        "MS506",
        "ValueError: proposed_shape '[const vector]{4, 5}' is invalid for input of size 6",
        "ValueError: proposed_shape '[const vector]{4, 7}' is invalid for input of size 300",
        "ValueError: For 'Transpose', size of perm should equal to rank of x, but got 7 and 8!",
    ),
    "ops.mean(x, 4)": (
        "MS507",
        "ValueError: For primitive[ReduceMean], the axis value must be in [-2,2), but got 4.",
        "ValueError: For primitive[Concat], the axis value must be in [-3,3), but got 7.",
        "ValueError: Input prob is not within the required interval of [0.0, 1.0].",
    ),
}


@pytest.mark.parametrize("call", OWN_AND_OTHERS)
def test_a_finding_is_the_cause_only_of_a_message_that_agrees_with_it(call, tmp_path):
    code, own, *others = OWN_AND_OTHERS[call]
    write_files(tmp_path, {"a.py": f"from mindspore import nn, ops\nx = ops.ones((2, 3))\n{call}"})

    def told(error):
        log = (
            f'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    {call}\n'
            f'  File "/lib/mindspore/ops/a.py", line 9, in _check\n    raise error\n{error}\n'
        )
        return explained(log, tmp_path, "--mindspore-version", "2.10")[1]["explanations"][0]

    assert (told(own)["code"], told(own)["basis"]) == (code, "code")
    for other in map(told, others):
        assert other["basis"] == "message", other["error"]
        assert f"does not bear out ({code})" in other["notes"][-1]


@pytest.mark.parametrize(
    "heading",
    [
        "Cell In[7], line 2",
        "Input In [7], in <cell line: 2>()",
        "<ipython-input-7-0a1b> in <module>",
    ],
)
def test_a_cell_is_found_by_its_text(heading, tmp_path):
    lines = SCRIPT.splitlines(keepends=True)
    cells = [{"cell_type": "code", "source": each} for each in (lines[:2], lines[2:])]
    log = (
        f"{'-' * 75}\nTypeError     Traceback (most recent call last)\n{heading}\n"
        f"      1 {lines[2]}\x1b[0;32m----> 2\x1b[0m {lines[3]}\n"
        "File ~/env/lib/python3.9/site-packages/lib.py:12, in wrapper(*args)\n"
        f"---> 12 return f(*args)\n\n{ERROR}"
    )
    assert summary(log, tmp_path) == ([("MS703", "line")], [("In[7]", 2)])
    write_files(tmp_path, {"a.ipynb": json.dumps({"nbformat": 4, "cells": cells})})
    assert summary(log, tmp_path) == ([("MS703", "code")], [("a.ipynb", 2, 2)])


class LongLog(io.RawIOBase):
    """60 MB of the same, with a traceback in the middle."""

    def __init__(self, filler):
        half = [filler * (8000 // len(filler))] * 3750
        self._parts = iter([*half, b"\n" + TRACEBACK.encode(), *half])
        self._rest = b""

    def readable(self):
        return True

    def readinto(self, buffer):
        self._rest = self._rest or next(self._parts, b"")
        part, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(part)] = part
        return len(part)


@pytest.mark.parametrize("filler", [b"loss 0.1\n", b"#", b"[ERROR] retry\n", b"OSError: again\n"])
def test_an_error_in_the_middle_of_a_long_log_is_found_in_bounded_memory(filler):
    tracemalloc.start()
    try:
        excerpt = excerpt_of(io.BufferedReader(LongLog(filler)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 12_000_000
    assert [each.trail[0].line for each in logs.failures_in(excerpt)] == [4]


@pytest.mark.parametrize("unit", ["a", "-", "<", "'", "\n", "a.", "Argument a with value "])
@pytest.mark.parametrize("start", ["", "Traceback (most recent call last):\nTypeError: "])
def test_a_long_run_of_one_thing_is_not_explained(start, unit):
    (failure,) = logs.failures_in(start + unit * (100_000 // len(unit)))
    assert logs.read(failure) is None
