"""What a change on disk means for the analyser."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from msls.ide.session import Session
from msls.project.discovery import SUFFIXES, is_searched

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
_MAX_POLLED = 2000


def files_changed(session: Session, changes: Iterable[tuple[Path, bool]]) -> bool:
    """Each path was edited (True), or else added or removed. Says whether any of it matters."""
    matters = False
    for path, is_edit in changes:
        if any(map(path.match, SETTINGS_PATTERNS)):
            session.reload_settings()
        elif is_edit and path.suffix in SUFFIXES:
            session.text_changed(path)
        elif not is_edit and _may_hold_code(session, path):
            session.refresh()
        else:
            continue
        matters = True
    return matters


def _may_hold_code(session: Session, path: Path) -> bool:
    """Training writes checkpoints, logs and compiled kernels all the time."""
    folder = next((each for each in session.folders if each in path.parents), path.parent)
    if not all(map(is_searched, path.relative_to(folder).parts)):
        return False
    return path.suffix in SUFFIXES or os.path.isdir(path) or session.files.knows_folder(path)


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
        changes += [(path, True) for path in fresh if path.suffix in SUFFIXES and states[path]]
        self._states = states
        return files_changed(session, changes) or is_stale

    def _watched(self, session: Session) -> tuple[set[Path], set[Path]]:
        files: set[Path] = set()
        roots = set(session.folders)
        for path in list(session.files.buffers):
            project = session.project_of(path)
            roots.add(project.root)
            near = sorted(project.index.outlines, key=lambda other: other.parent != path.parent)
            files.update(near[:_MAX_POLLED], [path])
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
