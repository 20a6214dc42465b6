"""A lens above each Cell class."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msls.ide.annotations import Lens
from msls.ide.session import Session
from msls.lsp.documents import Document
from msls.lsp.server import Server
from msls.lsp.worker import Priority
from msls.text.language import Text

if TYPE_CHECKING:
    from msls.syntax import tree


async def cell_lenses(
    server: Server, title: Text, command: str, document: Document, only_sure: bool = False
) -> list[Lens]:
    def cells(session: Session) -> list[tree.ClassDef]:
        from msls.ide.observing import cell_classes

        return cell_classes(session, document.source, only_sure)

    shown = title.render(server.diagnostics.language_of(document))
    return [
        Lens(cell.name.start, shown, command, {"uri": document.uri, "name": cell.name.id})
        for cell in await server.analyse(cells, Priority.BACKGROUND)
    ]
