"""What the tests of the execution check share."""

import textwrap
import time
from pathlib import Path

from support import environment_python

IMPORTS = "import mindspore as ms\nimport numpy as np\nfrom mindspore import Tensor, nn, ops\n"

# Writes down its own process, its supervisor and a child that has left its group, and then waits.
WAITING = """\
import os, subprocess, time
child = subprocess.Popen(["sleep", "600"], start_new_session=True)
with open({pids!r} + ".new", "w") as file:
    print(os.getpid(), child.pid, os.getppid(), file=file)
os.rename({pids!r} + ".new", {pids!r})
time.sleep(600)
"""


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def code(text):
    """A file: the usual imports, and then `text`."""
    return IMPORTS + textwrap.dedent(text).lstrip("\n")


def marked_line(text):
    """The number of the line that ends in `# here`."""
    (number,) = (n for n, line in enumerate(text.splitlines(), 1) if line.endswith("# here"))
    return number


def found(result):
    """The run's own findings."""
    own = (each for each in result["findings"] if each["code"].startswith("MS9"))
    return [(each["code"], each["severity"], each["line"]) for each in own]


def steps(result):
    return {" ".join(filter(None, (s["name"], s["mode"]))): s["status"] for s in result["steps"]}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def launcher(folder, prefix, release="2.10"):
    """A `python` that starts the one with MindSpore through the shell words `prefix`."""
    real = environment_python(f"mindspore-{release}")
    (folder / "python").write_text(f'#!/bin/sh\nexec {prefix} "{real}" "$@"\n')
    (folder / "python").chmod(0o755)
    return folder / "python"
