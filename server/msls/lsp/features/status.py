"""`msls/status`: what is assumed for a file."""

from __future__ import annotations

from typing import Any

from msls.ide.status import status_of
from msls.lsp.documents import path_of, stand_in_path
from msls.lsp.server import Server


def register(server: Server) -> None:
    async def status(params: Any) -> dict[str, object]:
        uri = str(params.get("uri")) if isinstance(params, dict) else ""
        document = server.documents.get(uri)
        path = document.path if document else path_of(uri)
        known = path or stand_in_path(uri, next(iter(server.folders), None))
        found = await server.analyse(lambda session: status_of(session, known), in_background=True)
        release, reason = found.assumption
        language = found.language or server.client.locale_language
        return {
            "usesMindspore": found.uses_mindspore,
            "release": release.label,
            "guessed": release.guessed,
            "reason": reason.for_editor.render(language),
            "mode": found.mode,
            "device": found.device,
            **({"doubt": found.doubt.render(language)} if found.doubt else {}),
        }

    server.on("msls/status", status)
