"""Answers questions about shapes, and has the editor ask again when an answer is out of date."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from msls.ide.annotations import Hint, Hover
from msls.ide.session import Session
from msls.lsp.documents import Document
from msls.lsp.server import Server
from msls.lsp.worker import Priority

if TYPE_CHECKING:
    from msls.ide.observing import ShapeHistory
    from msls.ide.shape_hints import FileShapes

_REFRESHING = "workspace.inlay_hint.refresh_support"
# While the user types, the next keystroke would only undo the work.
_REST_SECONDS = 0.2


class ShapeHints:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._histories: dict[str, ShapeHistory] = {}
        # By a document's URI, the last version of which all parts have hints, and the last hints.
        self._given: dict[str, tuple[Document, list[Hint]]] = {}
        self._comparing: asyncio.Task[None] | None = None
        server.providers.on_change.append(self._compare_soon)

    async def _shapes(self, document: Document, priority: Priority) -> FileShapes:
        can_refresh = bool(self._server.client.supports(_REFRESHING))
        may_lag = can_refresh and priority < Priority.IDLE

        def compute(session: Session) -> tuple[FileShapes, bool]:
            from msls.ide.observing import ShapeHistory

            history = self._histories.setdefault(document.uri, ShapeHistory())
            return history.shapes(session, document.source, may_lag)

        shapes, is_up_to_date = await self._server.analyse(compute, priority)
        if not is_up_to_date:
            self._given.setdefault(document.uri, (document, []))
            self._compare_soon()
        return shapes

    async def hints(
        self, document: Document, priority: Priority = Priority.BACKGROUND
    ) -> list[Hint]:
        shapes = await self._shapes(document, priority)
        hints = shapes.hints(self._server.diagnostics.language_of(document))
        if priority < Priority.IDLE:
            asked = self._given.get(document.uri, (document, hints))[0]
            self._given[document.uri] = asked if document.is_notebook else document, hints
        return hints

    async def hovers(self, document: Document, offset: int) -> list[Hover]:
        shapes = await self._shapes(document, Priority.BACKGROUND)
        hover = shapes.hover(offset, self._server.diagnostics.language_of(document))
        return [hover] if hover else []

    def _compare_soon(self) -> None:
        if self._comparing:
            self._comparing.cancel()
        for known in (self._histories, self._given):
            for uri in [uri for uri in list(known) if self._server.documents.get(uri) is None]:
                del known[uri]
        if self._given and self._server.client.supports(_REFRESHING):
            self._comparing = self._server.spawn(self._compare())

    async def _compare(self) -> None:
        """An editor asks again by itself only about the very file or cell that was edited."""
        await asyncio.sleep(_REST_SECONDS)
        for document in self._server.documents:
            if document.uri in self._given:
                hints = await self.hints(document, Priority.IDLE)
                asked, given = self._given.get(document.uri, (document, hints))
                # Of a notebook's new version, it may have asked about one cell only.
                if hints != given or (document.is_notebook and asked is not document):
                    self._given[document.uri] = document, hints
                    self._server.providers.refresh()
