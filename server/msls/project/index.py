"""Who imports whom, so that a file's callers can be found from the file alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os.path import dirname, join, sep
from pathlib import Path

from msls.knowledge.libraries import PATCHED_BY_LIBRARIES
from msls.project.imports import ImportResolver, Outline


class ImportIndex:
    """Inside, a file is the string of its path, which hashes many times faster."""

    def __init__(
        self,
        outlines: Mapping[Path, Outline],
        resolver: ImportResolver,
        earlier: ImportIndex | None = None,
    ) -> None:
        """`earlier` had the same resolver, and saves work on the outlines that are the same."""
        self.outlines = outlines
        self._resolver = resolver
        self._paths = {str(path): path for path in outlines}
        named = dict(zip(self._paths, outlines.values()))
        self._named: dict[str, Outline] = named
        self._imports: dict[str, set[str]] = {
            file: earlier._imports[file]
            if earlier and earlier._named.get(file) is outline
            else imported_by(file, outline, resolver)
            for file, outline in named.items()
        }
        self._importers: dict[str, list[str]] = {}
        for file, imported in self._imports.items():
            for target in imported:
                self._importers.setdefault(target, []).append(file)
        self._using_mindspore = _closure(
            (file for file, outline in named.items() if outline.imports_mindspore), self._importers
        )
        configuring = (file for file, outline in named.items() if outline.configures_mindspore)
        # The files whose import sets the mode, the device or the like.
        self.configuring = frozenset(
            self._paths[file] for file in _closure(configuring, self._importers)
        )
        named_by = (path for path in self.configuring if str(path) in self._importers)
        self.names_that_configure = frozenset(
            path.parent.name if path.stem == "__init__" else path.stem for path in named_by
        )
        self.patches = self._patches_by_file(named)

    def _patches_by_file(self, named: Mapping[str, Outline]) -> dict[Path, tuple[str, ...]]:
        """A patch may be in force in every file that is linked to its own by imports."""
        own = {file: self._patches_of(file, outline) for file, outline in named.items()}
        patching = {file for file, made in own.items() if made}
        links = {file: set(imported) for file, imported in self._imports.items() if patching}
        for file, linked in links.items():
            linked.update(self._importers.get(file, ()))
            # Importing a module runs the packages above it.
            folder = dirname(file.removesuffix(f"{sep}__init__.py"))
            if (package := join(folder, "__init__.py")) in links:
                linked.add(package)
                links[package].add(file)
        patches = {}
        while patching:
            group = _closure([patching.pop()], links) & named.keys()
            patching -= group
            made = tuple(sorted({patch for file in group for patch in own[file]}))
            patches.update({self._paths[file]: made for file in group})
        return patches

    def _patches_of(self, file: str, outline: Outline) -> Sequence[str]:
        """A module that was copied out of its package may rely on whatever that patches."""
        above = [name for name in outline.imports if name.startswith("..")]
        if above and not any(self._resolver.resolve_text(dirname(file), name) for name in above):
            return (*outline.patches, *PATCHED_BY_LIBRARIES)
        return outline.patches

    def uses_mindspore(self, path: Path, outline: Outline) -> bool:
        """Itself or through the project's files. `path` need not be in the index."""
        if str(path) in self._using_mindspore or outline.imports_mindspore:
            return True
        return path not in self.outlines and not self._using_mindspore.isdisjoint(
            imported_by(str(path), outline, self._resolver)
        )

    def is_entry_point(self, path: Path) -> bool:
        """A file that is run, not just imported: a script, or a test."""
        outline = self.outlines[path]
        if outline.has_main_guard:
            return True
        if str(path) in self._importers or path.name == "__init__.py":
            return False
        return outline.has_top_level_call or not self._resolver.is_package(path.parent)

    def entry_points_reaching(self, path: Path) -> list[Path]:
        return self._reached_by.get(str(path), [])

    def entry_points_above(self, path: Path) -> list[Path]:
        """The same, with no work on other files."""
        above = (_closure([str(path)], self._importers) - {str(path)}) & self._using_mindspore
        return sorted(filter(self.is_entry_point, map(self._paths.__getitem__, above)))

    def reached_from(self, paths: Iterable[Path]) -> list[Path]:
        reached = _closure(map(str, paths), self._imports)
        return [self._paths[file] for file in reached if file in self._paths]

    @cached_property
    def _reached_by(self) -> dict[str, list[Path]]:
        reached_by: dict[str, list[Path]] = {}
        candidates = (self._paths[file] for file in self._using_mindspore)
        for entry in sorted(filter(self.is_entry_point, candidates)):
            for reached in _closure([str(entry)], self._imports) - {str(entry)}:
                reached_by.setdefault(reached, []).append(entry)
        return reached_by


def imported_by(file: str, outline: Outline, resolver: ImportResolver) -> set[str]:
    """`import a.b` also gives access to all that `a` holds."""
    names = {*outline.imports, *(name.partition(".")[0] for name in outline.imports)} - {""}
    folder, resolve = dirname(file), resolver.resolve_text
    found = {resolve(folder, name) for name in names}
    return {target for target in found if target and target.endswith(".py")} - {file}


def _closure(start: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    found: set[str] = set()
    frontier = set(start)
    while frontier:
        found |= frontier
        frontier = set().union(*(edges.get(file, ()) for file in frontier)) - found
    return found
