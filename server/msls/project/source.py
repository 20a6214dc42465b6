"""One version of one file."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msls.syntax.bindings import FileIndex
from msls.syntax.parser import ParsedModule
from msls.text.cells import SEPARATOR, Cell, as_python, edit_in_cell, laid_out
from msls.text.edits import Edit, apply_edits
from msls.text.lines import LineIndex

CONFIGURATION_SUFFIXES = (".yaml", ".yml", ".json")
Derived = TypeVar("Derived")


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


class Source:
    # Only a notebook has any.
    cells: tuple[Cell, ...] = ()

    def __init__(self, path: Path, text: str, encoding: str = "utf-8") -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self._derived: dict[object, Any] = {}

    @property
    def is_data(self) -> bool:
        """YAML or JSON, which is never parsed as Python."""
        return self.path.suffix in CONFIGURATION_SUFFIXES

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    @cached_property
    def module(self) -> ParsedModule:
        return ParsedModule("" if self.is_data else self.text)

    @cached_property
    def index(self) -> FileIndex:
        return FileIndex(self.module.body)

    def derived(self, make: Callable[[Source], Derived]) -> Derived:
        """What `make` gives for this text. It is kept for as long as the text is."""
        if make not in self._derived:
            self._derived[make] = make(self)
        found: Derived = self._derived[make]
        return found

    def accepts(self, edits: Iterable[Edit]) -> bool:
        return True

    def edited(self, edits: Iterable[Edit]) -> Source:
        return Source(self.path, apply_edits(self.text, edits), self.encoding)

    def is_same_as(self, other: Source) -> bool:
        return (self.text, self.encoding, self.cells) == (other.text, other.encoding, other.cells)


class NotebookSource(Source):
    """`text` is the program that the code cells make. Each cell comes with its number."""

    def __init__(self, path: Path, cells: Iterable[tuple[int, str]]) -> None:
        self.cells = laid_out(cells)
        super().__init__(path, "".join(as_python(cell.text) + SEPARATOR for cell in self.cells))

    def accepts(self, edits: Iterable[Edit]) -> bool:
        """Whether each edit stays in one cell, and leaves IPython's own syntax alone."""
        for edit in edits:
            placed = edit_in_cell(self.cells, edit)
            if placed is None:
                return False
            cell, (start, end, _) = placed
            if cell.text[start:end] != self.text[cell.start + start : cell.start + end]:
                return False
        return True

    def edited(self, edits: Iterable[Edit]) -> Source:
        placed = [each for edit in edits if (each := edit_in_cell(self.cells, edit))]
        texts = (
            (cell.number, apply_edits(cell.text, (edit for at, edit in placed if at is cell)))
            for cell in self.cells
        )
        return NotebookSource(self.path, texts)
