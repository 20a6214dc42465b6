"""A real sshd on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

import debian_packages
from support import write_files
from verify.helpers import wait_until

# Every name leads to the one server, whatever a test or the product does with it.
CLIENT = """
    Host *
        HostName 127.0.0.1
        Port {port}
        User {user}
        IdentityFile {folder}/id
        IdentitiesOnly yes
        IdentityAgent none
        UserKnownHostsFile {folder}/known
        StrictHostKeyChecking yes
        RemoteCommand exit 7
"""
SERVER = """
    ListenAddress 127.0.0.1
    Port {port}
    HostKey {folder}/host
    AuthorizedKeysFile {folder}/id.pub
    PidFile {folder}/pid
    StrictModes no
    UsePAM no
    PasswordAuthentication no
    PermitRootLogin prohibit-password
"""


def find_sshd():
    def find():
        return shutil.which("ssh") and shutil.which("sshd", path=f"{os.defpath}:/usr/sbin")

    reason = None if find() else debian_packages.install_sshd()
    if not find():
        reason = f"there is no sshd, and {reason}"
        if os.environ.get("CI"):
            pytest.fail(f"the ssh tests must run in CI, but {reason}", pytrace=False)
        pytest.skip(reason)
    return find()


@contextmanager
def running_sshd(folder):
    """Gives the configuration with which a client reaches it."""
    sshd = find_sshd()
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    for key in ("host", "id"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
        )
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    fields = {"port": port, "folder": folder, "user": getpass.getuser()}
    known = f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}"
    files = {
        "-a config": CLIENT.format(**fields),
        "server": SERVER.format(**fields),
        "known": known,
    }
    write_files(folder, files)
    with subprocess.Popen([sshd, "-D", "-E", folder / "log", "-f", folder / "server"]) as server:
        try:
            wait_until(lambda: (folder / "pid").exists() or server.poll() is not None)
            assert server.poll() is None, (folder / "log").read_text()
            yield folder / "-a config"
        finally:
            server.terminate()


def host_options(ssh_config, python):
    return ("--host", "npu", "--ssh-config", ssh_config, "--remote-python", python)
