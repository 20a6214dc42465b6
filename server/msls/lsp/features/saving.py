"""Saving shows the findings that waited for the typing to end, unless a timer did the saving."""

from __future__ import annotations

from lsprotocol import types

from msls.lsp.server import Server


def register(server: Server) -> None:
    saved_by_timer: set[str] = set()

    def will_save(params: types.WillSaveTextDocumentParams) -> None:
        saved_by_timer.discard(params.text_document.uri)
        if params.reason == types.TextDocumentSaveReason.AfterDelay:
            saved_by_timer.add(params.text_document.uri)

    def saved(params: types.DidSaveTextDocumentParams) -> None:
        uri = params.text_document.uri
        if uri in saved_by_timer:
            saved_by_timer.remove(uri)
        elif document := server.documents.get(uri):
            server.diagnostics.quiet.end(document.path)

    async def saved_notebook(params: types.DidSaveNotebookDocumentParams) -> None:
        """The protocol gives no reason here, so VS Code's setting must tell."""
        document, answer = server.documents.get(params.notebook_document.uri), None
        if document and server.client.supports("workspace.configuration"):
            item = types.ConfigurationItem(scope_uri=document.uri, section="files.autoSave")
            question = types.ConfigurationParams([item])
            answer = await server.client.request(types.WORKSPACE_CONFIGURATION, question)
        if document and "afterDelay" not in (answer or ()):
            server.diagnostics.quiet.end(document.path)

    server.on(types.TEXT_DOCUMENT_WILL_SAVE, will_save)
    server.on(types.TEXT_DOCUMENT_DID_SAVE, saved)
    server.on(types.NOTEBOOK_DOCUMENT_DID_SAVE, saved_notebook)
