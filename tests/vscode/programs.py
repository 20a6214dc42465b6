"""Gets what the editor tests need: code-server, Chromium and the built extension."""

import os
import platform
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

import debian_packages
from support import ENVIRONMENTS, ROOT

CODE_SERVER_VERSION = "4.114.0"


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"the editor tests must run in CI, but {reason}", pytrace=False)
    pytest.skip(f"VS Code is not tested: {reason}")


def _install(what, *command):
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        unavailable(f"{what} could not be installed:\n{(done.stdout + done.stderr)[-2000:]}")


def _lock(name):
    """Several workers of pytest may want the same thing at once."""
    ENVIRONMENTS.mkdir(parents=True, exist_ok=True)
    return FileLock(ENVIRONMENTS / f"{name}.lock")


def code_server():
    """The command that runs code-server, with the Node.js that comes with it."""
    prefix = ENVIRONMENTS / f"code-server-{CODE_SERVER_VERSION}"
    stamp = prefix / "msls-installed"
    with _lock("code-server"):
        if not stamp.exists():
            if not shutil.which("micromamba"):
                unavailable("there is no micromamba to install code-server with")
            shutil.rmtree(prefix, ignore_errors=True)
            _install(
                "code-server",
                *("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels"),
                *("--channel", "conda-forge", f"code-server={CODE_SERVER_VERSION}"),
            )
            stamp.touch()
    return [prefix / "bin" / "node", prefix / "share" / "code-server" / "out/node/entry.js"]


def chromium():
    with _lock("chromium"):
        if found := shutil.which("chromium") or shutil.which("chromium-browser"):
            return found
        if reason := debian_packages.install("chromium"):
            unavailable(f"there is no chromium on PATH, and {reason}")
        return shutil.which("chromium")


def build_vsix(folder):
    """The linux-x64 .vsix, built once in `folder`."""
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        unavailable("the tests install the .vsix for linux-x64")
    if not shutil.which("npm"):
        unavailable("there is no npm to build the extension with")
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "build.lock"):
        if not any(folder.glob("*.vsix")):
            script = ROOT / "scripts" / "build_vsix.py"
            command = [sys.executable, script, "--target", "linux-x64", "--out", folder]
            subprocess.run(command, check=True)
    return next(folder.glob("*.vsix"))
