"""Finds the user's Python and its MindSpore release by reading files. It starts no program."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msls.knowledge.api.tables import path_of
from msls.knowledge.release import GUESSED, NIGHTLY, Release, parse_release
from msls.project.hosts import find_host_copy
from msls.project.pins import DISTRIBUTION, pinned_release
from msls.project.settings import Settings
from msls.text.decoding import decode_text
from msls.text.language import Text, UserError

_SITE_PATTERNS = (
    "lib*/python{version}/site-packages",
    "lib/python{version}/dist-packages",
    "local/lib/python{version}/dist-packages",
    "Lib/site-packages",
)
_INSTALL_RECORD = re.compile(rf"{DISTRIBUTION}-([^-]+?)(?:-py[\d.]+)?\.(?:dist|egg)-info")
_REQUIREMENT_FILES = (
    "requirements.txt",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "environment.y*ml",
    "requirements?*.txt",
    "requirements/*.txt",
)

_SET = Text("as set", "由设置指定")
_OF_HOST = Text("read from {host} on {day}", "于 {day} 从 {host} 读取")
_UNREAD = Text("{reason}; ", "{reason}；").ending(
    terminal=Text("--read-host takes the host's instead", "可用 --read-host 改用主机上的版本"),
    editor=Text(
        "“Read the Release and API of the Host” takes the host's instead",
        "可用“读取主机上的版本和 API”改用主机上的版本",
    ),
)
_INSTALLED = Text("installed for {python}", "安装于 {python}")
_PINNED = Text("pinned in {file}", "由 {file} 锁定")
_NEWEST = Text(
    "a guess, as none is installed or pinned; ", "未找到已安装或已锁定的版本，仅为猜测；"
).ending(
    terminal=Text("set it with --mindspore-version", "可用 --mindspore-version 指定"),
    editor=Text(
        "name it in the setting `msls.mindsporeVersion`", "可在设置 `msls.mindsporeVersion` 中指定"
    ),
)
_NO_PYTHON = Text("the Python `{python}` does not exist", "Python `{python}` 不存在")


class Installation(NamedTuple):
    python: Path
    package: Path
    release: Release


class InstalledSource(NamedTuple):
    """A release without a measured table, whose source can be read: its folder, or a host's zip.

    `stamp` changes on reinstalling.
    """

    path: Path
    stamp: int
    is_cached: bool
    is_of_host: bool = False


class Assumption(NamedTuple):
    release: Release
    reason: Text


def assume_release(settings: Settings, root: Path) -> Assumption:
    if release := parse_release(settings.mindspore_version or ""):
        return Assumption(release, _SET)
    if copy := find_host_copy(settings):
        day = time.strftime("%Y-%m-%d", time.localtime(copy.read_at_ns / 1e9))
        return Assumption(copy.release, _OF_HOST.format(host=settings.host, day=day))
    release, reason = _local_release(settings, root)
    return Assumption(release, _UNREAD.format(reason=reason) if settings.host else reason)


def _local_release(settings: Settings, root: Path) -> Assumption:
    if installation := find_installation(settings, root):
        return Assumption(installation.release, _INSTALLED.format(python=installation.python))
    for file in (file for pattern in _REQUIREMENT_FILES for file in sorted(root.glob(pattern))):
        if release := pinned_release(_text_of(file), is_toml=file.suffix == ".toml"):
            return Assumption(release, _PINNED.format(file=file.relative_to(root).as_posix()))
    return Assumption(GUESSED, _NEWEST)


def find_source(settings: Settings, root: Path, release: Release) -> InstalledSource | None:
    is_measured = path_of(release.version).is_file() and release.version not in NIGHTLY
    if release.guessed or (is_measured and not release.is_later_patch):
        return None
    if (copy := find_host_copy(settings)) and copy.release.version == release.version:
        return InstalledSource(copy.archive, copy.read_at_ns, not settings.no_cache, True)
    installation = find_installation(settings, root)
    if installation is None or installation.release.version != release.version:
        return None
    try:
        stamp = (installation.package / "nn" / "cell.py").stat().st_ctime_ns
    except OSError:
        return None
    return InstalledSource(installation.package, stamp, not settings.no_cache)


def find_installation(settings: Settings, root: Path) -> Installation | None:
    """The MindSpore of the configured Python, or else of the first usual one that has it."""
    pythons = [configured_python(settings.python)] if settings.python else _usual_pythons(root)
    return next(filter(None, (_installation_of(python, root) for python in pythons)), None)


def configured_python(setting: str) -> Path:
    """The setting names an interpreter, or an environment's folder."""
    if os.path.isdir(setting):
        found = next(_pythons_of(Path(setting)), None)
    else:
        located = setting if os.path.isfile(setting) else shutil.which(setting)
        found = Path(located) if located else None
    if found is None:
        raise UserError(_NO_PYTHON.format(python=setting))
    return found


def _pythons_of(prefix: Path) -> Iterator[Path]:
    for folder in (prefix / "bin", prefix / "Scripts", prefix):
        yield from _pythons_in(folder)


def _pythons_in(folder: Path) -> Iterator[Path]:
    names = ("python", "python3", "python.exe")
    return (folder / name for name in names if os.path.isfile(folder / name))


def _usual_pythons(root: Path) -> Iterator[Path]:
    """All of PATH is searched: pre-commit puts its own environment in front of the user's."""
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if prefix := os.environ.get(variable):
            yield from _pythons_of(Path(prefix))
    yield from _pythons_of(root / ".venv")
    for folder in os.get_exec_path():
        yield from _pythons_in(Path(folder))


def _installation_of(python: Path, root: Path) -> Installation | None:
    for site in _site_folders(_behind_shim(python, root)):
        if release := _release_in(site):
            return Installation(python, site / "mindspore", release)
    return None


def _behind_shim(python: Path, root: Path) -> Path:
    """pyenv's `python` is a script that picks the real one."""
    if python.parent.name != "shims":
        return python
    home = python.parent.parent
    files = [*(folder / ".python-version" for folder in (root, *root.parents)), home / "version"]
    chosen = os.environ.get("PYENV_VERSION") or next(filter(None, map(_text_of, files)), "system")
    return home / "versions" / re.split(r"[:\s]", chosen.strip())[0] / "bin" / "python"


def _site_folders(python: Path) -> Iterator[Path]:
    real = Path(os.path.realpath(python))
    prefix = _prefix_of(python)
    configuration = _text_of(prefix / "pyvenv.cfg")
    minor = re.search(r"3\.\d+", real.name)
    version = minor.group() if minor and not configuration else "3*"
    prefixes = [prefix] if configuration else []
    if not configuration or re.search(r"include-system-site-packages\s*=\s*true", configuration):
        prefixes += [Path(os.path.expanduser("~/.local"))] * bool(minor) + [_prefix_of(real)]
    for each in prefixes:
        for pattern in _SITE_PATTERNS:
            yield from sorted(each.glob(pattern.format(version=version)))


def _prefix_of(python: Path) -> Path:
    return python.parent.parent if python.parent.name in ("bin", "Scripts") else python.parent


def _release_in(site: Path) -> Release | None:
    for entry in sorted(site.glob("mindspore*-info")):
        if match := _INSTALL_RECORD.fullmatch(entry.name):
            return parse_release(match[1])
    written = re.search(
        r"""__version__\s*=\s*["'](.+?)["']""", _text_of(site / "mindspore" / "version.py")
    )
    return parse_release(written[1]) if written else None


def _text_of(path: Path) -> str:
    try:
        return decode_text(path.read_bytes()).text if path.is_file() else ""
    except OSError:
        return ""
