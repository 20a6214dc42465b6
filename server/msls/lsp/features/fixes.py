"""Quick fixes, ignoring a line, and fixing all."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from lsprotocol import types

from msls.engine.fixing import automatic_fix
from msls.engine.source_codes import INTERNAL_ERROR, UNREADABLE
from msls.engine.suppression import suppressing_edit
from msls.lsp.documents import Document
from msls.lsp.providers import FIX_ALL, FIX_NOTEBOOK, ActionRequest
from msls.lsp.server import Server
from msls.rules.finding import Finding
from msls.text.edits import Edit
from msls.text.language import Text, counted

_UNSAFE = Text("{title} (unsafe: check the result)", "{title}（不安全，请检查结果）")
_IGNORE = Text("Ignore {code} on this line", "在此行忽略 {code}")
_FIX_ALL = Text("msls: apply all safe fixes", "msls：应用所有安全的修复")
_NO_FINDINGS = Text("nothing to fix: there are no findings here", "没有需要修复的内容：未发现问题")
_NO_SAFE_FIX = Text(
    "nothing to fix: no finding here has a safe fix", "没有可应用的修复：这里的问题都没有安全的修复"
)
_ONLY_BY_HAND = Text(
    "nothing is safe to fix automatically; the light bulb offers fixes for {findings}",
    "这里没有可自动应用的修复；{findings}可通过灯泡菜单选择修复",
)
_CHANGED = Text(
    "the code changed meanwhile, so nothing was fixed", "代码在此期间已被修改，因此未作修复"
)
# These concern the file as a whole.
_FILE_CODES = (UNREADABLE, INTERNAL_ERROR)


def register(server: Server) -> None:
    server.providers.actions.append(partial(_quick_fixes, server))
    server.providers.last_actions += [partial(_ignores, server), partial(_fix_all, server)]
    server.command("msls.server.fixAll", partial(_apply_all, server))


def _action(
    server: Server,
    document: Document,
    finding: Finding,
    title: Text,
    edits: Iterable[Edit],
    is_preferred: bool = False,
    edited: Document | None = None,
) -> types.CodeAction:
    return types.CodeAction(
        title=title.render(server.diagnostics.language_of(document)),
        kind=types.CodeActionKind.QuickFix,
        diagnostics=[server.diagnostics.diagnostic(document, finding)],
        is_preferred=is_preferred,
        edit=server.client.workspace_edit((edited or document).text_edits(edits)),
    )


async def _quick_fixes(server: Server, request: ActionRequest) -> list[types.CodeAction]:
    document, actions = request.document, []
    for finding in request.findings:
        holders = ((fix, server.diagnostics.holder(document, fix.path)) for fix in finding.fixes)
        usable = [(fix, at) for fix, at in holders if at and at.source.accepts(fix.edits)]
        for number, (fix, edited) in enumerate(sorted(usable, key=lambda pair: not pair[0].safe)):
            title = fix.title.capitalised
            title = title if fix.safe else _UNSAFE.format(title=title)
            is_preferred = fix.safe and not number
            actions.append(
                _action(server, document, finding, title, fix.edits, is_preferred, edited)
            )
    return actions


async def _ignores(server: Server, request: ActionRequest) -> list[types.CodeAction]:
    document = request.document
    by_edit = {
        suppressing_edit(document.source, finding): finding
        for finding in request.findings
        if finding.code not in _FILE_CODES
    }
    return [
        _action(server, document, finding, _IGNORE.format(code=finding.code), [edit])
        for edit, finding in by_edit.items()
    ]


async def _fix_all(server: Server, request: ActionRequest) -> list[types.CodeAction]:
    document = request.document
    is_for_notebook = document.is_notebook and bool(request.only) and request.wants(FIX_NOTEBOOK)
    kind = FIX_NOTEBOOK if is_for_notebook else FIX_ALL
    if not request.wants(kind):
        return []
    # Editors ask for actions at each move of the cursor, and fixing all means checking again.
    if not request.only:
        findings = await server.diagnostics.findings(document)
        if request.is_automatic or not any(automatic_fix(each, False) for each in findings):
            return []
    # On saving, an editor asks once for each cell, so each answer keeps to its own findings.
    cell = None if is_for_notebook else document.cell_number(request.uri)
    after = await server.analyse(lambda session: session.with_safe_fixes(document.source, cell))
    edits = document.text_edits_to(after)
    title = _FIX_ALL.render(server.diagnostics.language_of(document))
    action = types.CodeAction(title=title, kind=kind, edit=server.client.workspace_edit(edits))
    return [action] if edits else []


async def _apply_all(server: Server, argument: Mapping[str, Any]) -> dict[str, bool]:
    """In a whole file or notebook. Unlike the action, it can say why it does nothing."""
    document = server.documents.required(argument.get("uri"))
    source = document.source
    edits = document.text_edits_to(await server.analyse(lambda s: s.with_safe_fixes(source)))
    findings = [] if edits else await server.diagnostics.findings(document)
    is_current = server.documents.is_current(document)
    if edits and is_current and await server.client.apply_edit(edits):
        return {"applied": True}
    server.client.show(_CHANGED if edits or not is_current else _why_nothing(findings))
    return {"applied": False}


def _why_nothing(findings: list[Finding]) -> Text:
    if fixable := sum(bool(finding.fixes) for finding in findings):
        return _ONLY_BY_HAND.format(findings=counted(fixable, Text("finding", "问题")))
    return _NO_SAFE_FIX if findings else _NO_FINDINGS
