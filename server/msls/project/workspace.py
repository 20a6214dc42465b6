"""Projects, and the workspace that assigns each file to one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from msls.project import discovery
from msls.project.baseline import Baseline, read_baseline
from msls.project.cache import DiskCache
from msls.project.environment import Assumption, InstalledSource, assume_release, find_source
from msls.project.files import Files
from msls.project.imports import ImportResolver
from msls.project.index import ImportIndex
from msls.project.settings import Settings, find_settings_file, load_settings
from msls.project.source import Source
from msls.text.language import Text, UserError

_MISSING = Text("`{path}` does not exist", "`{path}` 不存在")


class Overview(NamedTuple):
    """What a run needs to know of the project as a whole. It is sent to worker processes."""

    root: Path
    configuring: frozenset[Path]
    names_that_configure: frozenset[str]
    patches: Mapping[Path, tuple[str, ...]]


class Project:
    """The files under one root, with one set of settings."""

    def __init__(
        self, root: Path, settings: Settings, files: Files, baseline: Baseline | None = None
    ) -> None:
        self.root = root
        self.settings = settings
        self.files = files
        self.baseline = baseline
        self.cache = DiskCache(root, enabled=not settings.no_cache)
        self.resolver = ImportResolver(root, files.entries)
        self._paths: dict[Path, None] | None = None
        self._index: ImportIndex | None = None
        self._is_index_checked = False

    @cached_property
    def assumption(self) -> Assumption:
        return assume_release(self.settings, self.root)

    @cached_property
    def installed_source(self) -> InstalledSource | None:
        return find_source(self.settings, self.root, self.assumption.release)

    @property
    def index(self) -> ImportIndex:
        if self._paths is None:
            self._paths = dict.fromkeys(discovery.python_files(self.root, discovery.MAX_ENTRIES))
            self.files.load_summaries(self.cache)
        if self._index is None or not self._is_index_checked:
            summaries = ((path, self.files.summary(path)) for path in self._paths)
            outlines = {path: summary.outline for path, summary in summaries if summary}
            if self._index is None or outlines != self._index.outlines:
                self._index = ImportIndex(outlines, self.resolver, self._index)
            self._is_index_checked = True
            self.files.store_summaries(self._paths, self.cache)
        return self._index

    @property
    def overview(self) -> Overview:
        index = self.index
        return Overview(self.root, index.configuring, index.names_that_configure, index.patches)

    def text_changed(self, path: Path) -> None:
        if self._index and self._paths and path in self._paths:
            summary = self.files.summary(path)
            if (summary and summary.outline) != self._index.outlines.get(path):
                self._is_index_checked = False

    def is_excluded(self, path: Path) -> bool:
        return discovery.is_excluded(path, self.root, self.settings.exclude)


class Workspace:
    """`overrides` beat every settings file. `folders` serve as roots for files with no other."""

    project_type = Project

    def __init__(
        self, overrides: Mapping[str, Any], folders: Sequence[Path], files: Files | None = None
    ) -> None:
        self.overrides = overrides
        self.folders = [discovery.normalised(folder) for folder in folders]
        self.files = files or Files()
        self.read_baseline: Callable[[Path], Baseline | None] = cache(read_baseline)
        self._roots: dict[Path, Path] = {}
        self._projects: dict[Path, Project] = {}

    def settings_in(self, folder: Path) -> Settings:
        """Raises UserError for a broken settings file."""
        return load_settings(find_settings_file(folder)).overridden(self.overrides)

    def project_of(self, path: Path) -> Project:
        """`path` is normalised. Raises UserError for a broken settings file."""
        return self.project_in(path.parent)

    def project_in(self, folder: Path) -> Project:
        if folder not in self._roots:
            self._roots[folder] = discovery.find_root(folder, self.folders)
        root = self._roots[folder]
        if root not in self._projects:
            settings = self.settings_in(root)
            baseline = self.read_baseline(Path(settings.baseline)) if settings.baseline else None
            self._projects[root] = self.project_type(root, settings, self.files, baseline)
        return self._projects[root]

    def set_source(self, path: Path, source: Source | None) -> None:
        """Use `source` instead of the file on disk; None goes back to the disk."""
        if self.files.set_buffer(path, source):
            self.refresh()
        else:
            self.text_changed(path)

    def text_changed(self, path: Path) -> None:
        for project in self._projects.values():
            project.text_changed(path)

    def refresh(self) -> None:
        """Files or settings files were added, removed or changed on disk."""
        self.files.forget_folders()
        self._roots.clear()
        self._projects.clear()

    def discover(self, given: Iterable[Path]) -> list[Path]:
        """The files that the paths name. A file that is named is taken even if git ignores it."""
        found: dict[Path, None] = {}
        for path in given:
            if not os.path.exists(path):
                raise UserError(_MISSING.format(path=path))
            real = discovery.normalised(path)
            found.update(dict.fromkeys(discovery.python_files(real) if real.is_dir() else [real]))
        return sorted(path for path in found if not self.project_of(path).is_excluded(path))
