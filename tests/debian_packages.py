"""Installs the Debian packages that some tests need."""

import os
import shutil
import subprocess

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
