"""Going to an Ascend C operator's definition, and writing its registration from there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from msls.ide.session import Session
from msls.lsp.documents import Document
from msls.lsp.providers import ActionRequest
from msls.lsp.server import Server

if TYPE_CHECKING:
    from msls.ide.operator_links import OperatorLinks


def register(server: Server) -> None:
    async def links_in(document: Document) -> OperatorLinks:
        def compute(session: Session) -> OperatorLinks:
            from msls.ide.operator_links import OperatorLinks

            return OperatorLinks(session, document.source)

        return await server.analyse(compute)

    async def definition(params: types.DefinitionParams) -> types.Location | None:
        uri = params.text_document.uri
        if (document := server.documents.get(uri)) is None:
            return None
        target = (await links_in(document)).target(document.offset(uri, params.position))
        if target is None:
            return None
        holder = Document.on_disk(target.source.path, target.source.text, server.client.encoding)
        return holder.location(target.node.start, target.node.end)

    async def actions(request: ActionRequest) -> list[types.CodeAction]:
        document, kind = request.document, types.CodeActionKind.RefactorRewrite
        # Editors ask at each move of the cursor.
        if not request.wants(kind.value) or "Custom" not in document.source.text:
            return []
        offer = (await links_in(document)).offer(request.start, request.end)
        offered = {fix.edits for finding in request.findings for fix in finding.fixes}
        if offer is None or offer.edits in offered or not document.source.accepts(offer.edits):
            return []
        title = offer.title.capitalised.render(server.diagnostics.language_of(document))
        edit = server.client.workspace_edit(document.text_edits(offer.edits))
        return [types.CodeAction(title=title, kind=kind, edit=edit)]

    server.on(types.TEXT_DOCUMENT_DEFINITION, definition)
    server.providers.actions.append(actions)
