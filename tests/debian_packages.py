"""Installs the Debian packages that some tests need."""

import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from support import ENVIRONMENTS


def install(package):
    """Why the package could not be installed, or None."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return f"only root can install Debian's {package}"
    apt = ("apt-get", "--yes", "-o", "DPkg::Lock::Timeout=600")
    ENVIRONMENTS.mkdir(parents=True, exist_ok=True)
    # `update` does not wait for another test worker's apt-get.
    with FileLock(ENVIRONMENTS / "apt.lock"):
        for command in (["update"], ["install", "--no-install-recommends", package]):
            done = subprocess.run(
                [*apt, *command],
                env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
            )
    output = (done.stdout + done.stderr)[-2000:]
    return f"{package} could not be installed:\n{output}" if done.returncode else None


def install_sshd():
    """Without its service, which would listen on every address. The tests start their own."""
    if shutil.which("apt-get") and os.geteuid() == 0 and not Path("/usr/sbin/sshd").exists():
        Path("/etc/ssh").mkdir(exist_ok=True)
        Path("/etc/ssh/sshd_not_to_be_run").write_text(
            "The tests of msls installed sshd. Remove this file to run it as a service.\n"
        )
    return install("openssh-server")
