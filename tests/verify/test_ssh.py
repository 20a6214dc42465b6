"""The check on another host, through a real sshd that these tests start on loopback."""

import os
import platform
import shlex
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lsp.client import Editor, ResponseError
from support import environment_python, run_here, write_files
from verify.helpers import WAITING, code, contents, found, is_running, marked_line, wait_until
from verify.sshd import host_options


@pytest.fixture
def remote(verify, ssh_config):
    def run(files, target="net.py", *options, release="2.10"):
        where = host_options(ssh_config, environment_python(f"mindspore-{release}"))
        return verify(files, target, *where, *options)

    return run


def test_a_cell_fails_on_its_line_over_there(remote, release):
    layers = code("""
        class Square(nn.Cell):
            def construct(self, x):
                return ops.matmul(x, x)  # here
    """)
    files = {"net.py": "from parts.layers import Square\n", "parts/layers.py": layers}
    result = remote(files, "net.py::Square", "--input", "2,3", release=release)
    assert (result["host"], result["device"]) == ("npu", "CPU")
    assert result["mindspore"] == f"{release}.0"
    assert found(result) == [("MS901", "error", marked_line(layers))]
    assert result["findings"][0]["path"] == "parts/layers.py"


def test_only_the_files_that_it_needs_are_sent(remote, project):
    text = """
        import importlib, os
        assert "SSH_CONNECTION" in os.environ
        assert open(os.path.join("data", "a.txt")).read() == "a"
        assert importlib.import_module("plugin").NAME == "plugin"
        assert sorted(os.listdir()) == ["da" "ta", "net.py", "plug" "in.py"], os.listdir()
        open("data/a.txt", "w").write("changed")
    """
    others = {"data/a.txt": "a", "plugin.py": "NAME = 'plugin'", "unused.py": "", "key.pem": ""}
    write_files(project, {"net.py": text, **others})
    before = contents(project)
    result = remote({})
    assert result["status"] == "passed", result["log"]
    assert contents(project) == before


def test_paths_reach_the_remote_shell_as_text_and_the_setup_runs(remote, tmp_path):
    marker = tmp_path / "marker"
    odd = "a b'\";$(touch $MARKER)`touch $MARKER`"
    real = environment_python("mindspore-2.10")
    write_files(tmp_path, {f"{odd}/python": f'#!/bin/sh\nexec {shlex.quote(str(real))} "$@"\n'})
    (tmp_path / odd / "python").chmod(0o755)
    setup = f"export MARKER={shlex.quote(str(marker))} CANN=ready; echo noise; cat # a comment"
    files = {f"-{odd}.py": "import os\nassert os.environ['CANN'] == 'ready'\n"}
    options = ("--remote-python", tmp_path / odd / "python", "--remote-setup", setup)
    assert remote(files, f"./-{odd}.py", *options)["status"] == "passed"
    assert not marker.exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--device-target", "Ascend", "--device-id", "1"], "Unsupported device target Ascend"),
        (["--remote-python", "/no/python"], "/no/python"),
        (["--remote-setup", "echo no CANN here >&2; false"], "no CANN here"),
        (["--host", "msls-nobody@npu"], "Permission denied"),
    ],
)
def test_what_the_host_lacks_is_unavailable(remote, options, words):
    result = remote("import mindspore\n", "net.py", *options)
    assert (result["status"], result["device"]) == ("unavailable", None)
    assert words in result["reason"]


def test_a_host_without_cann_is_told_how_to_load_it(remote):
    result = remote(code("ms.set_context(device_target='Ascend')"))
    assert ("--remote-setup" in result["reason"], "--host" in result["reason"]) == (True, False)
    assert "--remote-setup" in remote(code("print(1)"))["notes"][0]


def test_what_arguments_and_configurations_name_is_sent(remote):
    files = {
        "net.py": "import os\nprint(sorted(n for _, _, names in os.walk('.') for n in names))\n",
        "configs/a.yaml": "base: base.json\ndata:\n  - sets/my train  # a comment\n",
        "configs/base.json": '{"vocabulary": "words.txt"}',
        **dict.fromkeys(("sets/my train/1", "sets/test/2", "sets/unused/3", "words.txt"), ""),
    }
    result = remote(files, "net.py", "--", "--config", "configs/a.yaml", "--test=sets/test")
    assert "['1', '2', 'a.yaml', 'base.json', 'net.py', 'words.txt']" in result["log"]


def test_native_code_is_sent_whole_and_one_for_another_processor_is_not_blamed(remote, project):
    text = """
        import os
        here = os.path.dirname(__file__)
        assert os.path.exists((here + "/kern/add.cc:Add").partition(":")[0])
        assert sorted(os.listdir(here + "/ke" + "rn")) == ["add.cc", "add" + ".h", "more" + ".h"]
        import fast
    """
    other = b"\xb7" if platform.machine() == "x86_64" else b"\x3e"
    program = Path(shutil.which("true")).read_bytes()
    files = {
        "net.py": text,
        "kern/add.cc": '#include "add.h"',
        "kern/add.h": '#include "more.h"',
        "kern/more.h": "",
        "kern/unused.h": "",
        "fast.so": program[:18] + other + program[19:],
    }
    result = remote(files)
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert "`fast.so` was built for" in result["reason"]


@pytest.mark.parametrize("way", ["", "mirror"])
def test_a_host_that_shares_the_project_does_not_change_it(remote, project, monkeypatch, way):
    monkeypatch.setenv("MSLS_ISOLATION", way)
    text = f"assert open('{project}/a', 'r+').write('new')\n"
    assert remote({"net.py": text, "a": "old"})["status"] == "passed"
    assert (project / "a").read_text() == "old"


def test_a_remote_crash_is_no_failure_of_ssh(remote):
    result = remote("import ctypes\nctypes.string_at(0)\n")
    assert (result["status"], found(result)) == ("crashed", [("MS902", "error", 2)])


def test_a_lost_connection_is_unavailable_and_leaves_nothing(remote, tmp_path, monkeypatch):
    pids, scratch, own = tmp_path / "pids", tmp_path / "scratch", tmp_path / "ssh.pid"
    scratch.mkdir()
    wrapper = f'#!/bin/sh\necho $$ > "{own}"\nexec "{shutil.which("ssh")}" "$@"\n'
    write_files(tmp_path, {"bin/ssh": wrapper})
    (tmp_path / "bin/ssh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")

    def cut():
        wait_until(pids.exists)
        os.kill(int(own.read_text()), signal.SIGKILL)

    with ThreadPoolExecutor() as threads:
        threads.submit(cut)
        setup = f"export TMPDIR={shlex.quote(str(scratch))}"
        result = remote(WAITING.format(pids=str(pids)), "net.py", "--remote-setup", setup)
    assert (result["status"], "connection to npu was lost" in result["reason"]) == (
        "unavailable",
        True,
    )
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    assert not list(scratch.iterdir())


def test_the_editor_sends_unsaved_edits_and_cancels(ssh_config, project, tmp_path):
    pids = tmp_path / "pids"
    python = str(environment_python("mindspore-2.10"))
    settings = {"host": "npu", "sshConfig": str(ssh_config), "remotePython": python}
    write_files(project, {"net.py": "import helper\n", "helper.py": ""})
    with Editor(project, settings=settings) as editor:
        editor.open("helper.py", WAITING.format(pids=str(pids)))
        params = {"command": "msls.server.verify", "arguments": [{"uri": editor.uri("net.py")}]}
        request = editor.start_request("workspace/executeCommand", params)
        wait_until(pids.exists)
        editor.notify("$/cancelRequest", {"id": request})
        with pytest.raises(ResponseError):
            editor.response(request)
        wait_until(lambda: not any(map(is_running, pids.read_text().split())))


@pytest.mark.parametrize("host", ["-V", "-oPort=1", "a b", "a;b", "a$(b)", "a`b`", "me@-V", "a\n"])
def test_a_host_that_is_no_name_never_reaches_ssh(project, tmp_path, monkeypatch, host):
    write_files(tmp_path, {"project/net.py": "", "bin/ssh": f"#!/bin/sh\n: > {tmp_path}/ran\n"})
    (tmp_path / "bin/ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    done = run_here("--verify", "net.py", f"--host={host}", cwd=project)
    assert (done.returncode, "must be a name or an address" in done.stderr) == (2, True)
    assert not Path(tmp_path, "ran").exists()


def test_checking_starts_nothing_that_the_settings_name(project, tmp_path, monkeypatch):
    tool = f"#!/bin/sh\n: > {tmp_path}/ran\n"
    settings = 'python = "../bin/ssh"\nhost = "npu"\nremote-setup = "true"\nfix = true\n'
    write_files(
        tmp_path, {"project/net.py": code(""), "project/msls.toml": settings, "bin/ssh": tool}
    )
    (tmp_path / "bin/ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert run_here("--check", cwd=project).returncode == 0
    assert not (tmp_path / "ran").exists()
    assert run_here("--verify", "net.py", cwd=project).returncode == 2
    assert (tmp_path / "ran").exists()


def test_the_script_that_makes_a_cell_is_sent_with_it(remote):
    files = {
        "net.py": code("def make(cfg):\n    return nn.Dense(cfg.width, 2)\n"),
        "config.py": "class Config:\n    width = 3\n",
        "train.py": "from config import Config\nfrom net import make\nmake(Config())\n",
    }
    result = remote(files, "net.py::make")
    assert result["status"] == "passed", result
    assert "`2,3:float32`" in result["notes"][1]


def test_a_rehearsal_gets_its_arguments_and_the_data_that_they_name(remote):
    text = code("""
        import sys
        data = ms.dataset.NumpySlicesDataset(np.loadtxt(sys.argv[1]))
        for epoch in range(10**6):
            for batch in data:
                pass
        print(bacth)  # here
    """)
    files = {"net.py": text, "rows.txt": "1\n2\n3\n4\n"}
    result = remote(files, "net.py", "--steps", "2", "--", "rows.txt")
    assert found(result) == [("MS901", "error", marked_line(text))]
    assert [cut["ran"] for cut in result["rehearsal"]["cuts"]] == [2, 3]
