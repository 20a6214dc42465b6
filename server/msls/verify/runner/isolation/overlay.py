"""Has the kernel make the mirror a copy-on-write view, and lay it over the real project too.

The mounts exist only for the worker and its children. Whoever clears up sees empty folders.
"""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from contextlib import ExitStack, suppress
from itertools import islice

from . import kernel
from .paths import is_within, mount_points, way_to
from .view import View, is_stub

# The first that works is taken. Without `volatile`, each unmount flushes the whole disk.
_OPTIONS = (",redirect_dir=on,volatile", ",userxattr,volatile", ",redirect_dir=on", "")
_CHECKED_OWNERS = 200


def refusal(folder: str, scratch: str, regions: list[str]) -> str:
    """Why `cover` would fail, if it would. A child tries it, as a failure cannot be undone."""
    reading, writing = os.pipe()
    pid = os.fork()
    if not pid:
        try:
            cover(View(folder, scratch, regions))
            os._exit(0)
        except OSError as error:
            os.write(writing, os.fsencode(str(error)))
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading, "rb") as pipe:
        why = os.fsdecode(pipe.read())
    status = os.waitpid(pid, 0)[1]
    return why or (f"status {status}" if status else "")


def cover(view: View) -> None:
    is_privileged = _unshare(view.regions)
    layers = view.base + ".layers"
    os.mkdir(layers)
    try:
        options = _working_options(layers)
    except OSError:
        # In a container the temporary folder is itself an overlay, which cannot hold changes.
        kernel.mount("tmpfs", layers, "tmpfs")
        options = _working_options(layers)
    overlays = _Overlays(view, layers, options)
    for region in view.regions:
        overlays.add(region)
    with ExitStack() as held:
        # All are opened first, as a project may hold the temporary folder.
        binds = [(_held(view.base + region, held), region) for region in view.regions]
        if any(is_within(view.scratch, region) for region in view.regions):
            binds.append((_held(view.scratch, held), view.scratch))
        for source, target in binds:
            kernel.mount(source, target, flags=kernel.BIND_TREE)
    if not is_privileged and os.geteuid():
        kernel.drop_capabilities()


def _unshare(regions: list[str]) -> bool:
    """Whether it took no user namespace, in which other owners' files cannot be changed."""
    with suppress(PermissionError):
        kernel.unshare_mounts(with_users=False)
        return True
    for region in regions:
        paths = [region]
        with suppress(OSError), os.scandir(region) as entries:
            paths += [entry.path for entry in islice(entries, _CHECKED_OWNERS)]
        for path in paths:
            status = os.lstat(path)
            is_foreign = (status.st_uid, status.st_gid) != (os.geteuid(), os.getegid())
            if is_foreign and not stat.S_ISLNK(status.st_mode) and os.access(path, os.W_OK):
                raise OSError(f"{path} has another owner or group")
    kernel.unshare_mounts(with_users=True)
    return False


class _Overlays:
    def __init__(self, view: View, layers: str, options: str) -> None:
        self._view = view
        self._layers = layers
        self._options = options
        self._mounts = mount_points()
        self._tops: list[str] = []

    def add(self, region: str) -> None:
        """Starts as high above the region as it can, so that `../data` is covered too."""
        if any(is_within(region, top) for top in self._tops):
            return
        obstacles = (*self._mounts, *self._tops)
        for top in way_to(region)[:-1]:
            if not any(is_within(each, top) and each != top for each in obstacles):
                with suppress(OSError):
                    self._mount(top)
                    return
        inside = [path for path in self._mounts if is_within(path, region) and path != region]
        for path in (region, *filter(os.path.exists, inside)):
            if os.path.isdir(path):
                self._mount(path)
            else:
                os.unlink(self._view.base + path)
                shutil.copy2(path, self._view.base + path)

    def _mount(self, top: str) -> None:
        layer = tempfile.mkdtemp(dir=self._layers)
        os.mkdir(f"{layer}/upper", os.stat(top).st_mode | 0o700)
        # The kernel could not make these itself if they have another owner.
        for region in self._view.regions:
            for path in way_to(region, top) if is_within(region, top) else ():
                if os.path.isdir(path):
                    mode = os.stat(path).st_mode | 0o700
                    os.makedirs(f"{layer}/upper{path[len(top) :]}", mode, exist_ok=True)
        target = self._view.base + top
        if is_stub(target):
            os.unlink(target)
            os.mkdir(target)
        _mount_overlay(top, layer, target, self._options)
        self._tops.append(top)


def _mount_overlay(lower: str, layer: str, target: str, options: str) -> None:
    os.mkdir(f"{layer}/work")
    folders = {"lower": lower, "upper": f"{layer}/upper", "work": f"{layer}/work"}
    with ExitStack() as held:
        listed = ",".join(f"{name}dir={_held(path, held)}" for name, path in folders.items())
        kernel.mount("overlay", target, "overlay", options=listed + options)


def _held(path: str, held: ExitStack) -> str:
    """A name for `path` that holds no comma or colon, and outlasts a mount above it."""
    descriptor = os.open(path, os.O_PATH)
    held.callback(os.close, descriptor)
    return f"/proc/self/fd/{descriptor}"


def _working_options(layers: str) -> str:
    """Some file systems take the mount, and then cannot make a removed folder anew."""
    failure = OSError("an overlay shows what was removed")
    for options in _OPTIONS:
        layer = tempfile.mkdtemp(dir=layers)
        for name in ("lower/a/b", "upper", "seen"):
            os.makedirs(f"{layer}/{name}")
        try:
            _mount_overlay(f"{layer}/lower", layer, f"{layer}/seen", options)
            shutil.rmtree(f"{layer}/seen/a")
            os.mkdir(f"{layer}/seen/a")
            if not os.listdir(f"{layer}/seen/a"):
                return options
        except OSError as error:
            failure = error
    raise failure
