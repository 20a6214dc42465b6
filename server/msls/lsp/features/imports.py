"""Offers the imports that a pasted snippet lacks: as a lens, a quick fix and a hover.

It is no diagnostic, as those are the findings of `--check`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from lsprotocol import types

from msls.ide.annotations import Hover, Lens
from msls.ide.missing_imports import MissingImports, may_lack_imports, missing_imports
from msls.ide.session import Session
from msls.lsp.documents import Document
from msls.lsp.providers import ActionRequest
from msls.lsp.server import Server
from msls.project.source import Source
from msls.text.language import Text
from msls.text.lines import line_end, line_start

_COMMAND = "msls.server.addImports"
_MAX_NAMED = 5
_ACTION = Text("Add the missing imports: {names}", "添加缺少的导入：{names}")
_LENS = Text(
    "Add the missing imports, so that msls can check this code: {names}",
    "添加缺少的导入，以便 msls 检查这段代码：{names}",
)
_HOVER = Text(
    "`{name}` is not imported, so msls cannot check its uses. A quick fix adds the import.",
    "`{name}` 尚未导入，因此 msls 无法检查它的用法。可用快速修复添加导入。",
)


def register(server: Server) -> None:
    server.providers.lenses.append(partial(_lenses, server))
    server.providers.actions.append(partial(_actions, server))
    server.providers.hovers.append(partial(_hovers, server))
    server.command(_COMMAND, partial(_add, server))


async def _missing(server: Server, document: Document) -> MissingImports | None:
    source = document.source
    if not may_lack_imports(source.text):
        return None
    return await server.analyse(partial(_find, source))


def _find(source: Source, session: Session) -> MissingImports | None:
    from msls.engine.apis import api_of

    project = session.project_of(source.path)
    if project.is_excluded(source.path):
        return None
    api = api_of(project.assumption.release, None)
    return missing_imports(source, api, session.uses_mindspore(source.path))


def _titled(server: Server, document: Document, title: Text, missing: MissingImports) -> str:
    names = ", ".join([*missing.names[:_MAX_NAMED], *["…"] * (len(missing.names) > _MAX_NAMED)])
    return title.format(names=names).render(server.diagnostics.language_of(document))


async def _lenses(server: Server, document: Document) -> list[Lens]:
    if (missing := await _missing(server, document)) is None:
        return []
    title = _titled(server, document, _LENS, missing)
    return [Lens(missing.uses[0].start, title, _COMMAND, {"uri": document.uri})]


async def _actions(server: Server, request: ActionRequest) -> list[types.CodeAction]:
    document, text = request.document, request.document.source.text
    missing = await _missing(server, document) if request.wants("quickfix") else None
    start, end = line_start(text, request.start), line_end(text, request.end)
    if missing is None or not any(start <= use.start <= end for use in missing.uses):
        return []
    action = types.CodeAction(
        title=_titled(server, document, _ACTION, missing),
        kind=types.CodeActionKind.QuickFix,
        edit=server.client.workspace_edit(document.text_edits([missing.edit])),
    )
    return [action]


async def _hovers(server: Server, document: Document, offset: int) -> list[Hover]:
    missing, language = await _missing(server, document), server.diagnostics.language_of(document)
    return [
        Hover(use.start, use.end, _HOVER.format(name=use.id).render(language))
        for use in (missing.uses if missing else ())
        if use.start <= offset <= use.end
    ]


async def _add(server: Server, argument: Mapping[str, Any]) -> dict[str, bool]:
    document = server.documents.required(argument.get("uri"))
    missing = await _missing(server, document)
    if missing is None or not server.documents.is_current(document):
        return {"applied": False}
    return {"applied": await server.client.apply_edit(document.text_edits([missing.edit]))}
