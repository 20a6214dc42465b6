"""Python's own file functions, as they must act on a view."""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from .. import SCRATCH_PREFIX
from .patching import Function, unguarded
from .view import View, is_stub

WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_GET_PATH_ON_MACOS = 50


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def path_of_descriptor(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, _GET_PATH_ON_MACOS, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")


class Place:
    """A path that a function was given, and the one in the mirror that it must get instead."""

    def __init__(
        self, view: View, given: Any, folder: int | None, follow: bool, to_change: bool = False
    ) -> None:
        self.given = given
        self.path = ""
        self._text = text = os.fsdecode(given) if is_path(given) else ""
        if text:
            start = "/" if text[0] == "/" else _seen(view, folder)
            self.path = view.locate(text, start, follow, to_change)
        elif to_change and isinstance(given, int):
            # A file that is open for reading is still the original.
            with suppress(OSError):
                if not view.holds(path_of_descriptor(given)):
                    self.path = _seen(view, given)
        self.is_inside = view.holds(self.path)

    @property
    def argument(self) -> Any:
        if not self.is_inside:
            return self.given
        last = os.path.basename(self._text or "-")
        # What ends like this must be a folder, and cannot be removed or renamed.
        path = self.path + ("/" if not last else "/." if last in (".", "..") else "")
        is_bytes = bool(self._text) and isinstance(os.fspath(self.given), bytes)
        return os.fsencode(path) if is_bytes else path

    def name_in(self, error: OSError) -> None:
        for field in ("filename", "filename2"):
            if self.is_inside and self._text and getattr(error, field) == self.argument:
                setattr(error, field, os.fspath(self.given))


def _seen(view: View, descriptor: int | None) -> str:
    """Where the working folder, or what is open as `descriptor`, lies in the view."""
    real = os.getcwd() if descriptor is None else path_of_descriptor(descriptor)
    if view.holds(real):
        return real
    if descriptor in view.opened:
        inode, path = view.opened[descriptor]
        if view.holds(path) and inode == os.fstat(descriptor).st_ino:
            return path
    return view.base + real if view.protects(real) else real


class FileCalls:
    """Each method gets the original function and its arguments, and runs unguarded."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.places: list[Place] = []

    def _place(
        self, path: Any, folder: int | None = None, follow: bool = True, to_change: bool = False
    ) -> Place:
        self.places.append(Place(self._view, path, folder, follow, to_change))
        return self.places[-1]

    def _entry(self, path: Any, folder: int | None) -> Place:
        """A name that is to be made or removed."""
        if is_path(path) and os.fsdecode(path).strip("/"):
            bare = Place(self._view, os.fsdecode(path).rstrip("/"), folder, False, True)
            self._view.own(os.path.dirname(bare.path))
        return self._place(path, folder, follow=False, to_change=True)

    def _content(self, path: Any, options: dict[str, Any], follow: bool = True) -> Place:
        follow = options.get("follow_symlinks", follow)
        place = self._place(path, options.get("dir_fd"), follow, to_change=True)
        self._view.own(place.path)
        return place

    def read(self, call: Function, path: Any = ".", *rest: Any, **options: Any) -> Any:
        place = self._place(path, options.get("dir_fd"), options.get("follow_symlinks", True))
        if "follow_symlinks" in options and is_stub(place.path):
            options["follow_symlinks"] = True
        return call(place.argument, *rest, **options)

    def lstat(self, call: Function, path: Any, **options: Any) -> Any:
        place = self._place(path, options.get("dir_fd"), follow=False)
        return (os.stat if is_stub(place.path) else call)(place.argument, **options)

    def samestat(self, _: Function, s1: os.stat_result, s2: os.stat_result) -> bool:
        """`rmtree` refuses a folder that became another while it was being opened."""
        return self._view.identity(s1) == self._view.identity(s2)

    def readlink(self, call: Function, path: Any, **options: Any) -> Any:
        place = self._place(path, options.get("dir_fd"), follow=False)
        if is_stub(place.path):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), place.argument)
        target = call(place.argument, **options)
        written = self._view.as_written(place.path, os.fsdecode(target))
        return os.fsencode(written) if isinstance(target, bytes) else written

    def scandir(self, call: Function, path: Any = None) -> Any:
        place = self._place("." if path is None else path)
        if isinstance(path, int):
            with suppress(OSError):
                folder = path_of_descriptor(path)
                if self._view.holds(folder):
                    return _Listing(call(path), folder, "", is_elsewhere=False)
        if not place.is_inside:
            return call(path)
        is_direct = False
        with suppress(OSError):
            is_direct = os.path.realpath(os.fsdecode(place.given)) == os.path.realpath(place.path)
        entries = call(path if is_direct else place.argument)
        return _Listing(entries, place.path, os.fspath(place.given), not is_direct)

    def open_descriptor(
        self, call: Function, path: Any, flags: int, *rest: Any, **options: Any
    ) -> Any:
        follow = not flags & (os.O_NOFOLLOW | os.O_EXCL)
        place = self._place(path, options.get("dir_fd"), follow, bool(flags & WRITING))
        # Names are removed through the descriptor of their folder.
        if flags & WRITING or flags & os.O_NOFOLLOW or os.path.isdir(place.path):
            self._view.own(place.path, bool(flags & os.O_EXCL) or not flags & os.O_TRUNC)
        descriptor = call(place.argument, flags, *rest, **options)
        self._view.opened[descriptor] = (os.fstat(descriptor).st_ino, place.path)
        return descriptor

    def change(self, call: Function, path: Any, *rest: Any, **options: Any) -> Any:
        return call(self._content(path, options).argument, *rest, **options)

    def change_link(self, call: Function, path: Any, *rest: Any) -> Any:
        return call(self._content(path, {}, follow=False).argument, *rest)

    def change_open(self, call: Function, fd: int, *rest: Any, **options: Any) -> Any:
        place = self._content(fd, {})
        by_path = getattr(os, call.__name__[1:])
        return (by_path if place.is_inside else call)(place.argument, *rest, **options)

    def make(self, call: Function, path: Any, *rest: Any, **options: Any) -> Any:
        place = self._place(path, options.get("dir_fd"), follow=False)
        if not os.path.lexists(place.path):
            place = self._entry(path, options.get("dir_fd"))
        return call(place.argument, *rest, **options)

    def remove(self, call: Function, path: Any, **options: Any) -> Any:
        place = self._entry(path, options.get("dir_fd"))
        self._own_folder(place)
        return call(place.argument, **options)

    def symlink(self, call: Function, src: Any, dst: Any, *rest: Any, **options: Any) -> Any:
        return call(src, self._entry(dst, options.get("dir_fd")).argument, *rest, **options)

    def link(self, call: Function, src: Any, dst: Any, **options: Any) -> Any:
        source = self._content(src, {"dir_fd": options.get("src_dir_fd")}, follow=False)
        target = self._entry(dst, options.get("dst_dir_fd"))
        return _across(
            lambda: call(source.argument, target.argument, **options),
            lambda: shutil.copy2(source.path, target.path),
        )

    def rename(self, call: Function, src: Any, dst: Any, **options: Any) -> Any:
        source = self._entry(src, options.get("src_dir_fd"))
        target = self._entry(dst, options.get("dst_dir_fd"))
        if not target.is_inside:
            self._view.own_tree(source.path)
        elif os.path.lexists(target.path) or is_stub(source.path):
            self._own_folder(source)
            self._own_folder(target)
        if not source.is_inside and not target.is_inside:
            return call(src, dst, **options)
        return _across(
            lambda: call(source.argument, target.argument, **options),
            lambda: self._view.move_across(source.path, target.path),
        )

    def _own_folder(self, place: Place) -> None:
        """The kernel would treat its stub as a file."""
        if os.path.isdir(place.path):
            self._view.own(place.path)


def _across(call: Callable[[], object], instead: Callable[[], object]) -> None:
    try:
        call()
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        instead()


class _Listing:
    """What `os.scandir` gives. It `is_elsewhere` if the kernel would not find it as `given`."""

    def __init__(self, entries: Any, folder: str, given: Any, is_elsewhere: bool) -> None:
        self._entries = entries
        self._folder = folder
        self._given = given
        self._is_elsewhere = is_elsewhere

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        entry = next(self._entries)
        # A project may hold the temporary folder, and so the mirror of itself.
        while os.fsdecode(entry.name).startswith(SCRATCH_PREFIX):
            entry = next(self._entries)
        if self._is_elsewhere or entry.is_symlink():
            with unguarded():
                is_link = not is_stub(os.path.join(self._folder, os.fsdecode(entry.name)))
            return _Entry(entry, self._given, is_link and entry.is_symlink())
        return entry

    def __enter__(self) -> _Listing:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries.close()


class _Entry:
    def __init__(self, entry: Any, folder: Any, is_link: bool) -> None:
        self.name = entry.name
        self.path = os.path.join(folder, entry.name)
        self._entry = entry
        self._is_link = is_link

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return repr(self._entry)

    def inode(self) -> int:
        return int(self.stat(follow_symlinks=False).st_ino)

    def is_symlink(self) -> bool:
        return self._is_link

    def is_junction(self) -> bool:
        return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return bool(self._entry.is_dir(follow_symlinks=follow_symlinks or not self._is_link))

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return bool(self._entry.is_file(follow_symlinks=follow_symlinks or not self._is_link))

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        return self._entry.stat(follow_symlinks=follow_symlinks or not self._is_link)
