"""Which files of a workspace must be checked again, once the user has asked about all of them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msls.engine.garbage import collect_last_run
from msls.project.cache import DiskCache
from msls.project.discovery import SUFFIXES, python_files
from msls.project.imports import Outline

if TYPE_CHECKING:
    from msls.ide.session import Checked, Session
    from msls.ide.surveying import EditorProject

# Neighbours share most of their runs.
_BATCH = 24
_KEY = "followed"


class Following:
    """That a folder is followed is kept in the cache, so that it outlasts the server."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.folders: list[Path] = []
        self._files: dict[Path, EditorProject] = {}
        # Each file's outline when its project was last checked.
        self._outlines: dict[Path, Outline | None] = {}
        self._due: dict[Path, None] = {}
        self._gone: set[Path] = set()
        self._edited: set[Path] = set()
        self._has_all_changed = False

    @property
    def projects(self) -> Iterable[EditorProject]:
        return dict.fromkeys(self._files.values())

    @property
    def progress(self) -> tuple[int, int]:
        return len(self._files) - len(self._due), len(self._files)

    def switch(self, is_on: bool) -> None:
        self.folders = self._session.folders if is_on else []
        for folder in self._session.folders:
            settings = self._session.checker_of(folder).workspace.project_in(folder).settings
            DiskCache(folder, enabled=not settings.no_cache).write(_KEY, is_on)
        self.all_changed()

    def folders_changed(self) -> None:
        """A folder that is added to a followed workspace is followed too."""
        folders = self._session.folders
        is_on = any(
            folder in self.folders or DiskCache(folder, enabled=True).read(_KEY)
            for folder in folders
        )
        self.folders = folders if is_on else []
        self.all_changed()

    def all_changed(self) -> None:
        self._has_all_changed = True

    def text_changed(self, path: Path) -> None:
        if self.folders:
            self._edited.add(path)

    def check_again(self, paths: Iterable[Path]) -> None:
        paths = list(paths)
        self._due = {**dict.fromkeys(p for p in paths if p in self._files), **self._due}
        self._gone.update(path for path in paths if path not in self._files)

    def next_batch(self) -> dict[Path, Checked | None]:
        """Empty when all is done. A file that is followed no more has None."""
        try:
            if self._has_all_changed:
                self._list_files()
            if self._edited:
                self._spread_edits()
        except Exception:
            # What crashed is left out, or it would be tried for ever.
            self._has_all_changed, self._edited = False, set()
            raise
        if gone := self._gone - self._files.keys():
            self._gone = set()
            return dict.fromkeys(gone)
        collect_last_run()
        batch = list(islice(self._due, _BATCH))
        try:
            found = self._session.check_all(batch)
        except Exception:
            self._due = dict.fromkeys(islice(self._due, _BATCH, None))
            raise
        for path in batch:
            del self._due[path]
        return {**found}

    def _list_files(self) -> None:
        session, files = self._session, {}
        for path in (path for folder in self.folders for path in python_files(folder)):
            session.checkpoint()
            project = session.checker_of(path).workspace.project_in(path.parent)
            if not project.is_excluded(path):
                files[path] = project
        for project in set(files.values()):
            project.survey(session.checkpoint)
        self._outlines = {path: each.index.outlines.get(path) for path, each in files.items()}
        self._gone |= self._files.keys() - files.keys()
        self._files, self._due = files, {}
        self._make_due(files, session.files.buffers)
        self._has_all_changed, self._edited = False, set()

    def _spread_edits(self) -> None:
        """A run that read a file may now find anything in all that it reaches."""
        reads, due = self._session.files.reads, set(self._edited)
        runs = {run for run, read in reads.items() if not read.isdisjoint(self._edited)}
        for path in self._edited & self._files.keys():
            project = self._files[path]
            # Other imports change which scripts there are, and what they reach.
            if (outline := project.index.outlines.get(path)) != self._outlines[path]:
                self._outlines[path] = outline
                due.update(file for file, its in self._files.items() if its is project)
        # An excluded script still brings out findings in the files that it imports.
        if any(path.suffix in SUFFIXES for path in self._edited - self._files.keys()):
            projects = {self._session.project_of(path) for path in self._edited}
            indexed = {each for each in projects if any(map(each.has, self._edited))}
            due.update(file for file, its in self._files.items() if its in indexed)
        for project in self.projects:
            due.update(project.index.reached_from(filter(project.has, runs)))
        self._make_due((due | runs) & self._files.keys(), self._edited)
        self._edited = set()

    def _make_due(self, paths: Iterable[Path], near: Iterable[Path]) -> None:
        """Those nearest to where the user works go first."""
        centre = max(near, default=Path()).parts

        def rank(path: Path) -> tuple[list[bool], tuple[str, ...]]:
            return [one != other for one, other in zip(path.parts, centre)], path.parts

        self._due = {**dict.fromkeys(sorted(paths, key=rank)), **self._due}
