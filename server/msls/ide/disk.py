"""What a change on disk means for the analyser."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from msls.ide.session import Session
from msls.project.discovery import OPERATOR_SUFFIXES, SUFFIXES, is_searched

# What settings, the assumed release and the list of a project's files are read from.
_SETTINGS_NAMES = ("msls.toml", "pyproject.toml", "requirements.txt", "setup.py", ".gitignore")
SETTINGS_PATTERNS = (
    *_SETTINGS_NAMES,
    "setup.cfg",
    "requirements*.txt",
    "requirements/*.txt",
    "environment.y*ml",
    ".python-version",
)
# Shallow files come first, and scripts are shallow.
_MAX_POLLED = 1000


def files_changed(session: Session, changes: Iterable[tuple[Path, bool]]) -> bool:
    """Each path was edited (True), or else added or removed. Says whether any of it matters."""
    if baseline_changed(session):
        return True
    changes = list(changes)
    relevant = [(path, is_edit) for path, is_edit in changes if _may_matter(session, path)]
    # There are catalogs only once a file has asked for an Ascend C operator.
    catalogs = session.files.catalogs.values()
    defining = [
        is_edit for path, is_edit in changes if catalogs and path.suffix in OPERATOR_SUFFIXES
    ]
    for catalog in () if all(defining) else catalogs:
        catalog.forget_listing()
    if any(_is_settings_file(path) for path, _ in relevant):
        session.reload_settings()
    elif any(not is_edit or _is_newly_saved(session, path) for path, is_edit in relevant):
        session.refresh()
    else:
        for path, _ in relevant:
            session.text_changed(path)
    return bool(relevant or defining)


def baseline_changed(session: Session) -> bool:
    """If one has, all is read anew. It may have any name and place, so no watcher is relied on."""
    if is_stale := session.baselines.are_stale:
        session.reload_settings()
    return is_stale


def _is_settings_file(path: Path) -> bool:
    return any(map(path.match, SETTINGS_PATTERNS))


def _is_newly_saved(session: Session, path: Path) -> bool:
    return path in session.files.buffers and path not in session.project_of(path).index.outlines


def _may_matter(session: Session, path: Path) -> bool:
    """Training writes checkpoints, logs and compiled kernels all the time."""
    folder = next((each for each in session.folders if each in path.parents), path.parent)
    is_hidden = not all(map(is_searched, path.parent.relative_to(folder).parts))
    if is_hidden and not any(path.parent in each.parents for each in session.files.buffers):
        return False
    if path.suffix in (*SUFFIXES, ".yaml", ".yml") or _is_settings_file(path):
        return True
    if session.files.knows_file(path):
        return True
    if os.path.exists(path):
        return is_searched(path.name) and os.path.isdir(path)
    return session.files.knows_folder(path)


class DiskWatch:
    """Looks at what the open files depend on, for an editor that does not watch files."""

    def __init__(self) -> None:
        self._states: dict[Path, object] = {}

    def look(self, session: Session) -> bool:
        """Says whether anything has changed since the last look."""
        files, folders = self._watched(session)
        states: dict[Path, object] = {path: _state(path) for path in files}
        changes = [
            (path, None not in (state, self._states[path]))
            for path, state in states.items()
            if self._states.get(path, state) != state
        ]
        is_stale = session.files.is_listing_stale(folders)
        if is_stale:
            session.refresh()
        # What is seen for the first time may have changed since it was read.
        fresh = states.keys() - self._states.keys()
        changes += [(path, True) for path in fresh if states[path]]
        self._states = states
        return files_changed(session, changes) or is_stale

    def _watched(self, session: Session) -> tuple[set[Path], set[Path]]:
        files: set[Path] = set()
        roots = set(session.folders)
        for project in {session.project_of(path) for path in session.files.buffers}:
            roots.add(project.root)
            files.update(islice(project.index.outlines, _MAX_POLLED))
        files.update(session.files.recently_read, session.files.checkpoints)
        files.update(*(catalog.defining_files for catalog in session.files.catalogs.values()))
        folders = {path.parent for path in files} | roots
        above = {folder for root in roots for folder in (root, *root.parents)}
        settings = {folder / name for folder in above for name in _SETTINGS_NAMES}
        return (files - session.files.buffers.keys()) | settings, folders


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
