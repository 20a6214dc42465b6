"""The baselines that an editor's projects name."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from msls.ide.watched_files import WatchedFiles
from msls.project.baseline import Baseline, read_baseline
from msls.text.language import Text, UserError

_IGNORED = Text(
    "{problem}. All findings are shown until it is mended.", "{problem}。修正之前会显示全部问题。"
)


class Baselines:
    """Each is read once. Work goes on without one that is unusable, and `complain` hears of it."""

    def __init__(self, files: WatchedFiles, complain: Callable[[Text], None]) -> None:
        self._files = files
        self._complain = complain
        self._read: dict[Path, tuple[object, Baseline | None]] = {}

    def read(self, path: Path) -> Baseline | None:
        if path not in self._read:
            self._files.names.add(path.name)
            state, baseline = _state(path), None
            try:
                baseline = read_baseline(path)
            except UserError as error:
                self._complain(_IGNORED.format(problem=error.text))
            self._read[path] = state, baseline
        return self._read[path][1]

    @property
    def are_stale(self) -> bool:
        return any(_state(path) != state for path, (state, _) in self._read.items())


def _state(path: Path) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino
