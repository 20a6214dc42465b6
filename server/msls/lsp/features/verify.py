"""The execution check: lenses on Cells and scripts, "… and verify" beside fixes, and commands."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from msls.ide.annotations import Lens
from msls.lsp.documents import Document
from msls.lsp.features._cell_lenses import cell_lenses
from msls.lsp.providers import ActionRequest
from msls.lsp.server import Server
from msls.lsp.worker import Priority
from msls.text.language import Text

if TYPE_CHECKING:
    from msls.lsp.features._verifying import Verifying

_VERIFY = "msls.server.verify"
_REHEARSE = "msls.server.rehearse"
_FIX_AND_VERIFY = "msls.server.fixAndVerify"
_LENS = Text("Verify on MindSpore", "在 MindSpore 上验证")
_REHEARSAL_LENS = Text("Rehearse training", "演练训练")
_ONE = Text("{title} and verify", "{title}并验证")
_EACH = Text("Try each fix for {code} and verify", "逐个尝试 {code} 的修复并验证")


def register(server: Server) -> None:
    @cache
    def verifying() -> Verifying:
        from msls.lsp.features._verifying import Verifying

        return Verifying(server)

    async def verify(argument: Mapping[str, Any]) -> object:
        return await verifying().verify(argument)

    async def rehearse(argument: Mapping[str, Any]) -> object:
        return await verifying().verify(argument, rehearses=True)

    async def fix_and_verify(argument: Mapping[str, Any]) -> object:
        return await verifying().fix_and_verify(argument)

    async def rehearsal_lenses(document: Document) -> list[Lens]:
        from msls.ide.verification import training_start

        at = await server.analyse(lambda s: training_start(s, document.source), Priority.BACKGROUND)
        title = _REHEARSAL_LENS.render(server.diagnostics.language_of(document))
        return [] if at is None else [Lens(at, title, _REHEARSE, {"uri": document.uri})]

    async def actions(request: ActionRequest) -> list[types.CodeAction]:
        return _actions(server, request) if server.trusted else []

    server.command(_VERIFY, verify)
    server.command(_REHEARSE, rehearse)
    server.command(_FIX_AND_VERIFY, fix_and_verify)
    server.providers.lenses += [partial(cell_lenses, server, _LENS, _VERIFY), rehearsal_lenses]
    server.providers.actions.append(actions)


def _actions(server: Server, request: ActionRequest) -> list[types.CodeAction]:
    document = request.document
    language = server.diagnostics.language_of(document)
    found = []
    for finding in request.findings:
        usable = [
            n
            for n, fix in enumerate(finding.fixes)
            if not fix.path and document.source.accepts(fix.edits)
        ]
        offers = [(_ONE.format(title=finding.fixes[n].title), [n]) for n in usable]
        offers += [(_EACH.format(code=finding.code), usable)] * (len(usable) > 1)
        for text, fixes in offers:
            title = text.capitalised.render(language)
            argument = {
                "uri": document.uri,
                "digest": document.source.digest,
                "code": finding.code,
                "start": finding.span.start,
                "end": finding.span.end,
                "fixes": fixes,
            }
            found.append(
                types.CodeAction(
                    title=title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[server.diagnostics.diagnostic(document, finding)],
                    command=types.Command(
                        title=title, command=_FIX_AND_VERIFY, arguments=[argument]
                    ),
                )
            )
    return found
