"""A project that can be worked in before all of its files have been scanned."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from msls.project import discovery
from msls.project.baseline import Baseline
from msls.project.environment import assume_release, find_source
from msls.project.files import Files
from msls.project.imports import Outline
from msls.project.index import ImportIndex, imported_by
from msls.project.settings import Settings
from msls.project.workspace import Project
from msls.text.language import UserError

# So many files are scanned in about a tenth of the time that the server takes to start.
_FEW_FILES = 200


class EditorProject(Project):
    """Until `survey` has ended, the index of a large project holds the files near those in use."""

    def __init__(
        self, root: Path, settings: Settings, files: Files, baseline: Baseline | None = None
    ) -> None:
        super().__init__(root, settings, files, baseline)
        self.is_surveyed = False
        self._survey = _Survey(root)
        self._outlines: dict[Path, Outline] = {}
        self._approached: set[Path] = set()

    @property
    def known_files(self) -> Iterable[Path]:
        return self._outlines.keys()

    def has(self, path: Path) -> bool:
        return path in self._outlines

    @property
    def has_other_release(self) -> bool:
        """Whether MindSpore has been installed, replaced or removed."""
        try:
            now = assume_release(self.settings, self.root)
            source = find_source(self.settings, self.root, now.release)
            return (now, source) != (self.assumption, self.installed_source)
        except UserError:
            return True

    @property
    def index(self) -> ImportIndex:
        if not self.is_surveyed and self._survey.is_small:
            self.survey(lambda: None)
        if self._index is None or not self._is_index_checked:
            self._index = _EditorIndex(dict(self._outlines), self.resolver, self._index)
            self._is_index_checked = True
        return self._index

    def text_changed(self, path: Path) -> None:
        if path in self._outlines or path in self._survey.scanned:
            self._scan(path)

    def _scan(self, path: Path) -> None:
        summary = self.files.summary(path)
        if path in self._survey.scanned:
            self._survey.scanned[path] = summary and summary.outline
        if (summary and summary.outline) != self._outlines.get(path):
            self._is_index_checked = False
            if summary:
                self._outlines[path] = summary.outline
            else:
                del self._outlines[path]

    def approach(self, path: Path) -> None:
        """Scan the widest folder around the file that has few files, and what the file imports."""
        if self.is_surveyed or path in self._approached or self._survey.is_small:
            return
        self._approached.add(path)
        near: list[Path] = []
        for folder in path.parents if path not in self._outlines else ():
            found = list(islice(discovery.python_files(folder, 20 * _FEW_FILES), _FEW_FILES + 1))
            if len(found) > _FEW_FILES or self.root not in folder.parents:
                break
            near = found
        pending, reached = deque([path]), {path}
        while pending and len(reached) < _FEW_FILES:
            if summary := self.files.summary(file := pending.popleft()):
                imported = set(map(Path, imported_by(str(file), summary.outline, self.resolver)))
                pending += sorted(imported - reached)
                reached |= imported
        for file in (*near, *sorted(reached - set(pending))):
            self._scan(file)

    def survey(self, checkpoint: Callable[[], None]) -> None:
        """Scan all files. After an interruption it goes on where it was."""
        if self.is_surveyed:
            return
        survey = self._survey
        for _ in survey.walk():
            checkpoint()
        if not survey.scanned:
            self.files.load_summaries(self.cache)
        for path in survey.paths[len(survey.scanned) :]:
            checkpoint()
            if summary := self.files.summary(path):
                # The resolver remembers, so building the index holds nothing up for long.
                imported_by(str(path), summary.outline, self.resolver)
            survey.scanned[path] = summary and summary.outline
        self._outlines = {path: outline for path, outline in survey.scanned.items() if outline}
        self.is_surveyed, self._is_index_checked = True, False
        self.files.store_summaries(survey.scanned, self.cache)


class _Survey:
    def __init__(self, root: Path) -> None:
        self.paths: list[Path] = []
        self.scanned: dict[Path, Outline | None] = {}
        self._found: set[Path] = set()
        self._unseen = discovery.python_files(root, discovery.MAX_ENTRIES)

    def walk(self) -> Iterator[Path]:
        for path in self._unseen:
            if path not in self._found:
                self._found.add(path)
                self.paths.append(path)
                yield path

    @cached_property
    def is_small(self) -> bool:
        return all(len(self.paths) <= _FEW_FILES for _ in self.walk())


class _EditorIndex(ImportIndex):
    """It is built anew when an import is typed, and is asked about few files."""

    def entry_points_reaching(self, path: Path) -> list[Path]:
        if path not in self._entry_points:
            self._entry_points[path] = self.entry_points_above(path)
        return self._entry_points[path]

    @cached_property
    def _entry_points(self) -> dict[Path, list[Path]]:
        return {}
