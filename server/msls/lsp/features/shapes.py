"""Shapes in the editor: inlay hints, hovers, and a lens that opens a network's summary."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from msls.engine.target import parse_input, target_in
from msls.lsp.features._cell_lenses import cell_lenses
from msls.lsp.features._questions import Questions, Wish
from msls.lsp.features._shape_hints import ShapeHints
from msls.lsp.server import Server
from msls.text.language import Text, UserError

if TYPE_CHECKING:
    from msls.ide.summary_page import SummaryPage

_COMMAND = "msls.server.shapes"
_LENS = Text("Show shapes", "查看形状")
_TITLE = Text("Shapes of {name}", "{name} 的形状")
_BAD_REQUEST = Text(
    "showing shapes needs an open file and the name of a Cell in it",
    "查看形状需要一个已打开的文件和其中某个 Cell 的名字",
)


def register(server: Server) -> None:
    feature = ShapeHints(server)
    server.providers.hints.append(feature.hints)
    server.providers.hovers.append(feature.hovers)
    server.providers.lenses.append(partial(cell_lenses, server, _LENS, _COMMAND, only_sure=True))
    server.command(_COMMAND, partial(_show_summary, server, Questions(server.client)))


async def _show_summary(
    server: Server, questions: Questions, argument: Mapping[str, object]
) -> dict[str, str] | None:
    document = server.documents.get(str(argument.get("uri")))
    name, inputs = argument.get("name"), argument.get("inputs") or []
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
