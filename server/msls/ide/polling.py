"""Looks at the disk for the changes that the editor does not report."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from msls.ide.disk import SETTINGS_NAMES, baseline_changed, files_changed
from msls.ide.session import Session
from msls.ide.surveying import EditorProject
from msls.project.discovery import is_searched
from msls.project.stamps import RESOLUTION_NS, Stamp, stamp_of

# Shallow files come first, and scripts are shallow.
_MAX_POLLED = 1000
_MAX_OTHER_PROJECTS = 4


class DiskWatch:
    """An editor that watches files at all watches its workspace folders, and nothing else."""

    def __init__(self, editor_watches: bool) -> None:
        self._editor_watches = editor_watches
        self._stamps: dict[Path, Stamp | None] = {}
        self._names: dict[Path, tuple[Stamp | None, set[str]]] = {}
        self._looked_at = time.time_ns()

    def look(self, session: Session) -> bool:
        """Says whether anything has changed since the last look."""
        projects = {session.project_of(path) for path in session.files.buffers}
        projects.update(islice(session.following.projects, _MAX_OTHER_PROJECTS))
        if any(project.has_other_release for project in projects):
            session.reload_settings()
            return True
        files, folders = self._watched(session, projects)
        # What is seen for the first time was read after the last look, and may have changed since.
        recently, self._looked_at = self._looked_at - RESOLUTION_NS, time.time_ns()
        stamps = {path: stamp_of(path) for path in files}
        changes = []
        for path, stamp in stamps.items():
            is_recent = stamp and stamp.changed_ns > recently
            if self._stamps.get(path, None if is_recent else stamp) != stamp:
                changes.append((path, None not in (stamp, self._stamps.get(path, stamp))))
        self._stamps = stamps
        is_stale = session.files.is_listing_stale(folders - self._names.keys())
        changes += [(path, False) for path in self._added_or_removed(folders)]
        if is_stale:
            session.refresh()
        has_changed = files_changed(session, changes) if changes else baseline_changed(session)
        return has_changed or is_stale

    def _watched(
        self, session: Session, projects: set[EditorProject]
    ) -> tuple[set[Path], set[Path]]:
        files, roots = session.files, {*session.folders, *(project.root for project in projects)}
        covered = tuple(os.path.join(f, "") for f in session.folders if self._editor_watches)

        def uncovered(paths: Iterable[Path], suffix: str = "") -> set[Path]:
            return {path for path in paths if not f"{path}{suffix}".startswith(covered)}

        above = uncovered({folder for root in roots for folder in (root, *root.parents)}, os.sep)
        found = {folder / name for folder in above for name in SETTINGS_NAMES}
        read = uncovered(files.asked)
        if len(read) > _MAX_POLLED and not session.following.folders:
            used = frozenset().union(*files.reads.values())
            used = used.union(*(islice(each.known_files, _MAX_POLLED) for each in projects))
            read = {path for path in read if not used.isdisjoint(files.asked[path])}
        read |= uncovered(path for each in files.catalogs.values() for path in each.defining_files)
        parents = {path.parent for path in read}
        between = {f for p in parents for f in p.parents if not roots.isdisjoint(f.parents)}
        folders = {*parents, *between, *roots, *files.listings, *files.data_sets}
        return (read - files.buffers.keys()) | found, uncovered(folders, os.sep)

    def _added_or_removed(self, folders: set[Path]) -> list[Path]:
        earlier, self._names, changed = self._names, {}, []
        for folder in folders:
            stamp, known = stamp_of(folder), earlier.get(folder)
            is_settled = stamp is None or stamp.changed_ns < self._looked_at - 3 * RESOLUTION_NS
            names = known[1] if known and known[0] == stamp and is_settled else _names_in(folder)
            self._names[folder] = stamp, names
            changed += [folder / name for name in names ^ known[1]] if known else []
        return changed


def _names_in(folder: Path) -> set[str]:
    try:
        return set(filter(is_searched, os.listdir(folder)))
    except OSError:
        return set()
