"""Where code runs, and the command that starts the runner there."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from msls.project.environment import configured_python, find_installation
from msls.project.settings import Settings
from msls.text.language import Text, UserError
from msls.verify.outcome import UnavailableError
from msls.verify.runner import SCRATCH_PREFIX

_NO_MINDSPORE = Text(
    "no Python with MindSpore was found; ", "未找到装有 MindSpore 的 Python；"
).ending(
    terminal=Text("name one with --python", "请用 --python 指定"),
    editor=Text("name one in the setting `msls.python`", "请在设置 `msls.python` 中指定"),
)
_NO_SSH = Text("there is no `ssh` program on PATH", "PATH 中没有 `ssh` 程序")
_BAD_HOST = Text(
    "the host {host!r} must be a name or an address, with an optional `user@`",
    "主机 {host!r} 必须是主机名或地址，可带 `user@` 前缀",
)
_NO_CONFIG = Text("the ssh configuration `{path}` is not a file", "ssh 配置 `{path}` 不是文件")

# ssh may paste the name into a ProxyCommand, so it must hold nothing that a shell reads.
_HOST = re.compile(r"(?:ssh://)?(?:\w[\w.+@-]*@)?[\w:][\w.:-]*")
_SSH_OPTIONS = (
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "ConnectTimeout=20",
    # One in the configuration would clash with ours. Before OpenSSH 7.6 the option is unknown.
    "IgnoreUnknown=*",
    "RemoteCommand=none",
    "ServerAliveInterval=10",
    "ServerAliveCountMax=3",
)
# Takes the runner's modules from the first line of its input. The working folder leaves the path
# before anything is imported.
_BOOT = "; ".join(
    (
        "import sys",
        'sys.version_info >= (3, 7) or sys.exit("Python 3.7 or later is needed")',
        "sys.path[:] = filter(None, sys.path)",
        "import json, pathlib, tempfile",
        "modules = json.loads(sys.stdin.readline())",
        f'top = tempfile.mkdtemp(prefix="{SCRATCH_PREFIX}")',
        'home = pathlib.Path(top, "_msls_runner")',
        "[(home / name).parent.mkdir(parents=True, exist_ok=True) for name in modules]",
        '[(home / name).write_text(text, "utf-8") for name, text in modules.items()]',
        "sys.path.append(top)",
        "from _msls_runner.supervisor import main",
        "main(top)",
    )
)


class Place(NamedTuple):
    """`release` only tells one installation from the next, so that an upgrade is noticed."""

    command: tuple[str, ...]
    python: str
    host: str | None = None
    release: str | None = None


def place_of(settings: Settings, root: Path) -> Place:
    """Raises UserError or UnavailableError."""
    if settings.host is not None:
        return remote_place(settings, settings.host, _BOOT)
    installation = find_installation(settings, root)
    if installation is None and not settings.python:
        raise UnavailableError(_NO_MINDSPORE)
    found = installation.python if installation else configured_python(settings.python or "")
    python = os.path.abspath(found)
    release = installation.release.label if installation else None
    return Place((python, "-u", "-c", _BOOT), python, None, release)


def remote_place(settings: Settings, host: str, boot: str) -> Place:
    """`boot` is the Python code to start there."""
    if not _HOST.fullmatch(host):
        raise UserError(_BAD_HOST.format(host=host))
    ssh = shutil.which("ssh")
    if ssh is None:
        raise UnavailableError(_NO_SSH)
    options = [word for option in _SSH_OPTIONS for word in ("-o", option)]
    if settings.ssh_config is not None:
        if not os.path.exists(settings.ssh_config):
            raise UserError(_NO_CONFIG.format(path=settings.ssh_config))
        options += ["-F", settings.ssh_config]
    python = settings.remote_python or "python3"
    line = f"exec {_program(python)} -u -c {shlex.quote(boot)}"
    if settings.remote_setup:
        # The one setting that is a command. It must keep off the streams that the runner uses.
        line = f"eval {shlex.quote(' ' + settings.remote_setup)} </dev/null >&2 && {line}"
    return Place((ssh, "-T", *options, "--", host, line), python, host)


def _program(path: str) -> str:
    if path.startswith("~/"):
        return '"$HOME"' + shlex.quote(path[1:])
    return shlex.quote("./" + path if path.startswith("-") else path)
