"""`--read-host`, through a real sshd on loopback."""

import json
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from lsp.client import Editor
from support import check_here, environment_python, run_here, serious, write_files
from verify.sshd import host_options

LAPTOP = {
    "net.py": """
        import mindspore as ms
        from mindspore import nn, ops
        ops.ResizeBilinear
        ms.set_device
        nn.Dense(2, 2, bias=False)
    """
}


def faults(*options, cwd):
    findings = serious(check_here(*options, cwd=cwd, release=None))
    return [(each["line"], each["severity"]) for each in findings]


@pytest.fixture
def laptop(project, tmp_path, monkeypatch):
    """A project that pins the newest release, with a cache of its own."""
    monkeypatch.setenv("MSLS_CACHE_DIR", str(tmp_path / "cache"))
    write_files(project, {**LAPTOP, "requirements.txt": "mindspore==2.10.0"})
    return project


def test_checks_use_the_release_that_was_read_and_start_nothing(laptop, ssh_config, monkeypatch):
    where = host_options(ssh_config, environment_python("mindspore-2.0"))
    assert faults(*where, cwd=laptop) == [(3, "error"), (5, "error")]
    before = run_here("--check", *where, cwd=laptop)
    assert "--read-host" in before.stdout + before.stderr

    done = run_here("--read-host", *where, cwd=laptop)
    assert (done.returncode, "npu has MindSpore 2.0.0" in done.stdout) == (0, True), done.stderr
    monkeypatch.delattr(subprocess, "Popen")
    assert faults(*where, cwd=laptop) == [(4, "error"), (5, "error")]
    after = run_here("--check", *where, cwd=laptop)
    assert "2.0.0 (read from npu on " in after.stdout + after.stderr
    for other in (("--mindspore-version", "2.10"), ("--remote-python", "python3")):
        assert faults(*where, *other, cwd=laptop) == [(3, "error"), (5, "error")]


def test_a_release_without_a_table_is_checked_by_the_source_of_the_host(
    laptop, ssh_config, tmp_path
):
    """The host has the source of 2.0 under another number, and could not import it."""
    python = environment_python("mindspore-2.0")
    (real,) = python.parent.parent.glob("lib/*/site-packages/mindspore")
    site = tmp_path / "site"
    write_files(site, {"mindspore/version.py": "__version__ = '2.3.1'\nraise SystemExit(3)"})
    for each in real.iterdir():
        if each.name not in ("version.py", "__pycache__"):
            (site / "mindspore" / each.name).symlink_to(each)
    setup = f"echo noise; export PYTHONPATH={shlex.quote(str(site))}"
    where = (*host_options(ssh_config, python), "--remote-setup", setup)
    done = run_here("--read-host", "--format", "json", *where, cwd=laptop)
    assert json.loads(done.stdout) == {"host": "npu", "mindspore": "2.3.1"}
    # The published 2.3.1 has no ResizeBilinear, and would give warnings.
    assert faults(*where, cwd=laptop) == [(4, "error"), (5, "error")]

    shutil.rmtree(site)
    write_files(site, {"mindspore/__init__.py": "", "mindspore/version.py": "__version__ = '?'"})
    done = run_here("--read-host", *where, cwd=laptop)
    assert (done.returncode, "'?', is not understood" in done.stderr) == (2, True)
    (kept,) = (tmp_path / "cache/hosts").iterdir()
    assert zipfile.ZipFile(kept).comment == b"2.3.1"
    kept.write_bytes(kept.read_bytes()[:1000])
    assert faults(*where, cwd=laptop) == [(3, "error"), (5, "error")]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "has no MindSpore; name the right Python with --remote-python"),
        (["--remote-python", "/no/python"], "/no/python"),
        (["--remote-python", "true"], "its answer is not MindSpore's source"),
        (["--remote-setup", "sleep 3", "--timeout", "0.5"], "did not finish in 0.5 s"),
        (["--host", "msls-nobody@npu"], "Permission denied"),
        (["--host", "a;b"], "must be a name or an address"),
    ],
)
def test_a_host_that_cannot_be_read(laptop, ssh_config, tmp_path, options, words):
    where = host_options(ssh_config, sys.executable)
    done = run_here("--read-host", *where, *options, cwd=laptop)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "cache/hosts").exists()


def test_reading_needs_a_host(laptop):
    done = run_here("--read-host", cwd=laptop)
    assert (done.returncode, "no host is set" in done.stderr) == (2, True)


def test_the_editor_reads_the_host_once_it_is_trusted(laptop, ssh_config):
    python = str(environment_python("mindspore-2.0"))
    settings = {"host": "npu", "sshConfig": str(ssh_config), "remotePython": python}
    with Editor(laptop, settings={**settings, "mindsporeVersion": None}) as editor:
        editor.open("net.py")

        def wait_for_lines(*lines):
            editor.wait_for_message(
                "textDocument/publishDiagnostics",
                lambda p: (
                    [each["range"]["start"]["line"] + 1 for each in p["diagnostics"]] == [*lines]
                ),
            )

        wait_for_lines(3, 5)
        editor.notify("msls/didChangeTrust", {"trusted": False})
        assert editor.execute("msls.server.readHost") is None
        editor.wait_for_message("window/showMessage", lambda p: "trust this" in p["message"])
        editor.notify("msls/didChangeTrust", {"trusted": True})
        assert editor.execute("msls.server.readHost") == {"host": "npu", "mindspore": "2.0.0"}
        wait_for_lines(4, 5)
        assert (
            "read from npu"
            in editor.request("msls/status", {"uri": editor.uri("net.py")})["reason"]
        )
