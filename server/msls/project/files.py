"""The text of files: an unsaved buffer where there is one, else the disk."""

from __future__ import annotations

import os
import stat
import time
from collections import OrderedDict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msls.project.cache import DiskCache
from msls.project.checkpoints import Checkpoint, read_checkpoint
from msls.project.discovery import NOTEBOOK_SUFFIX, OPERATOR_SUFFIXES, SUFFIXES, is_searched
from msls.project.imports import Outline, outline_of
from msls.project.operators import OperatorCatalog
from msls.project.source import CONFIGURATION_SUFFIXES, NotebookSource, Source
from msls.project.stamps import RESOLUTION_NS, stamp_of
from msls.text.decoding import UndecodableError, decode_source, decode_text
from msls.text.ipynb import code_cells
from msls.text.language import Text, UserError

_LISTED_SUFFIXES = (".py", ".yaml", ".yml")
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp")
_MAX_CLASSES = 25_000
_MAX_LOOKS = 8
MAX_FILE_BYTES = 4_000_000
# Most of a notebook is its outputs.
_MAX_NOTEBOOK_BYTES = 100_000_000
_KEPT_CHARACTERS = 4_000_000
_SUMMARIES = "summaries"

_CANNOT_READ = Text("the file cannot be read: {reason}", "无法读取文件：{reason}")
_TOO_LARGE = Text("not analysed: the file is larger than {mb} MB", "未分析：文件超过 {mb} MB")


class TooLargeError(UserError):
    pass


class FileSummary(NamedTuple):
    digest: str
    outline: Outline


def _settled_stamp(path: Path) -> str | None:
    """None for a file that changed so recently that it may change again with the same stamp."""
    stamp = stamp_of(path)
    if stamp is None or time.time_ns() - max(stamp.modified_ns, stamp.changed_ns) < RESOLUTION_NS:
        return None
    return " ".join(map(str, stamp))


def _limit(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise TooLargeError(_TOO_LARGE.format(mb=limit // 10**6))


def read_source(path: Path) -> Source:
    if path.suffix in (*OPERATOR_SUFFIXES, *CONFIGURATION_SUFFIXES):
        return Source(path, *decode_text(read_bytes(path)))
    if path.suffix != NOTEBOOK_SUFFIX:
        return Source(path, *decode_source(read_bytes(path)))
    source = NotebookSource(path, code_cells(read_bytes(path)))
    _limit(len(source.text))
    return source


def read_bytes(path: Path) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(0, "not a regular file")
        is_notebook = path.suffix == NOTEBOOK_SUFFIX
        _limit(status.st_size, _MAX_NOTEBOOK_BYTES if is_notebook else MAX_FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise UndecodableError(_CANNOT_READ.format(reason=error.strerror)) from None


def _is_like_its_file(source: Source) -> bool:
    try:
        return source.path.suffix == ".py" and read_source(source.path).text == source.text
    except UserError:
        return False


def listing(folder: Path) -> list[str]:
    """The Python and YAML files in it."""
    try:
        return sorted(name for name in os.listdir(folder) if name.endswith(_LISTED_SUFFIXES))
    except OSError:
        return []


def classes_in(folder: Path) -> int:
    """How many labels its subfolders take up: as far as the last one that holds a picture."""

    def entries(path: str | Path, most: int) -> list[os.DirEntry[str]]:
        with os.scandir(path) as found:
            return list(islice(found, most))

    try:
        paths = sorted(entry.path for entry in entries(folder, _MAX_CLASSES) if entry.is_dir())
        for count in range(len(paths), 0, -1)[:_MAX_LOOKS]:
            names = (entry.name.lower() for entry in entries(paths[count - 1], _MAX_LOOKS))
            if any(name.endswith(_PICTURE_SUFFIXES) for name in names):
                return count
    except OSError:
        pass
    return 0


class Files:
    def __init__(self) -> None:
        self.buffers: dict[Path, Source] = {}
        self._sources: OrderedDict[Path, tuple[str | None, Source]] = OrderedDict()
        self._kept = 0
        self._summaries: dict[Path, tuple[str | None, FileSummary]] = {}
        self._entries: dict[Path, frozenset[str]] = {}
        self.catalogs: dict[Path, OperatorCatalog] = {}
        self._checkpoints: dict[Path, tuple[str | None, Checkpoint | None]] = {}
        self._has_new_summaries = False

    def set_buffer(self, path: Path, source: Source | None) -> bool:
        """None goes back to the disk. Says whether that adds a file or removes one."""
        was_open = self.buffers.pop(path, None) is not None
        if source is not None:
            self.buffers[path] = source
        elif was_open:
            self._summaries.pop(path, None)
        return was_open != (source is not None) and not os.path.exists(path)

    def is_saved(self, path: Path) -> bool:
        """Whether the buffer was like the file when this was first asked of it."""
        return self.buffers[path].derived(_is_like_its_file)

    def read(self, path: Path) -> Source:
        """Raises UndecodableError or TooLargeError."""
        if path in self.buffers:
            _limit(len(self.buffers[path].text))
            return self.buffers[path]
        stamp = _settled_stamp(path)
        known_stamp, known = self._sources.get(path, (None, None))
        source = known if known and stamp and stamp == known_stamp else read_source(path)
        if known is not None:
            self._kept -= len(self._sources.pop(path)[1].text)
            # The same text keeps what was parsed of it.
            source = known if known.is_same_as(source) else source
        self._sources[path] = (stamp, source)
        self._kept += len(source.text)
        while self._kept > _KEPT_CHARACTERS and len(self._sources) > 1:
            self._kept -= len(self._sources.popitem(last=False)[1][1].text)
        return source

    def source(self, path: Path) -> Source | None:
        try:
            return self.read(path)
        except UserError:
            return None

    def summary(self, path: Path) -> FileSummary | None:
        stamp = None if path in self.buffers else _settled_stamp(path)
        known_stamp, known = self._summaries.get(path, (None, None))
        if stamp and stamp == known_stamp:
            return known
        source = self.source(path)
        if source is None:
            return None
        if known is None or known.digest != source.digest:
            known = FileSummary(source.digest, outline_of(source.text))
        self._summaries[path] = (stamp, known)
        self._has_new_summaries |= stamp is not None
        return known

    def checkpoint(self, path: Path) -> Checkpoint | None:
        stamp = _settled_stamp(path)
        if stamp is None or stamp != self._checkpoints.get(path, (None, None))[0]:
            self._checkpoints[path] = stamp, read_checkpoint(path)
        return self._checkpoints[path][1]

    def operators(self, root: Path) -> OperatorCatalog:
        return self.catalogs.setdefault(root, OperatorCatalog(root))

    def entries(self, folder: Path) -> frozenset[str]:
        """The names of a folder's Python files, and of its folders with a slash."""
        if folder not in self._entries:
            self._entries[folder] = self._list(folder)
        return self._entries[folder]

    def _list(self, folder: Path) -> frozenset[str]:
        try:
            found = [
                e.name + "/" * os.path.isdir(e)
                for e in os.scandir(folder)
                if e.name.endswith(SUFFIXES) or ("." not in e.name and is_searched(e.name))
            ]
        except OSError:
            found = []
        unsaved = (path.name for path in self.buffers if path.parent == folder)
        return frozenset([*found, *unsaved])

    def forget_folders(self) -> None:
        self._entries.clear()
        for catalog in self.catalogs.values():
            catalog.forget_listing()

    def store_summaries(self, paths: Iterable[Path], cache: DiskCache) -> None:
        if self._has_new_summaries:
            self._has_new_summaries = False
            known = ((path, self._summaries.get(path)) for path in paths)
            cache.write(_SUMMARIES, {str(path): each for path, each in known if each and each[0]})

    def load_summaries(self, cache: DiskCache) -> None:
        for path, (stamp, (digest, outline)) in (cache.read(_SUMMARIES) or {}).items():
            self._summaries.setdefault(Path(path), (stamp, FileSummary(digest, Outline(*outline))))
