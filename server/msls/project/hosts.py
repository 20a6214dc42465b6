"""What `--read-host` kept of a host: its MindSpore's source as a zip, with the release as comment.

It is in the user's own cache folder, so a cloned repository cannot bring one.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from msls.knowledge.release import Release, parse_release
from msls.project.cache import cache_home
from msls.project.settings import Settings
from msls.project.source import digest_of


class HostCopy(NamedTuple):
    archive: Path
    release: Release
    read_at_ns: int


def archive_of(settings: Settings) -> Path:
    """Each of these settings may lead to another installation."""
    way = (settings.host, settings.ssh_config, settings.remote_python, settings.remote_setup)
    return cache_home() / "hosts" / f"{digest_of(ascii(way))}.zip"


def find_host_copy(settings: Settings) -> HostCopy | None:
    """None if no host is set, or there is no sound copy of it."""
    if settings.host is None:
        return None
    import zipfile

    path = archive_of(settings)
    try:
        with zipfile.ZipFile(path) as archive:
            release = parse_release(archive.comment.decode("ascii"))
        return release and HostCopy(path, release, path.stat().st_mtime_ns)
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return None
