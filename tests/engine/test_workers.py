"""Workers change no result, whatever becomes of them, and none outlives the command."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from msls.rules.report import Report
from samples import FAULTY, ONE_LINER
from support import MSLS, check_here, check_json, places, run_here, write_files

COMMAND = ["--check", "--format", "json", "--mindspore-version", "2.10", "--jobs", "2"]

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="finds workers through /proc")


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {f"n{n}.py": f"{FAULTY}# {n}\n" for n in range(100)})
    return tmp_path


def state_and_parent(pid):
    with contextlib.suppress(OSError):
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
        return state, int(parent)
    return "Z", 0


def wait_for_workers(process):
    while True:
        assert process.poll() is None, "it ended without a worker"
        pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
        if workers := [pid for pid in pids if state_and_parent(pid)[1] == process.pid]:
            return workers


def test_one_process_and_several_agree(project):
    assert check_json("--jobs", "3", "--no-cache", cwd=project) == check_here(cwd=project)


@needs_proc
def test_a_killed_worker_changes_no_result(project):
    with subprocess.Popen([*MSLS, *COMMAND], cwd=project, stdout=subprocess.PIPE) as process:
        os.kill(wait_for_workers(process)[0], signal.SIGKILL)
        assert json.loads(process.communicate()[0]) == check_here(cwd=project)


@needs_proc
def test_workers_end_when_the_command_is_killed(project):
    with subprocess.Popen([*MSLS, *COMMAND], cwd=project, stdout=subprocess.DEVNULL) as process:
        workers = wait_for_workers(process)
        process.kill()
    deadline = time.monotonic() + 30
    while alive := [pid for pid in workers if state_and_parent(pid)[0] != "Z"]:
        if time.monotonic() > deadline:
            for pid in alive:
                os.kill(pid, signal.SIGKILL)
            pytest.fail("a worker outlived the command")
        time.sleep(0.05)


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="only a forked worker inherits the fault")
@needs_proc
def test_a_file_that_kills_its_worker_costs_only_itself(tmp_path):
    write_files(tmp_path, {f"n{n}.py": ONE_LINER for n in range(9)})
    program = (
        "import os, sys\n"
        "from msls.cli.main import main\n"
        "from msls.engine.pool import Runner\n"
        "run = Runner.run\n"
        "Runner.run = lambda self, path: os._exit(1) if path.stem == 'n4' else run(self, path)\n"
        "main(sys.argv[1:])"
    )
    output = subprocess.check_output([sys.executable, "-c", program, *COMMAND], cwd=tmp_path)
    expected = [f"n{n}.py:3 MS209" if n != 4 else "n4.py:1 MS004" for n in range(9)]
    assert places(json.loads(output)) == expected
    assert "MS004" not in str(check_here(cwd=tmp_path, cached=True))


def fault_but_for_ms101(report, *arguments, fault=Report.fault, **keywords):
    return 1 / 0 if report._code == "MS101" else fault(report, *arguments, **keywords)


def test_a_rule_that_crashes_is_reported_and_the_others_go_on(tmp_path, monkeypatch):
    monkeypatch.delenv("MSLS_DEBUG")
    monkeypatch.setattr(Report, "fault", fault_but_for_ms101)
    write_files(tmp_path, {"net.py": FAULTY + ONE_LINER})
    assert places(check_here(cwd=tmp_path)) == ["net.py:1 MS004", "net.py:15 MS209"]
    assert "msls failed in MS101" in run_here("--check", cwd=tmp_path).stdout
