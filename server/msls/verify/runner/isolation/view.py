"""The mirror as a lazy copy of the whole file system.

What has not been copied is a stub: a link to the original, told from the user's own links by how
its target is spelt. To `locate` a stub is the file or folder itself, so a path that starts in the
mirror never leaves it. Before a change, the stubs on its way are replaced by copies.
"""

from __future__ import annotations

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .. import SCRATCH_PREFIX
from .paths import is_of_the_system, is_within, way_to

_STUB = "/./."
_MAX_LINKS = 40


def link_at(path: str) -> str:
    try:
        return os.readlink(path)
    except OSError:
        return ""


def is_stub(path: str) -> bool:
    return link_at(path).startswith(_STUB + "/")


def original_of(stub: str) -> str:
    return os.readlink(stub)[len(_STUB) :]


def make_stub(original: str, path: str) -> None:
    os.symlink(_STUB + original, path)


class View:
    """An absolute path into one of `regions` means its twin below `base`."""

    def __init__(self, base: str, scratch: str, regions: list[str]) -> None:
        self.base = base
        self.scratch = scratch
        self.regions = regions
        self._protected = set(regions)
        # By descriptor, the inode and where the view showed it, as a rename may have moved it.
        self.opened: dict[int, tuple[int, str]] = {}
        # The device and inode of each folder that replaced a stub, and those of its original.
        self._originals: dict[tuple[int, int], tuple[int, int]] = {}
        os.makedirs(base)
        self._fill(base, "/")
        for region in regions:
            for path in way_to(region):
                self.own(os.path.dirname(base + path))
                # The folder above may be one that can be entered but not listed.
                if not os.path.lexists(base + path):
                    make_stub(path, base + path)

    def holds(self, path: str) -> bool:
        return is_within(path, self.base)

    def identity(self, status: os.stat_result) -> tuple[int, int]:
        own = (status.st_dev, status.st_ino)
        return self._originals.get(own, own)

    def protects(self, real: str) -> bool:
        on_the_way = not self._protected.isdisjoint(way_to(real))
        return on_the_way and not is_within(real, self.scratch)

    def locate(self, path: str, start: str, follow: bool = True, to_change: bool = False) -> str:
        """Where `path` leads from the folder `start`, with no `..` and no link but stubs."""
        current, names = self._start(path, start)
        links = 0
        while names:
            name = names.pop()
            if name == "..":
                if not os.path.isdir(current):
                    return "/".join([current, name, *names[::-1]])
                current = current if current == self.base else os.path.dirname(current)
            elif name not in ("", "."):
                above, current = current, os.path.join(current, name)
                if current in self._protected:
                    current = self.base + current
                elif is_of_the_system(above) and above != "/dev":
                    return "/".join([current, *names[::-1]])
                target = link_at(current) if names or follow else ""
                if target and not target.startswith(_STUB + "/"):
                    links += 1
                    if links > _MAX_LINKS:
                        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), path)
                    current, more = self._start(self._followed(current, target, to_change), above)
                    names += more
        return current

    def _start(self, path: str, folder: str) -> tuple[str, list[str]]:
        if not path.startswith("/"):
            return folder, path.split("/")[::-1]
        top = next((top for top in (self.base, self.scratch) if is_within(path, top)), "")
        return top or "/", path[len(top) :].split("/")[::-1]

    def _followed(self, link: str, target: str, to_change: bool) -> str:
        inward = self._inward(target) if self.holds(link) else target
        if inward != target and to_change:
            # So that native code, too, finds the change behind this link.
            self.own(os.path.dirname(link))
            with self._alone():
                if link_at(link) == target:
                    os.unlink(link)
                    os.symlink(inward, link)
        return inward

    def _inward(self, target: str) -> str:
        """What a link in the mirror must say to stay in it."""
        if not target.startswith("/") or is_within(target, self.scratch):
            return target
        return target if is_of_the_system(target) else f"{self.base}/.{target}"

    def as_written(self, link: str, target: str) -> str:
        """The target as the user wrote it. Whoever learns of it must not write there either."""
        if target.startswith(self.base + "/./"):
            target = target[len(self.base) + 2 :]
        real = os.path.normpath(target)
        if self.holds(link) and self._inward(real) != real and not is_within(self.scratch, real):
            self._protected.add(os.path.realpath(real))
        return target

    def own(self, path: str, keeps_content: bool = True) -> None:
        """Replaces each stub on the way to a located path. A folder becomes a folder of stubs."""
        if self.holds(path):
            for each in way_to(path, self.base):
                if os.path.basename(each) == "..":
                    return
                if is_stub(each):
                    with self._alone():
                        if is_stub(each):
                            self._replace(each, keeps_content or each != path)

    def own_tree(self, path: str) -> None:
        self.own(path)
        for parent, folders, files in os.walk(path) if not os.path.islink(path) else ():
            for name in (*folders, *files):
                self.own(os.path.join(parent, name))

    def _replace(self, stub: str, keeps_content: bool) -> None:
        original = original_of(stub)
        status = os.stat(original)
        mode = status.st_mode
        copy = os.path.join(os.path.dirname(stub), f".{SCRATCH_PREFIX}copy")
        if stat.S_ISDIR(mode):
            os.mkdir(copy, stat.S_IMODE(mode) | 0o700)
            made = os.stat(copy)
            # Not by `identity`: the inode may be that of an earlier copy, since removed.
            self._originals[made.st_dev, made.st_ino] = self.identity(status)
            self._fill(copy, original)
            os.unlink(stub)
        elif not stat.S_ISREG(mode):
            return
        elif keeps_content:
            shutil.copy2(original, copy)
        else:
            os.close(os.open(copy, os.O_CREAT, stat.S_IMODE(mode)))
        os.rename(copy, stub)

    def _fill(self, folder: str, original: str) -> None:
        try:
            entries = os.scandir(original)
        except OSError:
            return
        with entries:
            for entry in entries:
                if entry.is_symlink():
                    self.copy_link(entry.path, f"{folder}/{entry.name}")
                elif not entry.name.startswith(SCRATCH_PREFIX):
                    make_stub(entry.path, f"{folder}/{entry.name}")

    def copy_link(self, original: str, path: str) -> None:
        with suppress(FileNotFoundError):
            os.symlink(self._inward(os.readlink(original)), path)

    def move_across(self, source: str, target: str) -> None:
        """A rename that only the mounts forbid. An overlay may not rename an original folder."""
        self.own(source)
        beside = tempfile.mktemp(prefix=".", dir=os.path.dirname(target))
        is_folder = os.path.isdir(source) and not os.path.islink(source)
        if is_folder:
            os.mkdir(beside)
        else:
            shutil.copy2(source, beside, follow_symlinks=False)
        try:
            os.rename(beside, target)
        except OSError:
            (os.rmdir if is_folder else os.unlink)(beside)
            raise
        if is_folder:
            for name in os.listdir(source):
                self.move_across(os.path.join(source, name), os.path.join(target, name))
            shutil.copymode(source, target)
        (os.rmdir if is_folder else os.unlink)(source)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """The workers of a data set are threads and processes."""
        import fcntl

        with open(self.base + ".lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield
            finally:
                fcntl.flock(lock, fcntl.LOCK_UN)
