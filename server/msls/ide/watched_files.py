"""Which files and folders the analyser has asked about, and so which changes on disk matter."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from msls.engine.run import Dependencies
from msls.project.checkpoints import Checkpoint
from msls.project.discovery import normalised
from msls.project.files import Files, FileSummary
from msls.project.source import Source


class WatchedFiles(Files):
    """A file counts from just before it is read, even if it is missing.

    The event loop may test `names` and `data_set_names`, to drop an event without disturbing a run.
    """

    def __init__(self) -> None:
        super().__init__()
        # By where it really is, the names under which a file was asked for.
        self.asked: dict[Path, set[Path]] = {}
        # The folders that hold those, however far above.
        self.above: set[Path] = set()
        # The files that each run read.
        self.reads: dict[Path, frozenset[Path]] = {}
        self.listings: dict[Path, list[str]] = {}
        self.data_sets: dict[Path, int] = {}
        self.names: set[str] = set()
        self.data_set_names: set[str] = set()
        self._noted: set[Path] = set()
        self._real_folders: dict[Path, Path] = {}

    def read(self, path: Path) -> Source:
        self._note(path)
        return super().read(path)

    def summary(self, path: Path) -> FileSummary | None:
        self._note(path)
        return super().summary(path)

    def checkpoint(self, path: Path) -> Checkpoint | None:
        self._note(path)
        return super().checkpoint(path)

    def entries(self, folder: Path) -> frozenset[str]:
        self._note_folder(folder)
        return super().entries(folder)

    def forget_folders(self) -> None:
        """A link may lead elsewhere now."""
        super().forget_folders()
        self._noted, self._real_folders = set(), {}

    def start_over(self) -> None:
        """All will be checked again, so what is not asked for again needs no watching."""
        self.forget_folders()
        self.asked, self.above, self.reads = {}, set(), {}
        self.listings, self.data_sets = {}, {}

    def note_run(self, run: Path, dependencies: Dependencies) -> None:
        self.reads[run] = frozenset((*dependencies.digests, *dependencies.checkpoints))
        for folder, names in dependencies.listings.items():
            self.listings[self._note_folder(folder)] = names
        for folder, count in dependencies.classes.items():
            real = self._note_folder(folder)
            self.data_sets[real] = count
            self.data_set_names.update((folder.name, real.name))

    def is_listed(self, folder: Path) -> bool:
        """Whether an import has looked into it."""
        return folder in self._entries

    def is_listing_stale(self, folders: Iterable[Path]) -> bool:
        return any(self._entries[f] != self._list(f) for f in folders if self.is_listed(f))

    def _note(self, path: Path) -> None:
        if path not in self._noted:
            self._noted.add(path)
            real = self._note_folder(path.parent) / path.name
            if os.path.islink(path):
                self.asked.setdefault(real, set()).add(path)
                real = normalised(path)
                self._note_folder(real.parent)
            self.asked.setdefault(real, set()).add(path)
            self.names.update((path.name, real.name))

    def _note_folder(self, folder: Path) -> Path:
        if folder not in self._real_folders:
            real = self._real_folders[folder] = normalised(folder)
            for each in {folder, real} - self.above:
                self.above.update(chain := (each, *each.parents))
                self.names.update(link.name for link in chain)
        return self._real_folders[folder]
