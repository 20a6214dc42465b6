"""What a change on disk means for the analyser."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from pathlib import Path

from msls.ide.session import Session
from msls.ide.watched_files import WatchedFiles
from msls.project.discovery import OPERATOR_SUFFIXES, SUFFIXES, files_in, is_searched
from msls.project.files import classes_in, listing

# What settings, the assumed release and the list of a project's files are read from.
SETTINGS_NAMES = ("msls.toml", "pyproject.toml", "requirements.txt", "setup.py", ".gitignore")
_SETTINGS_PATTERNS = (
    *SETTINGS_NAMES,
    "setup.cfg",
    "requirements*.txt",
    "environment.y*ml",
    ".python-version",
)
_SETTINGS_NAME = re.compile("|".join(map(translate, _SETTINGS_PATTERNS)))
_SETTINGS_ENDINGS = tuple(pattern.rpartition("*")[2] for pattern in _SETTINGS_PATTERNS)
# With these, a folder becomes a project's root, or an environment.
_MARKERS = (".git", ".hg", "pyvenv.cfg", "conda-meta")
_YAML_SUFFIXES = (".yaml", ".yml")
_ENTRIES_OF_A_NEW_FOLDER = 5000


def sieve(files: WatchedFiles) -> Callable[[str], bool]:
    """Whether a path may matter, by its names alone. Any thread may use it.

    Training writes logs and pictures all the time.
    """
    names, data_sets = files.names, files.data_set_names
    endings = (
        *SUFFIXES,
        *_YAML_SUFFIXES,
        *_MARKERS,
        *(OPERATOR_SUFFIXES if files.catalogs else ()),
    )

    def may_matter(path: str) -> bool:
        folder, _, name = path.rstrip("/").rpartition("/")
        return (
            name in names
            or name.endswith(endings)
            or (
                name.endswith(_SETTINGS_ENDINGS)
                and _is_settings_file(name, folder.rpartition("/")[2])
            )
            or (bool(data_sets) and not data_sets.isdisjoint(folder.rsplit("/", 2)[-2:]))
        )

    return may_matter


def files_changed(session: Session, changes: Iterable[tuple[Path, bool]]) -> bool:
    """Each path was edited (True), or else added or removed. Says whether any of it matters."""
    if baseline_changed(session):
        return True
    files, changes = session.files, list(changes)
    seen = [(path, is_edit) for path, is_edit in changes if not _is_hidden(session, path)]
    if any(_is_settings_file(path.name, path.parent.name) for path, _ in seen):
        session.reload_settings()
        return True
    if any(_changes_layout(session, path, is_edit) for path, is_edit in seen):
        session.refresh()
        return True
    # What is on disk under an open file counts for nothing.
    edited = {name for path, _ in changes for name in files.asked.get(path, ())}
    edited -= files.buffers.keys()
    for path in edited:
        session.text_changed(path)
    added_or_removed = [path for path, is_edit in changes if not is_edit]
    if _changes_operators(files, seen) or _changes_folders(files, added_or_removed):
        session.following.all_changed()
        return True
    return bool(edited)


def baseline_changed(session: Session) -> bool:
    """If one has, all is read anew. It may have any name and place, so no watcher is relied on."""
    if is_stale := session.baselines.are_stale:
        session.reload_settings()
    return is_stale


def _is_settings_file(name: str, parent: str) -> bool:
    return bool(_SETTINGS_NAME.match(name)) or (parent == "requirements" and name.endswith(".txt"))


def _is_hidden(session: Session, path: Path) -> bool:
    """In an environment or the like, where nothing was read."""
    folder = next((each for each in session.folders if each in path.parents), path.parent)
    parts = path.parent.relative_to(folder).parts
    return not all(map(is_searched, parts)) and path.parent not in session.files.above


def _changes_layout(session: Session, path: Path, is_edit: bool) -> bool:
    """Whether there are other Python files now, or an import may find another."""
    files = session.files
    if path.suffix in SUFFIXES and not os.path.isdir(path):
        if is_edit and path not in files.buffers:
            return False
        # Many programs save by putting a new file in the old one's place.
        return not (os.path.isfile(path) and session.project_of(path).has(path))
    if is_edit:
        return False
    if path in files.above or path.name in _MARKERS:
        return True
    if not is_searched(path.name) or not os.path.isdir(path):
        return False
    is_importable = path.name.isidentifier() and files.is_listed(path.parent)
    suffixes = (*SUFFIXES, *OPERATOR_SUFFIXES) if files.catalogs else SUFFIXES
    return is_importable or any(files_in(path, suffixes, _ENTRIES_OF_A_NEW_FOLDER))


def _changes_operators(files: WatchedFiles, changes: list[tuple[Path, bool]]) -> bool:
    """There are catalogs only once a file has asked for an Ascend C operator."""
    edits = [is_edit for path, is_edit in changes if path.suffix in OPERATOR_SUFFIXES]
    for catalog in () if all(edits) else files.catalogs.values():
        catalog.forget_listing()
    return bool(edits and files.catalogs)


def _changes_folders(files: WatchedFiles, paths: list[Path]) -> bool:
    """Whether a run would count other classes of pictures, or see other YAML files."""
    parents = {path.parent for path in paths}
    data_sets = files.data_sets.keys() & {*parents, *(parent.parent for parent in parents)}
    return any(classes_in(folder) != files.data_sets[folder] for folder in data_sets) or any(
        listing(folder) != files.listings[folder] for folder in parents & files.listings.keys()
    )
