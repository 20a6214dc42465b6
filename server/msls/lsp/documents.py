"""The editor's files and notebooks, each version as one unchanging `Document`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from lsprotocol import types

from msls.ide.changes import edits_between
from msls.lsp.positions import Positions
from msls.project.discovery import normalised
from msls.project.source import NotebookSource, Source, digest_of
from msls.text.cells import cell_at, edit_in_cell
from msls.text.edits import Edit
from msls.text.language import Text, UserError

# A few editors pass it on, and count it in columns.
_BOM = "\ufeff"

_NOT_OPEN = Text("`uri` must name an open document", "`uri` 必须指向已打开的文档")


def path_of(uri: str) -> Path | None:
    """The file that a `file:` URI names."""
    name = written_path_of(uri)
    try:
        return None if name is None else normalised(name)
    except ValueError:
        return None


def written_path_of(uri: str) -> str | None:
    """With its links not followed."""
    try:
        parts = urlsplit(uri)
        name = unquote(parts.path, errors="surrogateescape")
        if parts.netloc not in ("", "localhost"):
            name = f"//{parts.netloc}{name}"
        elif os.name == "nt" and name[2:3] == ":":
            name = name[1:]
        return name if parts.scheme == "file" and "\0" not in name else None
    except ValueError:
        return None


def stand_in_path(uri: str, folder: Path | None) -> Path:
    """A name for a document that is no file. Nothing can import it, and it can import `folder`."""
    tab = re.fullmatch(r"untitled:(Untitled-\d+)", uri)
    name = f"{tab[1]}-unsaved" if tab else f"untitled-{digest_of(uri)}"
    return (folder or Path(Path.cwd().anchor, "msls-untitled")) / f"{name}.py"


class Part(NamedTuple):
    """What the editor calls a text document: a whole file, or one cell of a notebook."""

    uri: str
    version: int | None
    text: str
    is_python: bool = True


class Document:
    """Offsets are those of `source`, where a notebook's cells make one program."""

    def __init__(self, uri: str, source: Source, parts: Sequence[Part], encoding: str) -> None:
        self.uri = uri
        self.source = source
        self.path = source.path
        self.parts = parts
        self._encoding = encoding
        self._skipped = 0 if self.is_notebook else len(parts[0].text) - len(source.text)
        self._positions: dict[int, Positions] = {}

    @classmethod
    def of_file(cls, part: Part, path: Path, encoding: str) -> Document:
        return cls(part.uri, Source(path, part.text.removeprefix(_BOM)), [part], encoding)

    @classmethod
    def on_disk(cls, path: Path, text: str, encoding: str) -> Document:
        return cls.of_file(Part(path.as_uri(), None, text), path, encoding)

    @classmethod
    def of_notebook(cls, uri: str, parts: Sequence[Part], path: Path, encoding: str) -> Document:
        cells = ((n, part.text) for n, part in enumerate(parts, 1) if part.is_python)
        return cls(uri, NotebookSource(path, cells), parts, encoding)

    @property
    def is_notebook(self) -> bool:
        return isinstance(self.source, NotebookSource)

    def cell_number(self, uri: str) -> int | None:
        numbers = (n for n, part in enumerate(self.parts, 1) if part.uri == uri)
        return next(numbers, None) if self.is_notebook else None

    def _positions_in(self, index: int) -> Positions:
        if index not in self._positions:
            self._positions[index] = Positions(self.parts[index].text, self._encoding)
        return self._positions[index]

    def offset(self, uri: str, position: types.Position) -> int:
        """`uri` is that of the file, or of one of the notebook's cells."""
        for cell in self.source.cells:
            if self.parts[cell.number - 1].uri == uri:
                return cell.start + self._positions_in(cell.number - 1).offset(position)
        return (
            0
            if self.is_notebook
            else max(self._positions_in(0).offset(position) - self._skipped, 0)
        )

    def location(self, start: int, end: int) -> types.Location:
        cell = cell_at(self.source.cells, start) if self.source.cells else None
        index, base = (cell.number - 1, cell.start) if cell else (0, -self._skipped)
        where = self._positions_in(index).range(start - base, end - base)
        return types.Location(self.parts[index].uri, where)

    def text_edits(self, edits: Iterable[Edit]) -> dict[Part, list[types.TextEdit]]:
        """The source must accept the edits."""
        ordered = sorted(set(edits))
        if not self.is_notebook:
            return self._text_edits((0, edit) for edit in ordered)
        placed = filter(None, (edit_in_cell(self.source.cells, edit) for edit in ordered))
        return self._text_edits((cell.number - 1, edit) for cell, edit in placed)

    def text_edits_to(self, after: Source) -> dict[Part, list[types.TextEdit]]:
        """`after` comes from `source.edited`."""
        if not self.is_notebook:
            return self.text_edits(edits_between(self.source.text, after.text))
        return self._text_edits(
            (old.number - 1, edit)
            for old, new in zip(self.source.cells, after.cells)
            for edit in edits_between(old.text, new.text)
        )

    def _text_edits(self, edits: Iterable[tuple[int, Edit]]) -> dict[Part, list[types.TextEdit]]:
        found: dict[Part, list[types.TextEdit]] = {}
        for index, (start, end, text) in edits:
            where = self._positions_in(index).range(start + self._skipped, end + self._skipped)
            found.setdefault(self.parts[index], []).append(types.TextEdit(where, text))
        return found


class Documents:
    """The open documents, the one that changed last first."""

    def __init__(self) -> None:
        self._by_uri: dict[str, Document] = {}

    def __iter__(self) -> Iterator[Document]:
        return reversed(list(self._by_uri.values()))

    def get(self, uri: str) -> Document | None:
        """By its own URI, however that is spelt, or by that of one of its cells."""
        if uri in self._by_uri:
            return self._by_uri[uri]
        for document in self:
            if any(part.uri == uri and part.is_python for part in document.parts):
                return document
        path = path_of(uri)
        return self.at(path) if path else None

    def required(self, uri: object) -> Document:
        """For a command. Raises UserError."""
        if (document := self.get(str(uri))) is None:
            raise UserError(_NOT_OPEN)
        return document

    def at(self, path: Path) -> Document | None:
        return next((document for document in self if document.path == path), None)

    def is_current(self, document: Document) -> bool:
        return self._by_uri.get(document.uri) is document

    def put(self, document: Document) -> None:
        self._by_uri.pop(document.uri, None)
        self._by_uri[document.uri] = document

    def remove(self, uri: str) -> Document | None:
        return self._by_uri.pop(uri, None)
