"""Hovers over MindSpore's names, and completion of its string arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from msls.ide.annotations import Hover
from msls.ide.session import Session
from msls.lsp.documents import Document
from msls.lsp.server import Server

if TYPE_CHECKING:
    from msls.ide.completion import Choices


def register(server: Server) -> None:
    feature = _ApiHelp(server)
    server.providers.hovers.append(feature.hovers)
    options = types.CompletionOptions(trigger_characters=['"', "'"])
    server.on(types.TEXT_DOCUMENT_COMPLETION, feature.complete, options)


class _ApiHelp:
    def __init__(self, server: Server) -> None:
        self._server = server

    async def hovers(self, document: Document, offset: int) -> list[Hover]:
        language = self._server.diagnostics.language_of(document)

        def compute(session: Session) -> Hover | None:
            from msls.ide.observing import observed_in

            return observed_in(session, document.source).apis.hover(offset, language)

        hover = await self._server.analyse(compute)
        return [hover] if hover else []

    async def complete(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        uri = params.text_document.uri
        if (document := self._server.documents.get(uri)) is None:
            return []
        source, offset = document.source, document.offset(uri, params.position)

        def compute(session: Session) -> Choices | None:
            from msls.ide.completion import choices_at

            return choices_at(session, source, offset)

        if (choices := await self._server.analyse(compute)) is None:
            return []
        typed = document.location(choices.start, choices.end).range
        return [
            types.CompletionItem(
                label=text,
                kind=types.CompletionItemKind.EnumMember,
                detail=choices.parameter,
                text_edit=types.TextEdit(typed, text),
            )
            for text in choices.strings
        ]
