"""Shapes in the editor: inlay hints, hovers, and a lens that opens a network's summary."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from msls.engine.target import parse_input, target_in
from msls.ide.annotations import Hint, Hover, Lens
from msls.ide.session import Session
from msls.lsp.documents import Document
from msls.lsp.features._questions import Questions, Wish
from msls.lsp.server import Server
from msls.text.language import Text, UserError

if TYPE_CHECKING:
    from msls.ide.shape_hints import FileShapes
    from msls.ide.summary_page import SummaryPage

_COMMAND = "msls.server.shapes"
_REMEMBERED_FILES = 4
_LENS = Text("Show shapes", "查看形状")
_TITLE = Text("Shapes of {name}", "{name} 的形状")
_BAD_REQUEST = Text(
    "showing shapes needs an open file and the name of a Cell in it",
    "查看形状需要一个已打开的文件和其中某个 Cell 的名字",
)


def register(server: Server) -> None:
    feature = _Shapes(server)
    server.providers.hints.append(feature.hints)
    server.providers.hovers.append(feature.hovers)
    server.providers.lenses.append(feature.lenses)
    server.command(_COMMAND, partial(_show_summary, server, Questions(server.client)))


class _Shapes:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._known: dict[str, FileShapes] = {}

    async def _of(self, document: Document) -> FileShapes:
        def compute(session: Session) -> FileShapes:
            from msls.ide.shape_hints import shapes_in

            known = self._known.pop(document.uri, None)
            if known is None or not known.still_holds(session, document.source):
                known = shapes_in(session, document.source)
            self._known = {
                **dict(list(self._known.items())[-_REMEMBERED_FILES:]),
                document.uri: known,
            }
            return known

        return await self._server.analyse(compute)

    async def hints(self, document: Document) -> list[Hint]:
        return (await self._of(document)).hints(self._server.diagnostics.language_of(document))

    async def hovers(self, document: Document, offset: int) -> list[Hover]:
        language = self._server.diagnostics.language_of(document)
        hover = (await self._of(document)).hover(offset, language)
        return [hover] if hover else []

    async def lenses(self, document: Document) -> list[Lens]:
        title = _LENS.render(self._server.diagnostics.language_of(document))
        return [
            Lens(offset, title, _COMMAND, {"uri": document.uri, "name": name})
            for name, offset in (await self._of(document)).cells.items()
        ]


async def _show_summary(
    server: Server, questions: Questions, argument: object
) -> dict[str, str] | None:
    fields = argument if isinstance(argument, Mapping) else {}
    document = server.documents.get(str(fields.get("uri")))
    name, inputs = fields.get("name"), fields.get("inputs") or []
    inputs = inputs.split() if isinstance(inputs, str) else inputs
    if document is None or not isinstance(name, str) or not isinstance(inputs, list):
        raise UserError(_BAD_REQUEST)
    language = server.diagnostics.language_of(document)
    target = target_in(document.path, name)
    wish = Wish(target, [parse_input(str(each)) for each in inputs])
    pages: list[SummaryPage] = []

    async def draw() -> None:
        from msls.ide.summary_page import summary_page

        # The user may have typed on while a question was open.
        source = (server.documents.get(document.uri) or document).source
        chosen, specs = wish.target or target, wish.inputs
        pages.append(
            await server.analyse(lambda s: summary_page(s, source, chosen, specs, language))
        )

    await draw()
    if server.client.can_ask:
        if pages[-1].lacks_inputs and not await questions.ask_inputs(target, wish, draw):
            return None
        if pages[-1].lacks_arguments and not await questions.ask_call(target, wish, draw, True):
            return None
    title, markdown = _TITLE.format(name=name).render(language), pages[-1].markdown
    server.client.report(title, markdown)
    return {"title": title, "markdown": markdown}
