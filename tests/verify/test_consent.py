"""A run that cannot be kept from a folder is asked about, on a terminal and in an editor."""

import os
import pty
import subprocess
import sys

import pytest

from lsp.client import Editor
from support import DATA, run_here, write_files
from verify.helpers import launcher


@pytest.fixture
def python(project, tmp_path):
    """That of an old container, for a project with data that is too large to copy."""
    write_files(project, {"net.py": "import os\nos.system('ls data')\n", "data/set": ""})
    os.truncate(project / "data/set", 3 << 30)
    return launcher(tmp_path, f"{sys.executable} {DATA}/isolation/old_container.py")


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 2)])
def test_a_terminal_asks(project, python, answer, status):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = [sys.executable, "-m", "msls", "--verify", "net.py", "--python", python]
    done = subprocess.run(command, cwd=project, stdin=terminal, stderr=terminal)
    assert b"[y/N]" in os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == status


def test_an_editor_asks_each_time(project, python):
    with Editor(project, settings={"python": str(python)}) as editor:
        request = ("msls.server.verify", {"uri": editor.uri("net.py")})
        editor.answers["window/showMessageRequest"] = lambda params: params["actions"][0]
        assert editor.execute(*request)["status"] == "passed"
        editor.answers["window/showMessageRequest"] = lambda _: None
        assert editor.execute(*request)["status"] == "unavailable"


def test_a_settings_file_cannot_agree(project):
    write_files(project, {"net.py": "", "msls.toml": "allow-unprotected = true"})
    done = run_here("--verify", "net.py", cwd=project)
    assert (done.returncode, "unknown setting" in done.stderr) == (2, True)
