"""Colour and the progress bar, on a real pseudo-terminal."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import time

import pytest

from samples import FAULTY
from support import MSLS, run_here, write_files


@contextlib.contextmanager
def on_terminal(*arguments, cwd, **variables):
    """Gives the process, and an iterator over what it writes."""
    ours, theirs = pty.openpty()

    def chunks():
        # Linux ends a terminal's output with EIO.
        with contextlib.suppress(OSError):
            yield from iter(lambda: os.read(ours, 65536), b"")

    environment = {**os.environ, "TERM": "xterm", **variables}
    with subprocess.Popen(
        [*MSLS, "--check", *arguments],
        cwd=cwd,
        env=environment,
        stdout=theirs,
        stderr=theirs,
        # A shell makes a job in the background ignore Ctrl-C, and its children too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        try:
            yield process, chunks()
        finally:
            os.close(ours)


@pytest.mark.parametrize(
    ("variables", "is_coloured"),
    [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(tmp_path, variables, is_coloured):
    write_files(tmp_path, {"net.py": FAULTY})
    with on_terminal(cwd=tmp_path, **variables) as (_, chunks):
        output = b"".join(chunks)
    assert b"error MS101" in output
    assert (b"\x1b[1;31merror MS101\x1b[0m" in output) == is_coloured


def test_a_pipe_gets_colour_only_when_forced(tmp_path, monkeypatch):
    write_files(tmp_path, {"net.py": FAULTY})
    assert "\x1b" not in run_here("--check", cwd=tmp_path).stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;31m" in run_here("--check", cwd=tmp_path).stdout
    assert "\x1b" not in run_here("--check", "--format", "json", cwd=tmp_path).stdout


def wait_for_the_bar(process, chunks, cache):
    """Holds the run up once it is under way, so that it is a long one on any machine."""
    while not any(cache.glob("*/*")):
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(signal.SIGSTOP)
    time.sleep(0.6)
    process.send_signal(signal.SIGCONT)
    output = b""
    while not re.search(rb"\r\[[#-]{30}\] \d+/200", output):
        output += next(chunks)
    return output


@pytest.fixture
def many_files(tmp_path):
    write_files(tmp_path / "project", {f"n{n}.py": f"{FAULTY}# {n}\n" for n in range(200)})
    return tmp_path / "project"


def test_a_long_run_shows_a_bar_and_clears_it(many_files, tmp_path):
    cache = tmp_path / "cache"
    with on_terminal("-j1", cwd=many_files, MSLS_CACHE_DIR=str(cache)) as (process, chunks):
        output = wait_for_the_bar(process, chunks, cache) + b"".join(chunks)
    assert re.search(rb"/200\x1b\[K\r\x1b\[K\x1b\[1mn0\.py:8:9:", output)
    assert b"Checked 200 files: 200 errors." in output


def test_ctrl_c_ends_quietly(many_files, tmp_path):
    cache = tmp_path / "cache"
    with on_terminal("-j1", cwd=many_files, MSLS_CACHE_DIR=str(cache)) as (process, chunks):
        while not any(cache.glob("*/*")):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        output = b"".join(chunks)
    assert b"Traceback" not in output
    assert process.returncode == 130
