"""What the tests of the execution check share."""

import time
from pathlib import Path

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
