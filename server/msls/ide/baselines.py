"""The baselines that an editor's projects name."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from msls.ide.watched_files import WatchedFiles
from msls.project.baseline import Baseline, read_baseline
from msls.project.stamps import Stamp, stamp_of
from msls.text.language import Text, UserError

_IGNORED = Text(
    "{problem}. All findings are shown until it is mended.", "{problem}。修正之前会显示全部问题。"
)


class Baselines:
    """Each is read once. Work goes on without one that is unusable, and `complain` hears of it."""

    def __init__(self, files: WatchedFiles, complain: Callable[[Text], None]) -> None:
        self._files = files
        self._complain = complain
        self._read: dict[Path, tuple[Stamp | None, Baseline | None]] = {}

    def read(self, path: Path) -> Baseline | None:
        if path not in self._read:
            self._files.names.add(path.name)
            stamp, baseline = stamp_of(path), None
            try:
                baseline = read_baseline(path)
            except UserError as error:
                self._complain(_IGNORED.format(problem=error.text))
            self._read[path] = stamp, baseline
        return self._read[path][1]

    @property
    def are_stale(self) -> bool:
        return any(stamp_of(path) != stamp for path, (stamp, _) in self._read.items())
