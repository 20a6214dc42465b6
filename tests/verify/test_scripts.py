"""A whole script: its errors, and the ways in which it can end."""

import ast
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from msls.verify import runner
from support import MSLS, environment_python, run_here, run_msls, write_files
from verify.helpers import WAITING, code, found, is_running, marked_line, wait_until


def test_a_graph_error_is_placed_explained_and_leaves_no_litter(verify, release, project):
    text = code("""
        ms.set_context(mode=ms.GRAPH_MODE)

        class Net(nn.Cell):
            def construct(self, x):
                y = x + 1
                return ops.matmul(y, y)  # here

        Net()(ops.ones((2, 3), ms.float32))
    """)
    result = verify({"模型 1/net.py": text}, "模型 1/net.py")
    assert found(result) == [("MS901", "error", marked_line(text))]
    assert result["findings"][0]["related"][-1]["line"] == 11
    assert "-----" not in result["findings"][0]["message"]
    assert [path.name for path in project.rglob("*")] == ["模型 1", "net.py"]


def test_a_kernel_that_fails_in_a_graph_gets_its_line_from_pynative_mode(verify):
    text = code("""
        ms.set_context(mode=ms.GRAPH_MODE)

        class Net(nn.Cell):
            def construct(self, x, index):
                return ops.gather(x, index, 0) + 1  # here

        print(Net()(ops.ones(3, ms.float32), Tensor([7], ms.int32)))
    """)
    assert found(verify(text)) == [("MS901", "error", marked_line(text))]


def test_a_static_finding_is_confirmed_only_if_the_run_reached_it(verify):
    helper = code("""
        class Square(nn.Cell):
            def construct(self, x):
                return x * x

            def bprop(self, x, dout):
                return (2 * x * dout,)

        class Unused(Square):
            def bprop(self, x):
                return (x,)
    """)
    result = verify(helper + "ms.grad(Square())(ops.ones(2, ms.float32))\n")
    listed = [(f["code"], f["line"], f["confirmed"]) for f in result["findings"]]
    assert listed == [("MS901", 8, False), ("MS101", 8, True)]


@pytest.mark.parametrize(
    ("line", "status", "rule", "words"),
    [
        ("import ctypes; ctypes.string_at(0)", "crashed", "MS902", "SIGSEGV"),
        ("import os; os.abort()", "crashed", "MS902", "SIGABRT"),
        ("import sys; sys.exit(3)", "failed", "MS901", "sys.exit(3)"),
        ("input()", "failed", "MS901", "EOFError"),
        ("x = (", "failed", "MS901", "SyntaxError"),
    ],
)
def test_each_bad_end_has_a_status_and_a_line(verify, release, line, status, rule, words):
    result = verify(f"import mindspore\n{line}\n")
    assert (result["status"], found(result)) == (status, [(rule, "error", 2)])
    assert words in result["findings"][0]["message"]
    assert verify("import mindspore\n")["status"] == "passed"


def test_leaving_early(verify):
    assert verify("import os\nos._exit(0)\n")["status"] == "crashed"
    result = verify("import sys\nsys.exit(0)\n")
    assert (result["status"], "sys.exit(0)" in result["notes"][0]) == ("passed", True)


def test_a_hang_times_out_on_its_line_and_leaves_no_process(verify, release, tmp_path):
    pids = tmp_path / "pids"
    result = verify(WAITING.format(pids=str(pids)), "net.py", "--timeout", "4")
    assert (result["status"], found(result)) == ("timeout", [("MS903", "error", 6)])
    assert not any(map(is_running, pids.read_text().split()[:2]))


def test_a_flood_of_output_is_cut_and_cannot_pose_as_a_result(verify, release):
    text = f"""
        import os
        print("first")
        for _ in range(2000):
            os.write(1, b"\\xff" * 20000 + b'\\n{runner.MARK}{{"results": []}}\\n')
        raise ValueError("last")
    """
    result = verify(text)
    assert found(result) == [("MS901", "error", 5)]
    assert len(result["log"]) < 100_000
    assert all(word in result["log"] for word in ("first", "left out", "last"))


def test_a_file_that_only_defines_says_that_nothing_ran(verify):
    result = verify(code("class Net(nn.Cell):\n    def construct(self, x):\n        return x\n"))
    assert "net.py::NAME" in result["notes"][0]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_ending_the_command_ends_the_run(project, tmp_path, ending):
    pids, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    write_files(project, {"net.py": WAITING.format(pids=str(pids))})
    command = [*MSLS, "--verify", "net.py", "--python", environment_python("mindspore-2.10")]
    with subprocess.Popen(
        command,
        cwd=project,
        env={**os.environ, "TMPDIR": str(scratch)},
        # A shell ignores SIGINT in what it starts in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(pids.exists)
        process.send_signal(ending)
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    assert not list(scratch.iterdir())


def test_the_text_report_in_chinese(project):
    write_files(project, {"net.py": "import mindspore\n1 / 0\n", "numpy.py": "raise SystemExit(9)"})
    python = environment_python("mindspore-2.10")
    done = run_msls("--verify", "net.py", "--python", python, "--language", "zh-CN", cwd=project)
    assert done.returncode == 1
    assert "net.py:2:1: 错误 MS901 ZeroDivisionError" in done.stdout
    assert done.stdout.endswith("net.py：失败（CPU，MindSpore 2.10.0）\n")


def test_a_python_without_mindspore_is_unavailable(project, tmp_path):
    write_files(tmp_path, {"project/net.py": "", "python": f'#!/bin/sh\nexec {MSLS[0]} -S "$@"\n'})
    (tmp_path / "python").chmod(0o755)
    done = run_here(
        "--verify=net.py", "--python", tmp_path / "python", "--format=json", cwd=project
    )
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["device"]) == (2, "unavailable", None)
    assert "No module named 'mindspore'" in result["reason"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.py"], "is not a file"),
        (["net.py::Absent"], "does not define"),
        (["net.py::Net()[0]"], "a call of one"),
        (["net.py::Net", "--input", "2,,3"], "sizes or names"),
        (["net.py", "--input", "2"], "needs a Cell"),
    ],
)
def test_a_bad_request_is_refused(project, arguments, words):
    write_files(project, {"net.py": "class Net: pass\n"})
    done = run_here("--python", MSLS[0], "--verify", *arguments, cwd=project)
    assert (done.returncode, words in done.stderr) == (2, True)


def test_the_runner_has_the_syntax_of_python_3_7_and_imports_nothing_of_msls():
    for path in Path(runner.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"), feature_version=(3, 7))):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                assert "msls" not in ast.dump(node)
