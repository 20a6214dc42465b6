"""A rule's explanation: on hovering over a finding, and as a page."""

from __future__ import annotations

from typing import Any

from msls.ide.annotations import Hover
from msls.lsp.documents import Document
from msls.lsp.server import Server
from msls.rules import find_rule


def register(server: Server) -> None:
    async def hover(document: Document, offset: int) -> list[Hover]:
        language = server.diagnostics.language_of(document)
        return [
            Hover(finding.span.start, finding.span.end, rule.page(language, level=3))
            for finding in await server.diagnostics.findings(document)
            if finding.span.start <= offset <= finding.span.end
            and (rule := find_rule(finding.code))
        ]

    async def page(params: Any) -> str | None:
        code = params.get("code") if isinstance(params, dict) else None
        rule = await server.analyse(lambda _: find_rule(str(code)))
        return rule.page(server.client.language) if rule else None

    server.providers.hovers.append(hover)
    server.on("msls/rulePage", page)
