"""Who imports whom, so that a file's callers can be found from the file alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from msls.project.imports import ImportResolver, Outline


class ImportIndex:
    def __init__(self, outlines: Mapping[Path, Outline], resolver: ImportResolver) -> None:
        self.outlines = outlines
        self._resolver = resolver
        self._imports = {
            path: self._imported_by(path, outline) for path, outline in outlines.items()
        }
        self._importers: dict[Path, list[Path]] = {}
        for path, imported in self._imports.items():
            for target in imported:
                self._importers.setdefault(target, []).append(path)
        self._using_mindspore = self._with_importers(
            p for p, o in outlines.items() if o.imports_mindspore
        )
        # The files whose import sets the mode, the device or the like.
        self.configuring = frozenset(
            self._with_importers(p for p, o in outlines.items() if o.configures_mindspore)
        )
        self._reached_by: dict[Path, list[Path]] | None = None

    def _imported_by(self, path: Path, outline: Outline) -> set[Path]:
        """`import a.b` also gives access to all that `a` holds."""
        names = {*outline.imports, *(name.partition(".")[0] for name in outline.imports)} - {""}
        folder = path.parent
        found = {self._resolver.resolve(folder, name) for name in names}
        return {
            target
            for target in found
            if target is not None and target.suffix == ".py" and target != path
        }

    def _with_importers(self, paths: Iterable[Path]) -> set[Path]:
        return _closure(paths, self._importers)

    def uses_mindspore(self, path: Path, outline: Outline) -> bool:
        """Itself or through the project's files. `path` need not be in the index."""
        if outline.imports_mindspore or path in self._using_mindspore:
            return True
        return path not in self.outlines and not self._using_mindspore.isdisjoint(
            self._imported_by(path, outline)
        )

    def is_entry_point(self, path: Path) -> bool:
        """A file that is run, not just imported: a script, or a test."""
        outline = self.outlines[path]
        if outline.has_main_guard:
            return True
        if path in self._importers or path.name == "__init__.py":
            return False
        return outline.has_top_level_call or not self._resolver.is_package(path.parent)

    def entry_points_reaching(self, path: Path) -> list[Path]:
        if self._reached_by is None:
            self._reached_by = {}
            for entry in sorted(self._using_mindspore):
                for reached in (
                    _closure([entry], self._imports) - {entry} if self.is_entry_point(entry) else ()
                ):
                    self._reached_by.setdefault(reached, []).append(entry)
        return self._reached_by.get(path, [])

    def related_to(self, path: Path) -> set[Path]:
        """The files whose findings a change to `path` can affect."""
        dependants = self._with_importers([path])
        return dependants | _closure(
            filter(self.is_entry_point, dependants & self.outlines.keys()), self._imports
        )


def _closure(start: Iterable[Path], edges: Mapping[Path, Iterable[Path]]) -> set[Path]:
    found = set(start)
    pending = list(found)
    while pending:
        for neighbour in edges.get(pending.pop(), ()):
            if neighbour not in found:
                found.add(neighbour)
                pending.append(neighbour)
    return found
