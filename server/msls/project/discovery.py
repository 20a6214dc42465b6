"""Which files a folder holds, and which project a file belongs to."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

NOTEBOOK_SUFFIX = ".ipynb"
SUFFIXES = (".py", NOTEBOOK_SUFFIX)
# Where an Ascend C operator may be defined.
OPERATOR_SUFFIXES = (".cpp", ".cc", ".cxx", ".h", ".hpp", ".json")

# Far above real projects; it keeps a root such as a home folder from being read whole.
MAX_ENTRIES = 100_000
_ROOT_MARKERS = ("msls.toml", "pyproject.toml", "setup.py", ".git", ".hg")
_NEVER_SEARCHED = frozenset(
    {"__pycache__", "node_modules", "site-packages", "dist-packages", "kernel_meta"}
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})

_Ignores = tuple[tuple[Path, "GitIgnoreSpec"], ...]


def normalised(path: str | Path) -> Path:
    """The one name by which the analyser knows a file."""
    return Path(os.path.realpath(path))


def find_root(folder: Path, fallbacks: Sequence[Path]) -> Path:
    """The nearest folder marked as a project, or else the first fallback that holds `folder`."""
    above = (folder, *folder.parents)
    # An installed package is not part of the project that its environment lies in.
    installed = next(
        (n for n, f in enumerate(above) if f.name in ("site-packages", "dist-packages")), None
    )
    if installed is not None:
        return above[max(installed - 1, 0)]
    for candidate in above:
        is_package = os.path.exists(candidate / "__init__.py")
        markers = (marker for marker in _ROOT_MARKERS if not (is_package and marker == "setup.py"))
        if any(os.path.exists(candidate / marker) for marker in markers):
            return candidate
    too_wide = (Path(folder.anchor), Path(os.path.expanduser("~")))
    root = next((f for f in fallbacks if f in above and f not in too_wide), folder)
    while os.path.exists(root / "__init__.py") and root.parent != root:
        root = root.parent
    return root


def is_excluded(path: Path, root: Path, patterns: Sequence[str]) -> bool:
    """Whether a pattern matches the file, or a folder between it and the root."""
    if not patterns:
        return False
    parts = [part for part in (path, *path.parents) if root in part.parents]
    return any(
        fnmatchcase(part.as_posix(), spelling)
        if "/" in pattern
        else fnmatchcase(part.name, pattern)
        for pattern in patterns
        for spelling in {pattern, pattern.replace("/**/", "/")}
        for part in parts
    )


def is_searched(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name not in _NEVER_SEARCHED


def python_files(folder: Path, max_entries: int | None = None) -> Iterator[Path]:
    return files_in(folder, SUFFIXES, max_entries)


def files_in(folder: Path, suffixes: tuple[str, ...], max_entries: int | None) -> Iterator[Path]:
    """Shallow files first. Leaves out hidden folders, environments and what git ignores."""
    pending = deque([(folder, _inherited_ignores(folder))])
    seen = 0
    while pending and (max_entries is None or seen < max_entries):
        current, ignores = pending.popleft()
        try:
            entries = sorted(os.scandir(current), key=lambda entry: entry.name)
        except OSError:
            continue
        names = {entry.name for entry in entries}
        if current != folder and names & _ENVIRONMENT_MARKERS:
            continue
        if ".gitignore" in names:
            ignores += _read_ignores(current, current / ".gitignore")
        # A folder of images must not use up the allowance.
        seen += min(len(entries), 500)
        for entry in entries:
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
            if not is_folder and not entry.name.endswith(suffixes):
                continue
            path = current / entry.name
            if _is_ignored(path, is_folder, ignores):
                continue
            if not is_folder:
                if os.path.isfile(entry):
                    yield normalised(path) if entry.is_symlink() else path
            elif is_searched(entry.name) and not entry.is_symlink():
                pending.append((path, ignores))


def _inherited_ignores(folder: Path) -> _Ignores:
    """Those of the enclosing repository, unless they ignore the very folder that was asked for."""
    above = [folder, *folder.parents]
    top = next((n for n, f in enumerate(above) if os.path.exists(f / ".git")), None)
    if top is None:
        return ()
    ignores = _read_ignores(above[top], above[top] / ".git/info/exclude")
    for parent in reversed(above[1 : top + 1]):
        ignores += _read_ignores(parent, parent / ".gitignore")
    is_asked_for = any(_is_ignored(f, True, ignores) for f in above[:top])
    return () if is_asked_for else ignores


def _read_ignores(base: Path, file: Path) -> _Ignores:
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ()
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    if not lines:
        return ()
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    try:
        return ((base, GitIgnoreSpec.from_lines(lines)),)
    except (ValueError, re.error):
        return ((base, GitIgnoreSpec.from_lines(filter(is_valid, lines))),)


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    text = path.as_posix()
    for base, spec in reversed(ignores):
        prefix = base.as_posix().rstrip("/") + "/"
        if text.startswith(prefix):
            verdict = spec.check_file(text[len(prefix) :] + "/" * is_folder).include
            if verdict is not None:
                return verdict
    return False
