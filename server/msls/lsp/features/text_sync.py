"""Follows the text of the editor's files and notebooks."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from msls.lsp.documents import Document, Part, path_of, stand_in_path
from msls.lsp.positions import Positions
from msls.lsp.server import Server


def register(server: Server) -> None:
    sync = _Sync(server)
    server.on(types.TEXT_DOCUMENT_DID_OPEN, sync.open_file)
    server.on(types.TEXT_DOCUMENT_DID_CHANGE, sync.change_file)
    server.on(types.TEXT_DOCUMENT_DID_CLOSE, lambda params: sync.close(params.text_document.uri))
    server.on(types.NOTEBOOK_DOCUMENT_DID_OPEN, sync.open_notebook)
    server.on(types.NOTEBOOK_DOCUMENT_DID_CHANGE, sync.change_notebook)
    server.on(
        types.NOTEBOOK_DOCUMENT_DID_CLOSE, lambda params: sync.close(params.notebook_document.uri)
    )


def _part(item: types.TextDocumentItem) -> Part:
    language = getattr(item.language_id, "value", item.language_id)
    return Part(item.uri, item.version, item.text, language == "python")


def _parts(
    cells: Iterable[types.NotebookCell], items: Iterable[types.TextDocumentItem], known: list[Part]
) -> list[Part]:
    """A cell that was only moved comes without its text."""
    by_uri = {part.uri: part for part in (*known, *map(_part, items))}
    return [by_uri.get(cell.document, Part(cell.document, None, "", False)) for cell in cells]


class _Sync:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._documents = server.documents

    def open_file(self, params: types.DidOpenTextDocumentParams) -> None:
        part = _part(params.text_document)
        path = self._path(part.uri)
        # A notebook that is opened as text is JSON.
        if (part.is_python or part.uri.endswith(".py")) and path.suffix != ".ipynb":
            part = part._replace(is_python=True)
            self._put(Document.of_file(part, path, self._server.client.encoding))

    def change_file(self, params: types.DidChangeTextDocumentParams) -> None:
        document = self._documents.get(params.text_document.uri)
        if document and not document.is_notebook:
            part = self._changed(document.parts[0], params.text_document, params.content_changes)
            self._put(Document.of_file(part, document.path, self._server.client.encoding), document)

    def open_notebook(self, params: types.DidOpenNotebookDocumentParams) -> None:
        notebook = params.notebook_document
        parts = _parts(notebook.cells, params.cell_text_documents, [])
        path = self._path(notebook.uri)
        self._put(Document.of_notebook(notebook.uri, parts, path, self._server.client.encoding))

    def change_notebook(self, params: types.DidChangeNotebookDocumentParams) -> None:
        document, cells = self._documents.get(params.notebook_document.uri), params.change.cells
        if document is None or cells is None or not (cells.structure or cells.text_content):
            return
        parts = list(document.parts)
        if cells.structure:
            splice = cells.structure.array
            added = _parts(splice.cells or (), cells.structure.did_open or (), parts)
            parts[splice.start : splice.start + splice.delete_count] = added
            gone = {part.uri for part in document.parts} - {part.uri for part in parts}
            self._server.diagnostics.publisher.clear(gone)
        for content in cells.text_content or ():
            parts = [
                self._changed(part, content.document, content.changes)
                if part.uri == content.document.uri
                else part
                for part in parts
            ]
        encoding = self._server.client.encoding
        self._put(Document.of_notebook(document.uri, parts, document.path, encoding), document)
        if cells.structure:
            self._server.diagnostics.quiet.end()

    def close(self, uri: str) -> None:
        if document := self._documents.remove(uri):
            self._server.diagnostics.closed(document)
            self._server.change(lambda session: session.set_buffer(document.path, None))

    def _path(self, uri: str) -> Path:
        """Of two documents on one file, as through a link, the second stands alone."""
        path = path_of(uri)
        holder = self._documents.at(path) if path else None
        if path and (holder is None or holder.uri == uri):
            return path
        return stand_in_path(uri, path.parent if path else next(iter(self._server.folders), None))

    def _changed(
        self,
        part: Part,
        identifier: types.VersionedTextDocumentIdentifier,
        changes: Iterable[types.TextDocumentContentChangeEvent],
    ) -> Part:
        text = part.text
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                offset = Positions(text, self._server.client.encoding).offset
                start, end = sorted((offset(change.range.start), offset(change.range.end)))
                text = text[:start] + change.text + text[end:]
            else:
                text = change.text
        return part._replace(version=identifier.version, text=text)

    def _put(self, document: Document, earlier: Document | None = None) -> None:
        self._documents.put(document)
        if earlier:
            self._server.diagnostics.edited(earlier, document)
        self._server.change(
            lambda session: session.set_buffer(document.path, document.source), bool(earlier)
        )
